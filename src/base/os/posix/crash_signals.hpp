#pragma once

#include <array>
#include <csignal>

namespace clfilter {

/// Those that a process brings on itself.
inline constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

} // namespace clfilter
