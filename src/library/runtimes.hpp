#pragma once

#include "runtime/runtime.hpp"

namespace clfilter {

/// This process's runtime for these options, which lasts as long as it does. In a fork that has its
/// parent's driver, it does all work in worker processes.
Runtime& runtime_for(EngineOptions engine, std::size_t memory = default_memory_limit());

} // namespace clfilter
