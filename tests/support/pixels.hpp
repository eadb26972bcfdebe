#pragma once

#include "image/image.hpp"

namespace clfilter::test {

/// `samples` are in reading order, and fill whole rows.
Image image_of(int width, PixelFormat format, const std::vector<int>& samples);
/// The samples in reading order, separated by spaces, with " / " between rows.
std::string samples_of(const Image& image);

} // namespace clfilter::test
