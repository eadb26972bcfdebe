#pragma once

#include <cstddef>
#include <functional>

namespace clfilter {

/// Calls `copy(first, end)` for bands that cover `rows`. It may throw only if `threads` is 1.
///
/// One core moves rows into or out of other cores' caches more slowly than those filter them, and a
/// new thread would come too late. So up to `threads` share a large copy: this one, and helpers
/// that sleep between copies. If those are busy or cannot be had, this thread does it all.
void share_copy(int rows, std::size_t row_bytes, int threads,
                const std::function<void(int first, int end)>& copy);

} // namespace clfilter
