#pragma once

#include <string>

// Between the part of signals.hpp that all systems share, and each system's own.

namespace clfilter {

/// Waits until none holds interrupts, calls each OnInterrupt and removes each ScratchName. No
/// thread gets past any of those afterwards, so the process must end.
void do_duties_of_interrupt();
/// A fork has none of the threads that may hold the locks, and owns none of the names.
void forget_duties_of_interrupt();

/// From now on each fork calls `forget_duties_of_interrupt`.
void watch_for_forks();
/// False, with `errno` set, if that fails.
bool rename_over(const std::string& path, const std::string& target);

} // namespace clfilter
