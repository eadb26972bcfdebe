#pragma once

#include "layer/driver.hpp"

#include <functional>

// A program's own code that a driver runs, or waits for. It may want a lock that one of the
// program's threads holds while the layer makes that thread wait for a launch.

namespace clfilter::layer {

/// Whether one runs, or an event has one that is yet to.
bool has_due_callback();
/// Whether some command may be waiting for the program: for a user event, or for a function that it
/// has enqueued.
bool may_wait_for_program();

/// From a launch until the program itself has waited for its queue, the layer's waits may bring a
/// callback forward, into one of the program's own calls.
void note_unfinished(cl_command_queue queue);
/// `finish` makes the program's call, and says whether that has waited for all of the queue.
void note_finished_by(cl_command_queue queue, const std::function<bool()>& finish);

} // namespace clfilter::layer
