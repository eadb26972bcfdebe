#pragma once

#include "layer/driver.hpp"

#include <atomic>

// What a driver's thread may be waiting for the program to do.

namespace clfilter::layer {

/// A program's callback. While it is due, it may want a lock that one of the program's threads
/// holds, and it may hold up the driver meanwhile.
class Callback {
public:
    void make_due();
    /// Also for one that will never be called.
    void end();

private:
    enum class State { idle, due, ended };

    std::atomic<State> state_ = State::idle;
};

bool has_due_callback();
/// Whether the driver has called this thread back.
bool is_in_callback();
bool has_open_user_event();
/// Whether a thread can wait for any command with no risk that only the thread itself could let it
/// run.
inline bool may_wait() {
    return !has_open_user_event() && !has_due_callback();
}

} // namespace clfilter::layer
