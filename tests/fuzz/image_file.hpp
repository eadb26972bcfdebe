#pragma once

#include "base/sizes.hpp"
#include "codec/image_reader.hpp"
#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {

/// Reads the first page of an image file. The input's length decides whether that is lenient.
inline void decode(std::string_view input) {
    const MemoryFile file(input);
    Reporter silent;
    ImageReader reader(
        file.path(),
        {.page = 1, .lenient = input.size() % 2 == 0, .limits = {1 << 16, 64 * mebibyte}}, silent);
    Image image(reader.extent());
    reader.read(image.rows());
}

} // namespace clfilter::fuzz
