#include "filters/passes/resample.hpp"
#include "filters/reference.hpp"
#include "filters/resizing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clfilter::reference {
namespace {

/// The weight of a sample `d` output pixels, or input pixels if those are larger, from the centre.
double reference_weight(ResizeMethod method, double d) {
    const double t = std::abs(d);
    const auto sinc = [](double x) {
        return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
    };
    constexpr double a = -0.5;
    if (method == ResizeMethod::area)
        return d > -0.5 && d <= 0.5 ? 1 : 0;
    if (method == ResizeMethod::bilinear)
        return t < 1 ? 1 - t : 0;
    if (method == ResizeMethod::bicubic)
        return t <= 1  ? (a + 2) * t * t * t - (a + 3) * t * t + 1
               : t < 2 ? a * (t - 1) * (t - 2) * (t - 2)
                       : 0;
    return t < 3 ? sinc(t) * sinc(t / 3) : 0;
}

/// For each output coordinate, the input coordinates that count and their weights.
std::vector<std::vector<std::pair<int, double>>> reference_taps(ResizeMethod method, int from,
                                                                int to) {
    const double scale = static_cast<double>(from) / to;
    const double width = std::max(scale, 1.0);
    // Only `area` has weight at the very end of its support, where rounding decides what is in it.
    const double reach = method == ResizeMethod::area ? width / 2 : 3 * width + 1;
    std::vector<std::vector<std::pair<int, double>>> taps(to);
    for (int out = 0; out < to; ++out) {
        const double centre = (out + 0.5) * scale;
        double total = 0;
        for (int in = std::max(static_cast<int>(std::floor(centre - reach + 0.5)), 0);
             in < from && in + 1 <= centre + reach + 0.5; ++in)
            total +=
                taps[out]
                    .emplace_back(in, reference_weight(method, (in - centre + 0.5) * (1 / width)))
                    .second;
        for (auto& tap : taps[out])
            tap.second /= total;
        std::erase_if(taps[out], [](const auto& tap) { return std::abs(tap.second) < 1e-9; });
    }
    return taps;
}

/// One axis, with each weight a whole multiple of 2^-22. Doubles hold such sums exactly.
Image along_one_axis(const Image& image, const Extent& result, ResizeMethod method) {
    const bool is_across = result.width != image.width();
    const auto taps = is_across ? reference_taps(method, image.width(), result.width)
                                : reference_taps(method, image.height(), result.height);
    return generate(result, [&](int x, int y, int c) {
        double sum = 0;
        for (const auto& [at, weight] : taps[is_across ? x : y])
            sum += std::round(std::ldexp(weight, 22)) *
                   image.value(is_across ? at : x, is_across ? y : at, c);
        return std::floor(std::ldexp(sum, -22) + 0.5);
    });
}

Image resized_by_pillow(Image image, const Extent& result, ResizeMethod method,
                        const PixelRules& rules) {
    const bool weighted = image.format().has_alpha() && rules.alpha == Alpha::weighted;
    if (weighted)
        image = map_colours(image, [&](int x, int y, int c) {
            return image.value(x, y, c) * alpha(image, x, y) / 255;
        });
    const Extent between = pillow_begins_with_columns(image.extent(), result)
                               ? Extent{image.width(), result.height, result.format}
                               : Extent{result.width, image.height(), result.format};
    image = along_one_axis(along_one_axis(image, between, method), result, method);
    if (!weighted)
        return image;
    return map_colours(image, [&](int x, int y, int c) {
        const double opacity = alpha(image, x, y);
        return opacity == 0 ? image.value(x, y, c)
                            : std::floor(255 * image.value(x, y, c) / opacity);
    });
}

} // namespace

Image resized(const Image& image, const Resizing& resizing, const PixelRules& rules) {
    const Extent result = resizing.result;
    const ResizeMethod method = rules.are_labels ? ResizeMethod::nearest : resizing.method;
    if (result == image.extent())
        return image;
    if (method == ResizeMethod::nearest) {
        const std::vector<int> columns = nearest_sources(image.width(), result.width);
        const std::vector<int> rows = nearest_sources(image.height(), result.height);
        return generate(result,
                        [&](int x, int y, int c) { return image.value(columns[x], rows[y], c); });
    }
    if (resizing.like == Like::torchvision)
        return resized_by_pillow(image, result, method, rules);
    if (rules.missing) {
        const auto by = [&](ResizeMethod own) {
            return [own, result, &rules](const Image& part) {
                return resized(part, {result.with(part.format()), own},
                               {rules.border, rules.alpha});
            };
        };
        const Image means = valid_mean(image, by(ResizeMethod::area), nullptr);
        const bool rings = method == ResizeMethod::lanczos || method == ResizeMethod::bicubic;
        return valid_mean(image, by(method), &means, rings ? 0.5 : 0);
    }
    const auto across = reference_taps(method, image.width(), result.width);
    const auto down = reference_taps(method, image.height(), result.height);
    const Field given(image, rules);
    const Field narrowed = given.map(result.width, image.height(), [&](int x, int y, int c) {
        double sum = 0;
        for (const auto& [column, weight] : across[x])
            sum += weight * given.at(column, y, c);
        return image.format().is_float() ? sum : std::clamp(sum, 0.0, image.format().white());
    });
    const auto sum_down = [&](int x, int y, int c) {
        double sum = 0;
        for (const auto& [row, weight] : down[y])
            sum += weight * narrowed.at(x, row, c);
        return sum;
    };
    return narrowed.map(result.width, result.height, sum_down).image(least_alpha(image.format()));
}

} // namespace clfilter::reference
