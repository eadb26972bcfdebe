#pragma once

#include "base/reporter.hpp"
#include "image/metadata.hpp"

#include <functional>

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
    bool has_codes = false;
    bool has_unit = true; ///< See `Metadata::has_unit`.
    bool planar = false;  ///< Whether each sample will have a plane of its own.
    const Stack* part =
        nullptr; ///< Null unless some of the file's pages are left out, merged or renamed.
    /// See `WriteOptions::linked_name`.
    std::function<std::optional<std::string>(const std::string&)> linked_name;
    Reporter& reporter;

    /// Those that the old page's description is to stand for.
    [[nodiscard]] int pages(const TiffTags& tags) const {
        return tags.extracted ? 1 : part ? part->pages() : tags.pages;
    }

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
