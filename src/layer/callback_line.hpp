#pragma once

#include <functional>

// A driver holds up later commands while it calls back, and calls back from within the program's
// own call if the work is done by then. With the layer's waits, either could make a callback wait
// for a lock that its own caller holds. So the layer's threads run the program's callbacks, one
// after another, and nobody waits for one for ever.

namespace clfilter::layer {

enum class Caller { program, driver };

/// Returns when `callback` has, or leaves it behind if that takes too long.
void call_back(const std::function<void()>& callback, Caller caller);
/// Gives those that were left behind time to return.
void await_left_callbacks() noexcept;
/// None begins during `work`, nor just after it. A process that ends must not be called back in
/// time that it would not have had without the layer.
void hold_callbacks_during(const std::function<void()>& work);

/// Whether this thread runs one.
bool is_in_callback();
/// Whether one has been called for, and has not returned.
bool has_unfinished_callback();

} // namespace clfilter::layer
