#pragma once

#include "codec/heif/container.hpp"
#include "codec/heif/stream.hpp"
#include "codec/heif/view.hpp"

#include <array>

// How a picture is put together from items, worked out from the headers alone.

namespace clfilter::heif {

/// Either coded tiles that are all alike, or a canvas on which other pictures lie.
struct Layout {
    int width = 0; ///< Before its view.
    int height = 0;
    View view;
    Window place; ///< What it covers of the picture that it is a part of. It is scaled to that.

    std::vector<const Item*> tiles; ///< Row by row.
    int columns = 1;
    Coding coding; ///< Of each tile.

    std::vector<Layout> parts;
    std::array<float, 4> fill{0, 0, 0, 1};

    /// None or one. It lies on the view's window, before that is turned.
    std::vector<Layout> alpha;
    bool is_premultiplied = false;

    // These sum up the tiles or parts.
    Codes codes;
    std::string_view profile;
    bool is_grey = true;
    bool has_alpha = false;
    int bits = 8;
    Sampling chroma; ///< Only its shifts count.
    /// The finest of the colours', if all are AV1.
    std::optional<int> quantizer;
    bool is_lossless = true;

    /// Of all tiles together.
    [[nodiscard]] Sampling sampling() const {
        Sampling whole = coding.sampling;
        whole.width = width;
        whole.height = height;
        return whole;
    }
};

/// A picture may be derived from 70,000 others, 8 deep. Each must be within the `limits`, and those
/// on canvases in all.
Layout layout_of(const Container& container, const Item& item, const Limits& limits);

/// The item's alpha, or null.
const Item* alpha_of(const Container& container, const Item& item);

/// The stream of a coded item. For another codec than HEVC and AV1, it is the data as it is, and
/// the coding is that of the RGB which libheif is to make of it.
Playable playable(const Container& container, const Item& item);

} // namespace clfilter::heif
