#include "layer/launches.hpp"

#include "base/hash.hpp"
#include "base/os/subprocess.hpp"
#include "base/stopwatch.hpp"
#include "base/wire.hpp"
#include "layer/callback_line.hpp"
#include "layer/callbacks.hpp"
#include "layer/calls.hpp"
#include "layer/crashes.hpp"
#include "layer/link.hpp"

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <list>
#include <set>
#include <thread>

// Launches run one at a time, so that whatever goes wrong has one suspect. At first each is waited
// for. A wait takes longer than a short kernel, so the program may run ahead of those that it has
// often made, for as long as it keeps to one queue. A thread of the layer's looks after these, and
// after any for which a wait could last for ever.

namespace clfilter::layer {
namespace {

using Manner = WatchedLaunch::Manner;

/// So many launches of each kernel, and of each queue, are always waited for.
constexpr std::size_t awaited_launches = 32;
/// Of one kernel, whose launches get the closer look of a first one.
constexpr std::size_t most_shapes = 256;
/// Each may take two verdicts.
constexpr std::size_t most_ahead = Inspector::most_verdicts / 4;

std::atomic<bool> has_run_ahead = false;
std::atomic<bool> has_run_in_background = false;
std::atomic<bool> is_ending_in_callback = false;

/// Whether this thread can wait for any command with no risk that only the thread itself could let
/// it run.
bool may_wait() {
    return !may_wait_for_program() && !has_due_callback();
}

/// Whether one command can look at all of the kernel's bands. It may open the queue's inspector.
bool can_inspect(Queue& queue, const KernelState& kernel) {
    std::size_t guarded = 0;
    bool are_on_host = true;
    for (const Slot& slot : kernel.slots) {
        if (slot.may_be_written() && slot.memory->surround) {
            ++guarded;
            are_on_host &= slot.memory->surround->host != nullptr;
        }
    }
    if (!queue.is_gpu)
        return are_on_host;
    if (!queue.inspector)
        queue.inspector = Inspector::open(queue.context, queue.device);
    return *queue.inspector && guarded <= Inspector::most_buffers;
}

class Launches {
public:
    /// Never destroyed, since a program may call OpenCL from its own destructors.
    static Launches& all() {
        static auto* const instance = [] {
            // This is later than the driver's start, so it runs before the driver's destructors.
            std::ignore = std::atexit([] { all().end(); });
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
        std::unique_lock lock(mutex_);
        const std::shared_ptr<Queue> target = queue_of(queue);
        WatchedLaunch::Setting setting = number(kernel, range);
        setting.are_crashes_told = are_crashes_told(*target);
        const bool is_routine = counts_as_routine(*target, kernel, setting);
        const auto can_follow = [&](std::size_t most) {
            return background_.empty() && (ahead_.empty() || (is_routine && ahead_.size() < most &&
                                                              ahead_.back()->queue() == queue));
        };
        settle_ended();
        if (alone && !can_follow(most_ahead)) {
            lock.unlock();
            await_until([&] { return can_follow(most_ahead / 2) || !may_wait(); });
            lock.lock();
        }
        const auto has_lean = [&] { return std::ranges::any_of(ahead_, &WatchedLaunch::is_lean); };
        for (;;) {
            const bool is_free = can_follow(most_ahead) && !is_awaiting_ && !may_wait_for_program();
            setting.manner = is_free && is_routine            ? Manner::ahead
                             : is_free && alone && may_wait() ? Manner::awaited
                                                              : Manner::background;
            // A lean launch's check has no event to follow, and needs nothing of the program.
            if (setting.manner != Manner::background || !has_lean() || process_ != own_process_id())
                break;
            lock.unlock();
            await_until([&] { return !has_lean(); });
            lock.lock();
        }
        setting.may_be_lean = may_wait();
        setting.is_behind_another = !ahead_.empty();
        auto launch = std::make_unique<WatchedLaunch>(queue, kernel, range, setting);
        if (setting.manner == Manner::awaited) {
            is_awaiting_ = true;
            const std::shared_ptr<void> until_done(nullptr, [&](void*) { is_awaiting_ = false; });
            lock.unlock();
            const cl_int status = launch->enqueue(after, enqueue, event);
            launch->settle();
            return status;
        }
        const bool is_ahead = setting.manner == Manner::ahead;
        const cl_int status =
            is_ahead ? launch->enqueue(after, enqueue, event)
                     : launch->enqueue(with_earlier_checks(queue, after), enqueue, event);
        if (is_ahead) {
            // The first launches may have started the driver's compiler, which has destructors too.
            if (!has_run_ahead.exchange(true))
                std::ignore = std::atexit([] { all().await_last_launches(0); });
            ahead_.push_back(std::move(launch));
        } else {
            has_run_in_background = true;
            background_.push_back(std::move(launch));
        }
        if (!std::exchange(has_watcher_, true))
            std::thread([this] { watch(); }).detach();
        return status;
    }

    void catch_up() {
        // The check that is left takes microseconds, unless a callback holds it up.
        constexpr double patience_ms = 5;
        const Stopwatch watch;
        await_until([&] {
            return ahead_.empty() || !ahead_.front()->has_run() ||
                   (has_unfinished_callback() && watch.ms() > patience_ms);
        });
    }

    std::vector<cl_event> retain_checks_of(std::span<const cl_event> kernels,
                                           cl_command_queue queue) {
        const std::lock_guard lock(mutex_);
        std::vector<cl_event> checks;
        // Later launches follow one that is ready anyway, and its callback may hold up its check.
        for (const auto& launch : background_)
            if (std::ranges::count(kernels, launch->kernel_event()) > 0 && !launch->is_ready() &&
                launch->can_precede(queue))
                next.clRetainEvent(checks.emplace_back(launch->last_event()));
        return checks;
    }

private:
    struct History {
        std::size_t launches = 0;
        std::set<std::uint64_t> shapes;
    };

    /// Those in the background might never run, so they get only `background_ms`.
    void await_last_launches(double background_ms) {
        if (process_ != own_process_id()) // A fork may have got our locks while they were held.
            return;
        if (!is_ending_.exchange(true)) // Later, those that are left are held on purpose.
            await_left_callbacks();
        is_ending_in_callback = is_in_callback();
        hold_callbacks_during([&] {
            constexpr double after_crash_ms = 1000;
            const Stopwatch watch;
            await_until([&] {
                return ahead_.empty() ? watch.ms() > background_ms || background_.empty()
                                      : watch.ms() > after_crash_ms && has_driver_crashed();
            });
        });
        await_crash();
    }

    void end() {
        await_last_launches(1000);
        if (process_ == own_process_id())
            tell(Goodbye());
    }

    /// `after`, and the checks of earlier launches, which must see their bands before a launch in
    /// the background writes them anew.
    std::vector<cl_event> with_earlier_checks(cl_command_queue queue,
                                              std::span<const cl_event> after) const {
        std::vector<cl_event> events(after.begin(), after.end());
        std::set<cl_command_queue> followed;
        const auto follow_last_of_each_queue = [&](const auto& launches) {
            for (auto each = launches.rbegin(); each != launches.rend(); ++each) {
                const WatchedLaunch& launch = **each;
                // One that waits for a user event might, through the program, be waiting for this.
                if (!followed.contains(launch.queue()) && launch.can_precede(queue) &&
                    (!may_wait_for_program() || launch.is_ready())) {
                    followed.insert(launch.queue());
                    events.push_back(launch.last_event());
                }
            }
        };
        follow_last_of_each_queue(background_);
        follow_last_of_each_queue(ahead_);
        return events;
    }

    WatchedLaunch::Setting number(const KernelState& kernel, const NdRange& range) {
        std::vector<std::size_t> sizes{kernel.build->hash};
        for (const Slot& slot : kernel.slots)
            sizes.push_back(slot.memory             ? slot.memory->size
                            : range.dimensions == 2 ? slot.count().value_or(0)
                                                    : 0);
        History& history = histories_[kernel.name];
        const bool is_new = history.shapes.size() < most_shapes &&
                            history.shapes.insert(hash64(to_wire(std::pair(range, sizes)))).second;
        return {++launches_, ++history.launches, is_new};
    }

    bool counts_as_routine(Queue& queue, const KernelState& kernel,
                           const WatchedLaunch::Setting& setting) const {
        return ++queue.launches > awaited_launches && setting.number > awaited_launches &&
               !setting.is_new && !is_ending_ && !is_recording() && queue.is_in_order &&
               (queue.is_gpu || setting.are_crashes_told) && can_inspect(queue, kernel);
    }

    /// False once none is left. The caller holds the lock.
    bool settle_ended() {
        // A fork has no driver's threads to ask.
        if (process_ == own_process_id()) {
            std::ignore = unexplained([&] {
                while (!ahead_.empty() && ahead_.front()->try_settle())
                    ahead_.pop_front();
                // PoCL crashes if a cancelled command's event is released while one before it runs.
                if (ahead_.empty())
                    std::erase_if(background_,
                                  [](const auto& launch) { return launch->try_settle(); });
                return CL_SUCCESS;
            });
        }
        return !ahead_.empty() || !background_.empty();
    }

    /// Settles launches until `holds`, which may also come about by another thread's call. The
    /// caller must not hold the lock, which the watcher needs to tell of a hang.
    void await_until(const std::function<bool()>& holds) {
        constexpr std::chrono::microseconds longest_pause(1000);
        for (std::chrono::microseconds pause(8); process_ == own_process_id();
             pause = std::min(pause * 5 / 4, longest_pause)) {
            std::unique_lock lock(mutex_);
            settle_ended();
            send_kept_messages();
            if (holds())
                return;
            lock.unlock();
            std::this_thread::sleep_for(pause);
        }
    }

    void watch() {
        // It stays through short pauses, or a program would start it anew for each frame.
        constexpr int most_idle_ms = 100;
        for (int idle_ms = 0;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
            const std::lock_guard lock(mutex_);
            idle_ms = settle_ended() ? 0 : idle_ms + 1;
            send_kept_messages();
            if (idle_ms == 0)
                keep_watching_crashes();
            if (!ahead_.empty())
                ahead_.front()->tell_if_running();
            else
                for (const auto& launch : background_)
                    launch->tell_if_running();
            has_watcher_ = idle_ms < most_idle_ms;
            if (!has_watcher_)
                return;
        }
    }

    int process_ = own_process_id();
    std::atomic<bool> is_awaiting_ = false;
    std::atomic<bool> is_ending_ = false; ///< Other threads may go on launching.
    std::mutex one_at_a_time_;
    std::mutex mutex_;
    std::uint64_t launches_ = 0;
    std::map<std::string, History> histories_;
    std::deque<std::unique_ptr<WatchedLaunch>> ahead_; ///< In their queue's order.
    std::list<std::unique_ptr<WatchedLaunch>> background_;
    bool has_watcher_ = false;
};

} // namespace

cl_int run_launch(cl_command_queue queue, const KernelState& kernel, const NdRange& range,
                  std::span<const cl_event> after, const WatchedLaunch::Enqueue& enqueue,
                  cl_event* event) {
    note_unfinished(queue);
    return Launches::all().run(queue, kernel, range, after, enqueue, event);
}

std::vector<cl_event> retain_checks_of(std::span<const cl_event> kernels, cl_command_queue queue) {
    return has_run_in_background && !kernels.empty() && queue_of(queue)
               ? Launches::all().retain_checks_of(kernels, queue)
               : std::vector<cl_event>();
}

void catch_up() noexcept {
    await_crash();
    if (is_ending_in_callback) // Its exit code must not be overtaken.
        await_left_callbacks();
    // The check may be waiting for this callback.
    if (!has_run_ahead || is_in_callback())
        return;
    std::ignore = unexplained([] {
        Launches::all().catch_up();
        return CL_SUCCESS;
    });
}

} // namespace clfilter::layer
