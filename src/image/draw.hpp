#pragma once

#include "image/image.hpp"

namespace clfilter {

/// Draws `frame` with its corner at (`left`, `top`), over what is there if `blend` is set and else
/// in its place. Both images have the same RGBA format. What falls outside is cut off.
void draw(Image& canvas, const Image& frame, int left, int top, bool blend);

} // namespace clfilter
