#pragma once

// A program's own code that a driver runs, or waits for. It may want a lock that one of the
// program's threads holds while the layer makes that thread wait for a launch.

namespace clfilter::layer {

/// Whether one runs, or an event has one that is yet to.
bool has_due_callback();
/// Whether some command may be waiting for the program: for a user event, or for a function that it
/// has enqueued.
bool may_wait_for_program();

} // namespace clfilter::layer
