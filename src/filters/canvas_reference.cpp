#include "filters/canvas_reference.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace clfilter::reference {

Canvas::Canvas(const Image& image, const std::vector<double>& levels, const PixelRules& rules)
    : image_(image),
      levels_(levels.empty() ? std::vector(3, rules.are_labels ? 0 : 255.0) : levels),
      is_clear_(levels.size() > 3 ||
                (levels.empty() && image.format().has_alpha() && !rules.are_labels)),
      is_marked_(rules.missing.has_value()), is_missing_(is_marked_ && levels.size() != 3),
      format_(image.format()) {
    for (double& level : levels_)
        level /= rules.are_labels ? format_.unit() : 1;
    if (format_.colours() == 1 && (levels_[0] != levels_[1] || levels_[0] != levels_[2]))
        format_.channels += 2;
    if (is_clear_ && !format_.has_alpha())
        ++format_.channels;
}

double Canvas::at(int x, int y, int channel, std::optional<Border> border) const {
    const bool is_alpha = channel == format_.colours();
    if (!border && (x < 0 || y < 0 || x >= image_.width() || y >= image_.height())) {
        if (is_missing_ && !is_alpha)
            return NAN;
        const double value = is_clear_ ? 0 : (is_alpha ? 255 : levels_[channel]) * format_.unit();
        return format_.is_float() ? value : std::round(value);
    }
    const PixelFormat own = image_.format();
    if (is_alpha && !own.has_alpha())
        return own.white();
    return sample(image_, x, y, is_alpha ? own.colours() : channel % own.colours(),
                  border.value_or(Border::clamp));
}

Image Canvas::cropped(const Box& box, std::optional<Border> border) const {
    return generate({box.width, box.height, format_},
                    [&](int x, int y, int c) { return at(box.x + x, box.y + y, c, border); });
}

Image Canvas::turned(double degrees, int width, int height, const PixelRules& rules,
                     std::optional<Border> border, Interpolation interpolation) const {
    using Vector = std::complex<double>;
    const Vector back = std::polar(1.0, -degrees / 180 * std::numbers::pi);
    const int alpha = format_.colours();
    const bool weighted = format_.has_alpha() && rules.alpha == Alpha::weighted;
    return generate({width, height, format_}, [&](int x, int y, int c) {
        const Vector from = Vector(x - (width - 1) / 2.0, y - (height - 1) / 2.0) * back +
                            Vector((image_.width() - 1) / 2.0, (image_.height() - 1) / 2.0);
        // Rounded, so that a place that is whole reaches the same pixels as on the device.
        const double u = std::round(from.real() * 0x1p24) * 0x1p-24;
        const double v = std::round(from.imag() * 0x1p24) * 0x1p-24;
        const double nearest = at(static_cast<int>(std::floor(u + 0.5)),
                                  static_cast<int>(std::floor(v + 0.5)), c, border);
        if (interpolation == Interpolation::nearest)
            return nearest;
        const bool by_alpha = weighted && c != alpha;
        std::array<double, 16> weights{};
        std::array<double, 16> values{};
        double cover = 0;
        double size = 0;
        for (int k = 0; k < 16; ++k) {
            const int column = static_cast<int>(std::floor(u)) - 1 + k % 4;
            const int row = static_cast<int>(std::floor(v)) - 1 + k / 4;
            values.at(k) = at(column, row, c, border);
            weights.at(k) = cubic(column - u) * cubic(row - v) *
                            (by_alpha ? at(column, row, alpha, border) : 1);
            cover += weights.at(k);
            size += std::abs(weights.at(k));
        }
        // Weights that nearly cancel are moved toward their sizes.
        const double least = least_alpha(format_);
        const double part = by_alpha ? std::max(0.5 - cover / std::max(size, least), 0.0) : 0;
        const double all = by_alpha ? std::max(cover + part * size, least) : 1;
        double sum = 0;
        double valid = 0;
        for (int k = 0; k < 16; ++k) {
            const double weight = weights.at(k) + part * std::abs(weights.at(k));
            if (!is_marked_ || !std::isnan(values.at(k))) {
                sum += weight * values.at(k);
                valid += weight / all;
            }
        }
        if (!is_marked_ || c == alpha)
            return sum / all;
        return (sum / all + std::max(0.5 - valid, 0.0) * nearest) / std::max(valid, 0.5);
    });
}

Image overlaid(const Image& image, const Image& top, const Box& box, double opacity) {
    const PixelFormat format = image.format();
    const int colours = std::max(format.colours(), top.format().colours());
    const Extent result = image.extent().with_channels(colours + (format.has_alpha() ? 1 : 0));
    return generate(result, [&](int x, int y, int c) {
        const int u = x - box.x;
        const int v = y - box.y;
        const bool is_inside = u >= 0 && v >= 0 && u < top.width() && v < top.height();
        const double over = is_inside ? alpha(top, u, v) / format.white() * opacity : 0;
        const double under = alpha(image, x, y) / format.white() * (1 - over);
        if (c == colours)
            return (over + under) * format.white();
        if (over == 0 || under == 0)
            return over == 0 ? colour(image, x, y, c) : colour(top, u, v, c);
        return (over * colour(top, u, v, c) + under * colour(image, x, y, c)) / (over + under);
    });
}

} // namespace clfilter::reference
