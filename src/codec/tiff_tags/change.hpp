#pragma once

#include "base/reporter.hpp"
#include "image/metadata.hpp"

namespace clfilter {

/// How a page that is to be written differs from the one that its tags describe.
struct PageChange {
    Extent before;
    Extent after;
    int samples = 0; ///< For each new pixel, with any bands.
    Scalar number = Scalar::u8;
    Placement placement;
    bool bilevel = false; ///< Whether it will have 1 bit a pixel.
    /// Whether each channel is still the same sample, on the same scale.
    bool same_samples = false;
    std::optional<Missing> missing;
    bool has_unit = true; ///< See `Metadata::has_unit`.
    Reporter& reporter;

    /// Whether it was cropped, turned, flipped or resized.
    [[nodiscard]] bool moved() const {
        return placement != Placement{} || before.width != after.width ||
               before.height != after.height;
    }

    void lose(std::string what, Loss::Kind kind = Loss::Kind::metadata) const {
        reporter.loss({kind, std::move(what)});
    }
};

/// Whether GDAL's metadata says that this sample is something else than alpha. GDAL marks the
/// fourth of four bytes as alpha unless it is told not to, and corrects that only there.
bool gdal_denies_alpha(const TiffTags& tags, int sample);

/// Makes the GeoTIFF and GDAL tags true of the new page.
void fit_geographic_tags(TiffTags& tags, const PageChange& change);

} // namespace clfilter
