#pragma once

#include "runtime/runtime.hpp"

namespace clfilter {

/// A runtime that may change this process, and whose workers are this program.
Runtime make_runtime(const EngineOptions& engine, std::size_t memory = default_memory_limit(),
                     bool is_lasting = false);

} // namespace clfilter
