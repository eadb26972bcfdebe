#pragma once

#include "engine/engine.hpp"
#include "filters/chain.hpp"

namespace clfilter {

/// Builds a user's source and makes a filter of its kernel. Compiler warnings go to the engine's
/// reporter; errors, and a kernel of another form, are kernel Errors.
Step bind_user_kernel(Engine& engine, const ProgramText& source);

} // namespace clfilter
