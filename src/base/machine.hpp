#pragma once

#include <cstddef>

namespace clfilter {

/// The cores that this process may run on.
int usable_cores();
/// The machine's RAM in bytes, or less where a container or a cluster's scheduler sets a limit.
std::size_t usable_memory();

} // namespace clfilter
