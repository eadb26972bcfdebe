#pragma once

#include "layer/queues.hpp"

// A kernel on a CPU crashes the process that has launched it. So may the program's own code, while
// the kernel runs. The thread tells which it was.

namespace clfilter::layer {

/// Finds the threads that run a CPU's kernels, which must be idle the first time. False if the
/// driver keeps none for each compute unit, or runs no native kernels.
bool meet_threads_of(const Queue& queue);
/// Whether trace would hear whose thread has crashed, if a launch on this queue were under way.
bool are_crashes_told(const Queue& queue);
/// Call while launches are under way, since the program may set a handler of its own at any time.
void keep_watching_crashes();
/// The layer puts off the crash of a driver's thread until it knows whose it is. The program must
/// not get its results meanwhile, nor give the driver more work, nor end.
void await_crash();
/// Whether one of the driver's threads has, and no launch has ended since.
bool has_driver_crashed();

/// Spans a launch on a CPU, until it has been checked.
void note_cpu_launch(bool is_under_way);

} // namespace clfilter::layer
