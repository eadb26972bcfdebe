#pragma once

#include "user_kernel/run/binding.hpp"

namespace clfilter {

/// `words`, and the options that the kernel's pictures show it to need: `@scale`, `@sampler`,
/// `@start` and `@alpha`.
Words refine(Executor& executor, Binder& binder, Words words);

} // namespace clfilter
