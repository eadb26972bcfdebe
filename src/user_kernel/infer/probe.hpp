#pragma once

#include "user_kernel/run/binding.hpp"

namespace clfilter {

/// The stages (`enter_stage`) in which a kernel has crashed or hung. They are not entered again.
using FatalStages = std::set<std::string>;

/// Runs a kernel under the bindings that are open, and gives the words of the one that it was
/// written for. A tie between bindings that give different pictures is a kernel Error.
Words probe(Executor& executor, Binder& binder, const FatalStages& fatal);

} // namespace clfilter
