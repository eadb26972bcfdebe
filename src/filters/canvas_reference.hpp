#pragma once

#include "filters/passes/canvas.hpp"
#include "filters/reference.hpp"

// What the references that cut, pad and turn a picture share.

namespace clfilter::reference {

/// `image` on an endless background, whose `levels` are those of `Parameter::background`. Where the
/// rules have missing samples, NaN is missing, and so is a background without a colour. For labels,
/// the levels are class numbers.
class Canvas {
public:
    explicit Canvas(const Image& image, const std::vector<double>& levels = {},
                    const PixelRules& rules = {});

    /// The image's, with any channels that the background needs.
    [[nodiscard]] PixelFormat format() const { return format_; }
    /// Outside the image it finds the background or, with a `border`, what that rule gives.
    [[nodiscard]] double at(int x, int y, int channel, std::optional<Border> border = {}) const;

    [[nodiscard]] Image cropped(const Box& box, std::optional<Border> border = {}) const;
    /// Turned clockwise.
    [[nodiscard]] Image turned(double degrees, int width, int height, const PixelRules& rules,
                               std::optional<Border> border = {},
                               Interpolation interpolation = Interpolation::bicubic) const;

private:
    const Image& image_;
    std::vector<double> levels_;
    bool is_clear_;
    bool is_marked_;
    bool is_missing_; ///< Of the background.
    PixelFormat format_;
};

/// `top`, which has the sample type of `image`, laid over it at `box`.
Image overlaid(const Image& image, const Image& top, const Box& box, double opacity);

} // namespace clfilter::reference
