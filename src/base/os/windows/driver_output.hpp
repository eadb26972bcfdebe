#pragma once

#include "base/os/descriptor.hpp"

// A driver has a C library of its own, which keeps the standard output that it found as it was
// loaded. So a worker is started with a file in that place, and passes on what is wanted of it.

namespace clfilter::windows {

/// `file` reads what the process's standard output holds, and `real` is where that belongs.
void divert_driver_output(int file, int real);
/// Passes on what has come since the last call, unless a MutedStream lives.
void pass_on_driver_output();

} // namespace clfilter::windows
