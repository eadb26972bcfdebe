#include "opencl/compile_helpers.hpp"

#include "base/os/limits.hpp"
#include "base/os/machine.hpp"
#include "base/requests.hpp"
#include "base/side_by_side.hpp"
#include "opencl/driver_needs.hpp"
#include "opencl/quirks.hpp"

#include <algorithm>

namespace clfilter {
namespace {

int affordable_helpers(std::size_t requests) {
    // A helper peaks at about a quarter of this, and the rest stays for the work and for others.
    constexpr std::size_t memory_each = 1024 * mebibyte;
    // Our thread that waits for it; its own, its two that wait and PoCL's; and its linker.
    constexpr int threads_each = 5 + CompilerNeeds::processes;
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
                         std::span<const CompileRequest> requests, const std::stop_token& stop) {
    const std::size_t wanted = useful_helpers(device, requests.size());
    const int count = helper.empty() || wanted < 2 ? 0 : affordable_helpers(wanted);
    if (count < 2)
        return 0;
    std::atomic<std::size_t> next = 0;
    run_side_by_side(count, [&] {
        try {
            Reporter silent;
            Worker worker(helper);
            for (std::size_t i = next++; i < requests.size(); i = next++)
                worker.ask(requests[i], {}, {silent, stop});
        } catch (const Error&) {
            return; // The engine builds what is left, and says what is wrong with it.
        }
    });
    return count;
}

} // namespace clfilter
