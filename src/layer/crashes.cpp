#include "layer/crashes.hpp"

#include "base/os/crash_watch.hpp"
#include "base/os/subprocess.hpp"
#include "layer/link.hpp"
#include "layer/pause.hpp"

#include <cmath>
#include <thread>

namespace clfilter::layer {
namespace {

constexpr double meeting_ms = 1000;

std::atomic<std::size_t> cpu_launches_begun = 0;
std::atomic<std::size_t> cpu_launches_ended = 0;
std::atomic<int> watched_process = 0;
std::atomic<bool> is_driver_down = false;
/// A crash that has been put off has had its effect by then.
std::atomic<std::chrono::steady_clock::time_point> crash_due;

/// A driver has a thread for each compute unit. As many functions, of which none returns before all
/// have begun, must run on every one of them.
class Meeting {
public:
    Meeting(cl_context context, cl_device_id device)
        : units_(info<cl_uint>(next.clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS)) {
        std::vector<cl_command_queue> queues;
        void* self = this;
        while (queues.size() < units_ && !is_over_) {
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
        // Intel's runtime leaves one of them to the thread that waits.
        if (!await_all(20) && present_ > 0)
            next.clFinish(queues.back());
        has_all_ = await_all(meeting_ms);
        is_over_ = true;
        std::ranges::for_each(queues, next.clReleaseCommandQueue);
    }

    [[nodiscard]] bool has_all() const { return has_all_; }

private:
    [[nodiscard]] bool await_all(double most_ms) const {
        return pause_until([&] { return is_over_ || present_ == units_; }, most_ms) && !is_over_;
    }

    void attend() {
        // Some drivers work in the thread that calls them.
        if (std::this_thread::get_id() != caller_) {
            mark_thread();
            ++present_;
            if (await_all(meeting_ms))
                return;
        }
        is_over_ = true;
    }

    cl_uint units_;
    std::thread::id caller_ = std::this_thread::get_id();
    std::atomic<cl_uint> present_ = 0;
    std::atomic<bool> is_over_ = false;
    bool has_all_ = false;
};

bool are_launches_over() {
    return cpu_launches_ended == cpu_launches_begun;
}

/// The driver's threads also run transfers, and the program's native kernels. But a launch that has
/// crashed never ends, and nor do those after it, so the other threads run out of work.
bool do_launches_go_on() {
    const auto put_off = [] {
        crash_due = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    };
    put_off();
    // Meanwhile other threads tell of what has begun and ended before the crash.
    pause_until(are_launches_over, 100);
    const std::size_t ended = cpu_launches_ended;
    for (;; put_off()) {
        const double worked_ms = marked_threads_ms();
        if (pause_until([&] { return are_launches_over() || cpu_launches_ended > ended; }, 500))
            return true;
        if (std::abs(marked_threads_ms() - worked_ms) < 1)
            return false;
    }
}

void hear_crash(bool is_marked_thread) {
    if (are_launches_over() || watched_process != own_process_id())
        return;
    // The program's own thread must not pause, or its others would do what they never could.
    if (!is_marked_thread)
        return tell_of_crash(false);
    tell_of_crash(true); // A kernel may have spoilt so much that there is no second chance.
    const bool is_kernels = is_driver_down || !do_launches_go_on();
    is_driver_down = is_kernels;
    tell_of_crash(is_kernels);
}

} // namespace

bool meet_threads_of(const Queue& queue) {
    struct Meetings {
        std::mutex mutex;
        std::map<cl_device_id, Meeting> held;
    };
    static auto* const all = new Meetings; // Never destroyed, since a driver may attend late.
    const std::lock_guard lock(all->mutex);
    return all->held.try_emplace(queue.device, queue.context, queue.device).first->second.has_all();
}

bool are_crashes_told(const Queue& queue) {
    if (!queue.has_known_threads)
        return false;
    if (watched_process == 0)
        watched_process = own_process_id();
    return watch_crashes(hear_crash);
}

void keep_watching_crashes() {
    if (watched_process == own_process_id())
        watch_crashes(hear_crash);
}

void await_crash() {
    while (std::chrono::steady_clock::now() < crash_due.load())
        std::this_thread::sleep_until(crash_due.load());
}

bool has_driver_crashed() {
    return is_driver_down;
}

void note_cpu_launch(bool is_under_way) {
    ++(is_under_way ? cpu_launches_begun : cpu_launches_ended);
    if (!is_under_way)
        is_driver_down = false;
}

} // namespace clfilter::layer
