#include "opencl/compile_helpers.hpp"

#include "base/os/limits.hpp"
#include "base/os/machine.hpp"
#include "base/os/subprocess.hpp"
#include "base/packing.hpp"
#include "opencl/driver_needs.hpp"
#include "opencl/driver_scratch.hpp"
#include "opencl/quirks.hpp"

#include <sys/prctl.h>

#include <algorithm>
#include <csignal>
#include <thread>

namespace clfilter {
namespace {

constexpr std::string_view request_suffix = ".clfilter-request";
/// The items of a request's file.
enum Item : std::size_t { device_item, cache_item, text_item, options_item, item_count };

int affordable_helpers(std::size_t requests) {
    // A helper peaks at about a quarter of this, and the rest stays for the work and for others.
    constexpr std::size_t memory_each = 1024 * mebibyte;
    // Our thread that waits for it; its own, its signal thread and PoCL's; and its linker.
    constexpr int threads_each = 4 + CompilerNeeds::processes;
    constexpr int descriptors_each = 2;
    if (free_address_space())
        return 0;
    const int wanted = static_cast<int>(std::min(
        {requests, static_cast<std::size_t>(usable_cores()), usable_memory() / memory_each}));
    // Twice what they need, since the workers open files and start threads meanwhile.
    return std::min(startable_threads(2 * wanted * threads_each) / (2 * threads_each),
                    free_descriptors(2 * wanted * descriptors_each) / (2 * descriptors_each));
}

std::size_t useful_helpers(const DeviceInfo& device, std::size_t requests) {
    if (is_pocl_cpu(device))
        return requests;
    // On NVIDIA one takes as long to start as two programs to compile, and much of the GPU's
    // memory.
    return device.nvidia_capability > 0 ? std::min<std::size_t>(requests / 3, 4) : 0;
}

} // namespace

int compile_side_by_side(const std::string& helper, const DeviceInfo& device,
                         const ProgramCache& cache, std::span<const CompileRequest> requests) {
    const std::size_t wanted = useful_helpers(device, requests.size());
    if (helper.empty() || wanted < 2 || !cache.enabled() || DriverScratch::folder().empty())
        return 0;
    const int count = affordable_helpers(wanted);
    if (count < 2)
        return 0;
    const ScratchName folder(DriverScratch::folder() + "/requests");
    std::vector<std::string> files;
    for (const auto& [text, options] : requests) {
        files.push_back(fmt::format("{:04}{}", files.size(), request_suffix));
        files.push_back(pack({std::to_string(device.index), cache.folder(), text, options}));
    }
    if (!fill_folder(folder.path(), files))
        return 0;
    std::vector<std::jthread> waiting;
    waiting.reserve(count);
    for (int i = 0; i < count; ++i)
        waiting.emplace_back([&] {
            run_program({helper, std::string(compile_helper_word), folder.path()});
        });
    return count;
}

void serve_compile_requests(const std::string& folder) {
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    // It launches nothing, so it needs few threads, and must be told what the launches will be.
    ::setenv("POCL_MAX_PTHREAD_COUNT", "1", 1);
    ::setenv("POCL_CPU_MAX_CU_COUNT", "1", 1);
    ::setenv("POCL_BINARY_SPECIALIZE_WG", "1-1-1-goffs0-smallgrid", 1);
    const DriverScratch scratch;
    if (DriverScratch::folder().empty())
        return;
    std::vector<std::string> names = files_below(folder);
    std::ranges::sort(names);
    std::optional<Context> context;
    for (const std::string& name : names) {
        // Only one helper can move a request to its own folder.
        const std::string taken = DriverScratch::folder() + "/request";
        if (!name.ends_with(request_suffix) ||
            std::rename(fmt::format("{}/{}", folder, name).c_str(), taken.c_str()) != 0)
            continue;
        const auto items = unpack(read_file(taken, 64 * mebibyte, Fault::file));
        if (!items || items->size() != item_count)
            continue;
        if (!context)
            context.emplace((*items)[device_item]);
        const ProgramCache cache((*items)[cache_item]);
        const Program built(*context, cache, (*items)[text_item], (*items)[options_item]);
    }
}

} // namespace clfilter
