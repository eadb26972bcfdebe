#include "base/hash.hpp"
#include "base/os/subprocess.hpp"
#include "base/wire.hpp"
#include "layer/calls.hpp"
#include "layer/geometry.hpp"
#include "layer/link.hpp"
#include "layer/watched_launch.hpp"

#include <algorithm>
#include <cstdlib>
#include <list>
#include <set>
#include <thread>

// A launch is waited for, one at a time, so that whatever goes wrong has one suspect. Where a wait
// could last for ever, a thread of the layer's looks after it.

namespace clfilter::layer {
namespace {

/// Of one kernel, whose launches get the closer look of a first one.
constexpr std::size_t most_shapes = 256;

class Launches {
public:
    /// Never destroyed, since a program may call OpenCL from its own destructors.
    static Launches& all() {
        static auto* const instance = [] {
            // This is later than the driver's start, so it runs before the driver's destructors.
            std::ignore = std::atexit([] {
                all().settle_ended();
                tell(Goodbye());
            });
            return new Launches;
        }();
        return *instance;
    }

    cl_int run(cl_command_queue queue, const KernelState& kernel, const NdRange& range,
               std::span<const cl_event> after, const WatchedLaunch::Enqueue& enqueue,
               cl_event* event) {
        std::unique_lock alone(one_at_a_time_, std::defer_lock);
        if (may_wait())
            alone.lock();
        settle_ended();
        std::unique_lock lock(mutex_);
        const bool is_alone = alone && may_wait() && pending_.empty();
        auto launch =
            std::make_unique<WatchedLaunch>(queue, kernel, range, number(kernel, range, is_alone));
        if (is_alone)
            lock.unlock();
        const cl_int status = launch->enqueue(after, enqueue, event);
        if (is_alone) {
            launch->settle();
            return status;
        }
        pending_.push_back(std::move(launch));
        if (!std::exchange(has_watcher_, true))
            std::thread([this] { watch(); }).detach();
        return status;
    }

private:
    struct History {
        std::size_t launches = 0;
        std::set<std::uint64_t> shapes;
    };

    WatchedLaunch::Setting number(const KernelState& kernel, const NdRange& range, bool is_alone) {
        std::vector<std::size_t> sizes{kernel.build->hash};
        for (const Slot& slot : kernel.slots)
            sizes.push_back(slot.memory             ? slot.memory->size
                            : range.dimensions == 2 ? slot.count().value_or(0)
                                                    : 0);
        History& history = histories_[kernel.name];
        const bool is_new = history.shapes.size() < most_shapes &&
                            history.shapes.insert(hash64(to_wire(std::pair(range, sizes)))).second;
        return {++launches_, ++history.launches, is_new, is_alone};
    }

    /// False once none is left.
    bool settle_ended() {
        const std::lock_guard lock(mutex_);
        if (process_ == own_process_id()) // A fork has no driver's threads to ask.
            std::erase_if(pending_, [](const auto& launch) { return launch->try_settle(); });
        return !pending_.empty();
    }

    void watch() {
        for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
            const std::lock_guard lock(mutex_);
            has_watcher_ = settle_ended();
            if (!has_watcher_)
                return;
        }
    }

    int process_ = own_process_id();
    std::mutex one_at_a_time_;
    /// A driver may run a callback, which may launch, inside any of its calls.
    std::recursive_mutex mutex_;
    std::uint64_t launches_ = 0;
    std::map<std::string, History> histories_;
    std::list<std::unique_ptr<WatchedLaunch>> pending_;
    bool has_watcher_ = false;
};

cl_int launch_range(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                    const std::size_t* offset, const std::size_t* global, const std::size_t* local,
                    cl_uint count, const cl_event* events, cl_event* event) {
    const auto enqueue = [&](std::span<const cl_event> after, cl_event* own) {
        return next.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local,
                                           static_cast<cl_uint>(after.size()),
                                           after.empty() ? nullptr : after.data(), own);
    };
    const auto kernel = Kernels::find(handle);
    const auto target = queue_of(queue);
    if (!kernel || !target || !global || (count == 0) != (events == nullptr))
        return next.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, count,
                                           events, event);
    const auto failure = [&](cl_int status, const std::string& predicate) {
        return Failure(
            status, Notice{.kind = "launch",
                           .message = fmt::format("kernel {} {}", quote(kernel->name), predicate),
                           .kernel = kernel->name});
    };
    if (dimensions < 1 || dimensions > 3)
        throw failure(CL_INVALID_WORK_DIMENSION,
                      fmt::format("is given {} dimensions, and can have 1, 2 or 3", dimensions));
    auto* const context = info<cl_context>(next.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
    for (const Slot& slot : kernel->slots) {
        if (slot.memory && slot.memory->is_released())
            throw failure(
                CL_INVALID_MEM_OBJECT,
                fmt::format("has a buffer that has been released as {}. A kernel does not "
                            "keep its arguments alive",
                            slot.label()));
        if (slot.memory && slot.memory->context != context)
            throw failure(
                CL_INVALID_CONTEXT,
                fmt::format("has memory of another context than its queue's as {}", slot.label()));
    }

    NdRange range{.global = {1, 1, 1}, .dimensions = static_cast<int>(dimensions)};
    std::copy_n(global, dimensions, range.global.begin());
    if (offset)
        std::copy_n(offset, dimensions, range.offset.begin());
    if (local) {
        range.local = {1, 1, 1};
        std::copy_n(local, dimensions, range.local.begin());
    }
    // A wait on one queue does not start the commands of another.
    for (cl_event awaited : std::span(events, count))
        if (auto* other =
                info<cl_command_queue>(next.clGetEventInfo, awaited, CL_EVENT_COMMAND_QUEUE);
            other && other != queue)
            next.clFlush(other);
    const bool is_empty = std::ranges::count(range.global, 0) > 0;
    const cl_int status =
        is_empty ? enqueue({events, count}, event)
                 : Launches::all().run(queue, *kernel, range, {events, count}, enqueue, event);
    if (status != CL_SUCCESS)
        throw failure(status, why_no_launch(*kernel, handle, target->device, range, status));
    return status;
}

cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* events,
                   cl_event* event) {
    const std::size_t one = 1;
    return launch_range(queue, kernel, 1, nullptr, &one, &one, count, events, event);
}

} // namespace

void replace_launch_calls(cl_icd_dispatch& table) {
    REPLACE(table, clEnqueueNDRangeKernel, launch_range);
    REPLACE(table, clEnqueueTask, launch_task);
}

} // namespace clfilter::layer
