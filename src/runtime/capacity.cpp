#include "runtime/capacity.hpp"

#include "base/controls.hpp"
#include "base/os/limits.hpp"
#include "base/os/machine.hpp"
#include "base/text.hpp"
#include "opencl/driver_needs.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Below this much for each job, the C library must not keep freed memory.
constexpr std::size_t ample_job_bytes = 256 * mebibyte;
/// A job that could not have this much would only wait.
constexpr std::size_t least_job_bytes = 4 * mebibyte;
/// The input, the output, and one that is open for a moment.
constexpr int least_descriptors = 3;

/// What a thread takes outside its share: its stack, its queue, the header of the file that it has
/// open, and what the C library keeps for it.
std::size_t idle_job_bytes(std::size_t memory, int jobs, bool is_tight) {
    return is_tight ? memory / jobs / 8 : 64 * mebibyte;
}

std::optional<std::size_t> spare_address_space(const OpenDevice* device) {
    const auto space = free_address_space();
    if (!space || !device)
        return space;
    return *space - std::min(*space, compiler_address_space());
}

int affordable_jobs(std::size_t memory, int wanted, const OpenDevice* device, int further_files) {
    const int job_descriptors = least_descriptors + further_files;
    std::size_t by_memory = memory / least_job_bytes;
    if (const auto space = spare_address_space(device))
        by_memory = std::min(by_memory, *space / (2 * thread_stack_bytes() + least_job_bytes));
    int jobs = static_cast<int>(std::min<std::size_t>(wanted, by_memory));
    const int descriptors = device ? CompilerNeeds::descriptors : 0;
    jobs = (free_descriptors(jobs * job_descriptors + descriptors) - descriptors) / job_descriptors;
    // One file's encoder and decoder have threads beside those that compress it.
    const int processes = device ? CompilerNeeds::processes + 2 : 0;
    return jobs <= 1 ? 1 : std::max(startable_threads(jobs + processes) - processes, 1);
}

/// A GPU's driver and its display need some of what the device reports.
std::size_t device_bytes(const DeviceInfo& device) {
    return device.shares_host_memory ? device.memory : device.memory / 8 * 7;
}

/// On a GPU they take half of what `device_bytes` leaves aside.
Combiner::Size lanes_for(const DeviceInfo& device, Combiner::Size wanted) {
    if (device.shares_host_memory)
        return {2, 32 * mebibyte};
    wanted.lane_bytes = std::min<std::size_t>(
        {device.memory / 16 / wanted.lanes, device.largest_buffer, 1024 * mebibyte});
    return wanted;
}

std::size_t host_bytes_of(const Combiner::Size& size, const DeviceInfo& device) {
    return size.own_windows() * size.window +
           size.lanes *
               (size.window + (device.shares_host_memory ? size.window + size.lane_bytes : 0));
}

std::optional<std::size_t> less_stacks(std::optional<std::size_t> space, int jobs) {
    return space ? std::optional(*space - std::min(*space, jobs * thread_stack_bytes())) : space;
}

} // namespace

OpenDevice::OpenDevice(const EngineOptions& options, Reporter& reporter)
    : engine(options, reporter), memory(device_bytes(engine.device())) {}

Capacity::Capacity(const Limits& limits, MemoryBudget& budget, int wanted_jobs, OpenDevice* device,
                   Combiner::Size wanted_lanes, int further_files)
    : limits_(limits), host_(budget), device_(device),
      jobs_(affordable_jobs(limits.memory, wanted_jobs, device, further_files)),
      address_space_(less_stacks(spare_address_space(device), jobs_ - 1)),
      is_tight_(address_space_ || limits.memory < jobs_ * ample_job_bytes),
      idle_bytes_(idle_job_bytes(std::min(limits.memory, address_space_.value_or(SIZE_MAX)), jobs_,
                                 is_tight_)) {
    std::size_t host = limits.memory - (jobs_ - 1) * idle_bytes_;
    if (device && wanted_lanes.lanes > 0 && jobs_ > 1 && !is_tight_) {
        lanes_ = lanes_for(device->engine.device(), wanted_lanes);
        host -= host_bytes_of(*lanes_, device->engine.device());
    }
    shared_ = {std::min(host, address_space_.value_or(SIZE_MAX)),
               device ? device->memory.limit() : 0};
    set_aside_ = budget.set_aside(budget.limit() - shared_.host);
}

void Capacity::check(const std::string& name, const Footprint& needed) const {
    limits_.check_memory(name, needed.host);
    if (needed.host > address_space_.value_or(SIZE_MAX))
        throw Error(Fault::file, About{name}, "this work needs {} MiB more address space",
                    divide_up(needed.host - *address_space_, mebibyte))
            .with_hint("raise {}", limit_on_address_space());
    if (needed.device > shared_.device)
        throw Error(Fault::file, About{name},
                    "this work needs {} MiB on the device, and {} has {} MiB to give",
                    divide_up(needed.device, mebibyte), printable(device_->engine.device().name),
                    shared_.device / mebibyte)
            .with_hint("choose another with {}", Control::device);
}

std::unique_lock<std::mutex> Capacity::turn_to_plan() {
    return is_tight_ ? std::unique_lock(planning_) : std::unique_lock<std::mutex>();
}

int affordable_encoder_threads(const Limits& limits, int wanted) {
    const int threads =
        static_cast<int>(std::min<std::size_t>(wanted, limits.memory / (8 * least_job_bytes)));
    // The driver may still start one for each core, and so may the pool.
    const int all = 3 * usable_cores() + 8;
    return threads <= 1 || free_address_space() || startable_threads(all) < all ? 1 : threads;
}

int affordable_ample_jobs(const Limits& limits, int wanted) {
    return free_address_space() ? 1
                                : static_cast<int>(std::clamp<std::size_t>(
                                      limits.memory / ample_job_bytes, 1, wanted));
}

bool affords_overlap(const Limits& limits) {
    return limits.memory >= ample_job_bytes && !free_address_space();
}

std::size_t coder_bytes(const Extent& extent) {
    return mebibyte + 4 * extent.row_bytes();
}

} // namespace clfilter
