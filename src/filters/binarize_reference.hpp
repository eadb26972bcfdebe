#pragma once

#include "image/image.hpp"

namespace clfilter::reference {

/// `faintest` is in percent of the paper's level.
Image binarize(const Image& image, int faintest, bool doubles);

} // namespace clfilter::reference
