#include "opencl/driver_needs.hpp"

#include "base/numbers.hpp"
#include "base/os/limits.hpp"
#include "base/os/machine.hpp"
#include "opencl/quirks.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

namespace clfilter {
namespace {

/// PoCL starts a thread for each core of the machine, unless its own settings say otherwise.
int pocl_threads() {
    constexpr std::int64_t most = 4096;
    for (const char* name : {"POCL_CPU_MAX_CU_COUNT", "POCL_MAX_PTHREAD_COUNT"})
        if (const auto value = find_environment_variable(name))
            return static_cast<int>(
                std::clamp<std::int64_t>(parse_integer(*value).value_or(1), 1, most));
    return static_cast<int>(std::thread::hardware_concurrency());
}

} // namespace

bool affords_binaries() {
    static const bool ample = free_address_space().value_or(SIZE_MAX) >= 1024 * mebibyte;
    return ample;
}

std::size_t compiler_address_space() {
    return CompilerNeeds::address_space +
           (affords_binaries() ? CompilerNeeds::binary_address_space : 0);
}

void require_room_to_load_drivers() {
    // PoCL's linker has the same limit, and holds all of its libraries open. If it fails, PoCL
    // aborts.
    constexpr int needed = CompilerNeeds::descriptors + 1;
    if (free_descriptors(needed) < needed)
        throw Error(Fault::device, "an OpenCL driver needs to open more files")
            .with_hint("raise {}", limit_on_open_files());
}

std::string obstacle_to_start(const std::string& platform) {
    static std::atomic<bool> started = false;
    if (platform != pocl_platform || started)
        return "";
    const int threads = pocl_threads();
    // One file's encoder and decoder have threads too.
    const int processes = threads + CompilerNeeds::processes + 2;
    if (const int room = startable_threads(processes); room < processes)
        return fmt::format("PoCL needs room for {} more processes or threads; raise {}",
                           processes - room, limit_on_processes());
    // Beside its stack, a thread has local memory and a buffer for printf.
    const std::size_t space =
        threads * (thread_stack_bytes() + 20 * mebibyte) + CompilerNeeds::address_space;
    if (const std::size_t room = free_address_space().value_or(space); room < space)
        return fmt::format("PoCL needs {} MiB more address space; raise {}",
                           divide_up(space - room, mebibyte), limit_on_address_space());
    started = true;
    return "";
}

void require_room_to_compile(const DeviceInfo& device) {
    const std::size_t limit = limit_on_file_size().value_or(SIZE_MAX);
    if (compiles_at_launch(device) && limit < CompilerNeeds::file_size)
        throw Error(Fault::file,
                    "cannot write the files through which PoCL compiles: File too large")
            .with_hint("raise the file-size limit (ulimit -f) from {} KiB to {} KiB",
                       limit / kibibyte, CompilerNeeds::file_size / kibibyte);
}

} // namespace clfilter
