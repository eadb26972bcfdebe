#pragma once

#include "image/metadata.hpp"

namespace clfilter {

/// Which samples of a stored pixel are read, for `RowReader::choose_band`.
struct SampleChoice {
    /// A pixel has the channels of `picture`, and the bands that `metadata` tells. That is then
    /// made true of what is read. See `RowReader::take_bands` for `taken`.
    SampleChoice(PixelFormat picture, std::optional<int> band, Metadata& metadata,
                 const std::vector<int>& taken = {})
        : format(picture) {
        const bool takes =
            !taken.empty() && format.channels == 1 && std::ranges::max(taken) <= metadata.bands;
        if (takes) {
            metadata.tiff.taken_samples = taken;
            metadata.bands_before_alpha = metadata.bands = static_cast<int>(taken.size()) - 1;
        }
        if (!band && format.channels == 1 && (metadata.bands == 2 || metadata.bands == 3)) {
            metadata.tiff.bands = true;
            metadata.bands_before_alpha = metadata.bands -= 2;
            format.channels = 3;
        }
        const int colours = format.colours();
        if (format.has_alpha())
            positions.at(colours) = colours + metadata.bands_before_alpha;
        if (band > 0) {
            positions[0] = colours + *band - (*band <= metadata.bands_before_alpha ? 1 : 0);
            format.channels = 1;
        }
        for (int c = 0; takes && c < format.channels; ++c)
            positions.at(c) = taken.at(positions.at(c));
    }

    PixelFormat format;
    std::array<int, 4> positions{0, 1, 2, 3}; ///< Of its channels, among all samples.
};

} // namespace clfilter
