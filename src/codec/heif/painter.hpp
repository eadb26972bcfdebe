#pragma once

#include "codec/heif/layout.hpp"
#include "codec/heif/ycbcr.hpp"

#include <functional>

namespace clfilter::heif {

/// Gives the planes of all the tiles of a layout, as one picture.
using TileDecoder = std::function<Planes(const Layout&)>;

/// Makes the rows of a layout's window, in any order. They are not turned.
class Painter {
public:
    /// It decodes all that it needs. `layout` must outlive it.
    Painter(const Layout& layout, const TileDecoder& decode);
    Painter(Painter&&) noexcept;
    ~Painter();
    /// What it holds, beside what decoding takes for a while.
    static std::size_t memory(const Layout& layout);

    /// It lasts until the next call. It has alpha only if the layout has.
    const FloatRow& row(int y);

private:
    class Part;

    void compose(int y);
    void apply_alpha(int y);

    const Layout& layout_;
    std::optional<Planes> planes_;
    std::optional<ColourConverter> converter_;
    std::vector<Part> parts_;
    std::vector<Part> alpha_;
    FloatRow row_;
};

} // namespace clfilter::heif
