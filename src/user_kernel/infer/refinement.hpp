#pragma once

#include "user_kernel/infer/probe.hpp"

namespace clfilter {

/// `choice` with the options that the kernel's pictures show it to need: `@scale`, `@sampler`,
/// `@start`, `@alpha`, and a layout that discards less.
Choice refine(Executor& executor, Binder& binder, Choice choice);

} // namespace clfilter
