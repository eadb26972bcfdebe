#pragma once

#include "layer/queues.hpp"

// A kernel on a CPU crashes the process that has launched it. So may the program's own code, while
// the kernel runs. The thread tells which it was.

namespace clfilter::layer {

/// Finds the threads that run the device's kernels, if that has not been tried. The device must be
/// idle. One thread may call this and the next at a time.
void meet_threads_of(const Queue& queue);
/// Whether trace would hear whose thread has crashed, if a launch on this queue were under way.
bool are_crashes_told(const Queue& queue);
bool has_driver_crashed();

/// Spans a launch on a CPU, until it has been checked.
void note_cpu_launch(bool is_under_way);

} // namespace clfilter::layer
