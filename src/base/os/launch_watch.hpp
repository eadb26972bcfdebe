#pragma once

#include "base/os/subprocess.hpp"

#include <array>
#include <atomic>
#include <mutex>
#include <string>

namespace clfilter {

/// What a process that runs users' kernels shows to the one that supervises it, in memory that both
/// share. The texts end in a NUL, and are read only once the writer is dead.
struct LaunchBoard {
    std::atomic<unsigned> clock{0}; ///< Odd while a launch runs; it moves on with each.
    std::atomic<bool> launching{false};
    std::array<char, 2048> kernel{}; ///< The latest to be launched.
    std::array<char, 256> fault{};   ///< The driver's error, if that launch gave one.
    std::array<char, 256> stage{};   ///< See `enter_stage`.
    std::atomic<std::size_t> files_done{0};
};

/// From now on this process shows its launches on `board`, and ends when one of them faults.
void show_launches_on(LaunchBoard& board);

/// Tells the supervisor, if there is one, what this process is about to do.
void enter_stage(const std::string& stage);

/// A count that the supervisor can still read after an interrupt has ended this process.
std::atomic<std::size_t>& shown_files_done();

/// Spans one launch of a user's kernel. Only one lives at a time, so that a crash, a fault or a
/// delay has a single suspect.
class LaunchWatch {
public:
    /// `kernel` names it for a message.
    explicit LaunchWatch(const std::string& kernel);
    ~LaunchWatch();

    void start_clock();
    void stop_clock();
    /// Reports that the device gave `status` while it ran the kernel.
    [[noreturn]] void fault(const std::string& status);

    /// A fault breaks every queue of the context. A thread that gets an error calls this first, so
    /// that it does not report the effect ahead of the cause.
    static void let_launch_end();
    static std::string fault_message(const std::string& kernel, const std::string& status);
    static std::string crash_message(const std::string& kernel, const Ending& ending);

private:
    std::unique_lock<std::recursive_mutex> one_at_a_time_;
    std::string kernel_;
};

} // namespace clfilter
