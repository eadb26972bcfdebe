#pragma once

#include "image/metadata.hpp"

namespace clfilter {

/// What a file says of how its samples look. If it says nothing, they are sRGB.
struct ColourTagging {
    std::string icc;
    std::vector<PngChunk> chunks; ///< PNG's colour chunks. HEIC and AVIF have a cICP too.

    static ColourTagging of(const Metadata& metadata) {
        return {metadata.icc, metadata.png_colour};
    }
    [[nodiscard]] bool empty() const { return icc.empty() && chunks.empty(); }

    friend bool operator==(const ColourTagging&, const ColourTagging&) = default;
};

} // namespace clfilter
