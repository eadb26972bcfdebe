#pragma once

#include "base/sizes.hpp"
#include "codec/image_reader.hpp"
#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {

/// Reads the first page of an image file. The input's length decides whether that is lenient, and
/// whether it gives labels.
inline void decode(std::string_view input) {
    const MemoryFile file(input);
    Reporter silent;
    ImageReader reader(file.path(),
                       {.page = 1,
                        .lenient = input.size() % 2 == 0,
                        .limits = {1 << 16, 64 * mebibyte},
                        .codes = {.are_labels = input.size() % 5 == 0, .only_moved = true}},
                       silent);
    Image image(reader.extent());
    reader.read(image.rows());
}

/// The same for its first few pages, with each of their first few bands.
inline void decode_all(std::string_view input) {
    const MemoryFile file(input);
    Reporter silent;
    ImageReader reader(
        file.path(),
        {.lenient = input.size() % 2 == 0,
         .limits = {1 << 16, 64 * mebibyte},
         .pages_apart = true,
         .bands_apart = true,
         .axes = std::array{"", "", "", "cyx", "xsy", "yxz", "zcyx"}.at(input.size() % 7)},
        silent);
    for (int page = 0; page < std::min(reader.pages(), 4); ++page) {
        if (page > 0)
            reader.turn_to(page);
        for (int band = 0; band <= std::min(reader.metadata().bands, 4); ++band) {
            if (band > 0)
                reader.choose_band(band);
            Image image(reader.extent());
            reader.read(image.rows());
        }
    }
}

} // namespace clfilter::fuzz
