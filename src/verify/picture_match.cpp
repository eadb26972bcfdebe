#include "verify/picture_match.hpp"

#include "base/text.hpp"
#include "image/convert.hpp"
#include "verify/judge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

constexpr double usual_float_error = 1e-5;

/// Calls `visit(x, y, channel)` for the samples inside a border, until it returns true.
template <typename Visit>
void for_inner_samples(const Image& image, int border, Visit visit) {
    for (int y = border; y < image.height() - border; ++y)
        for (int x = border; x < image.width() - border; ++x)
            for (int c = 0; c < image.format().channels; ++c)
                if (visit(x, y, c))
                    return;
}

std::optional<std::string> float_mismatch(const Image& expected, const Image& actual,
                                          double tolerance) {
    std::string first;
    std::size_t count = 0;
    double largest = 0;
    for_inner_samples(actual, 0, [&](int x, int y, int c) {
        const double wanted = expected.value(x, y, c);
        const double got = actual.value(x, y, c);
        if (std::isnan(wanted) ? std::isnan(got)
                               : got == wanted || std::abs(got - wanted) <= tolerance)
            return false;
        largest = std::fmax(largest, std::abs(got - wanted));
        if (count++ == 0)
            first = fmt::format("pixel ({}, {}) channel {} is {}, not {:.9g}", x, y, c,
                                std::isnan(got) ? "NaN" : fmt::format("{:.9g}", got), wanted);
        return false;
    });
    if (count == 0)
        return std::nullopt;
    return fmt::format("{}; {} off{}, and the tolerance is {:.3g}", first, counted(count, "sample"),
                       largest > 0 ? fmt::format(" by up to {:.3g}", largest) : "", tolerance);
}

void copy_border(const Image& from, Image& to, int border) {
    for (int y = 0; y < from.height() && border > 0; ++y)
        for (int x = 0; x < from.width(); ++x)
            if (std::min({x, y, from.width() - 1 - x, from.height() - 1 - y}) < border)
                for (int c = 0; c < from.format().channels; ++c)
                    to.set_value(x, y, c, from.value(x, y, c));
}

} // namespace

Match match_pictures(Image expected, Image actual, const MatchRules& rules) {
    const PixelFormat wanted = expected.format();
    const PixelFormat got = actual.format();
    const auto not_number =
        wanted.is_float() ? std::nullopt : first_not_number(actual, rules.ignored_border);
    const PixelFormat common{std::max(wanted.colours(), got.colours()) +
                                 (wanted.has_alpha() || got.has_alpha() ? 1 : 0),
                             (wanted.bits() < got.bits() ? wanted : got).sample};
    for (Image* image : {&expected, &actual})
        if (image->format() != common)
            *image = converted(*image, common);
    Match match{std::move(expected), std::move(actual), not_number};
    const bool is_alike = match.expected.extent() == match.actual.extent();
    if (match.cause || (is_alike && match.expected == match.actual))
        return match;
    if (is_alike)
        copy_border(match.actual, match.expected, rules.ignored_border);

    Tolerance tolerance = rules.tolerance;
    if (common.is_float() && !tolerance.absolute && !tolerance.relative)
        tolerance.relative = usual_float_error;
    tolerance.absolute = tolerance.absolute.value_or(0) * (common.is_float() ? rules.unit : 1);
    const double allowed =
        tolerance.for_numbers_up_to(std::max(largest_size(match.expected), rules.least_size));
    match.cause =
        common.is_float() && is_alike
            ? float_mismatch(match.expected, match.actual, allowed)
            : mismatch(match.expected, match.actual, static_cast<int>(std::min(allowed, 65535.0)));
    return match;
}

std::optional<std::string> first_not_number(const Image& image, int ignored_border) {
    std::optional<std::string> place;
    if (image.format().is_float())
        for_inner_samples(image, ignored_border, [&](int x, int y, int c) {
            if (c < image.format().colours() && std::isnan(image.value(x, y, c)))
                place =
                    fmt::format("pixel ({}, {}) channel {} is NaN, which is not a number", x, y, c);
            return place.has_value();
        });
    return place;
}

double largest_size(const Image& image) {
    double largest = 0;
    for_inner_samples(image, 0, [&](int x, int y, int c) {
        if (c < image.format().colours() && std::isfinite(image.value(x, y, c)))
            largest = std::max(largest, std::abs(image.value(x, y, c)));
        return false;
    });
    return largest;
}

} // namespace clfilter
