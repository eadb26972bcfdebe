#include "layer/crashes.hpp"

#include "base/os/crash_watch.hpp"
#include "base/os/subprocess.hpp"
#include "base/stopwatch.hpp"
#include "layer/callbacks.hpp"
#include "layer/link.hpp"

#include <thread>

namespace clfilter::layer {
namespace {

constexpr double crash_patience_ms = 1000;

std::atomic<int> cpu_launches = 0;
std::atomic<int> watched_process = 0;
std::atomic<bool> is_driver_down = false;

template <typename Holds>
void pause_until(Holds holds) {
    for (const Stopwatch watch; !holds() && watch.ms() < crash_patience_ms;)
        std::this_thread::sleep_for(std::chrono::microseconds(100));
}

/// A driver has a thread for each compute unit. As many functions, of which none returns before all
/// have begun, must run on every one of them.
class Meeting {
public:
    Meeting(cl_context context, cl_device_id device) {
        const auto units = info<cl_uint>(next.clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
        std::vector<cl_command_queue> queues;
        void* self = this;
        while (queues.size() < units && !is_over_) {
            cl_command_queue queue = next.clCreateCommandQueue(context, device, 0, nullptr);
            if (!queue)
                break;
            queues.push_back(queue);
            if (next.clEnqueueNativeKernel(
                    queue, [](void* copy) { (*static_cast<Meeting**>(copy))->attend(); },
                    static_cast<void*>(&self), sizeof self, 0, nullptr, nullptr, 0, nullptr,
                    nullptr) != CL_SUCCESS ||
                next.clFlush(queue) != CL_SUCCESS)
                is_over_ = true;
        }
        pause_until([&] { return is_over_ || present_ == units; });
        has_all_ = !is_over_.exchange(true) && present_ == units;
        std::ranges::for_each(queues, next.clReleaseCommandQueue);
    }

    [[nodiscard]] bool has_all() const { return has_all_; }

private:
    void attend() {
        // Some drivers work in the thread that calls them. A first look at a callback's state
        // allocates memory, which a crash may have spoilt.
        if (std::this_thread::get_id() != caller_ && !is_in_callback()) {
            mark_thread();
            ++present_;
            pause_until([&] { return is_over_.load(); });
        }
        is_over_ = true;
    }

    std::thread::id caller_ = std::this_thread::get_id();
    std::atomic<cl_uint> present_ = 0;
    std::atomic<bool> is_over_ = false;
    bool has_all_ = false;
};

/// Never destroyed, since a driver may attend late.
std::map<cl_device_id, Meeting>& meetings() {
    static auto* const all = new std::map<cl_device_id, Meeting>;
    return *all;
}

void hear_crash(bool is_marked_thread) {
    if (cpu_launches == 0 || watched_process != own_process_id())
        return;
    const bool is_drivers = is_marked_thread && !is_in_callback();
    tell_of_crash(is_drivers);
    if (is_drivers) {
        is_driver_down = true;
        // Another thread has yet to tell that the launch is held no longer.
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    } else {
        // A kernel that has run far past its buffer may be the cause, which its end will show.
        pause_until([] { return cpu_launches == 0 || has_open_user_event(); });
    }
}

} // namespace

void meet_threads_of(const Queue& queue) {
    if (queue.is_cpu && queue.runs_functions)
        meetings().try_emplace(queue.device, queue.context, queue.device);
}

bool are_crashes_told(const Queue& queue) {
    const auto meeting = meetings().find(queue.device);
    if (meeting == meetings().end() || !meeting->second.has_all())
        return false;
    if (watched_process == 0)
        watched_process = own_process_id();
    return watch_crashes(hear_crash);
}

bool has_driver_crashed() {
    return is_driver_down;
}

void note_cpu_launch(bool is_under_way) {
    cpu_launches += is_under_way ? 1 : -1;
}

} // namespace clfilter::layer
