#include "verify/judge.hpp"

#include "base/text.hpp"
#include "filters/reference.hpp"
#include "image/measure/difference.hpp"
#include "verify/picture_match.hpp"

#include <cmath>

namespace clfilter {
namespace {

/// In levels: some ten times the error of a float sum, and far below one stored value at 8 bits.
constexpr double close_call = 0.001;
/// Cutting off in place of rounding gives a mean error of a half.
constexpr double largest_bias = 0.1;
constexpr std::size_t fewest_pixels_for_bias = 1000;

/// `expected`, but with each close call decided as the device decided it.
Image settle_close_calls(const Step& step, const Case& test, const Image& input, Image expected,
                         const Image& actual) {
    for (const double lean : {-close_call, close_call}) {
        PixelRules rules = test.run.rules;
        rules.lean = input.format().is_float() ? 10 * lean : lean; // Test floats go up to 8.
        const Image other = step.reference(input, rules);
        expected = reference::generate(actual.extent(), [&](int x, int y, int c) {
            const double got = actual.value(x, y, c);
            return (std::abs(other.value(x, y, c) - got) < std::abs(expected.value(x, y, c) - got)
                        ? other
                        : expected)
                .value(x, y, c);
        });
    }
    return expected;
}

/// See `Filter::float_error`. The images have the same extent.
std::optional<std::string> float_mismatch(const Image& expected, const Image& actual, double error,
                                          double scale) {
    for (int y = 0; y < actual.height(); ++y) {
        for (int x = 0; x < actual.width(); ++x) {
            for (int c = 0; c < actual.format().channels; ++c) {
                const double wanted = expected.value(x, y, c);
                const double got = actual.value(x, y, c);
                const double tolerance = error * std::max(scale, std::abs(wanted));
                const bool agrees = std::isfinite(wanted) ? std::abs(got - wanted) <= tolerance
                                    : error > 0           ? !std::isfinite(got)
                                    : std::isnan(wanted)  ? std::isnan(got)
                                                          : got == wanted;
                if (!agrees)
                    return fmt::format("pixel ({}, {}) channel {} is {:.9g}, not {:.9g}, and the "
                                       "tolerance is {:.2g}",
                                       x, y, c, got, wanted, std::isfinite(wanted) ? tolerance : 0);
            }
        }
    }
    return std::nullopt;
}

std::optional<std::string> judge_floats(const Step& step, const Case& test, const Image& input,
                                        const Image& expected, const Image& actual) {
    const Filter& filter = *step.filter;
    const double scale =
        filter.rescales ? 1 : std::max(largest_size(input) / input.format().white(), 1.0);
    auto cause = float_mismatch(expected, actual, filter.float_error, scale);
    if (!cause || !filter.has_close_calls)
        return cause;
    return float_mismatch(settle_close_calls(step, test, input, expected, actual), actual,
                          filter.float_error, scale);
}

} // namespace

std::optional<std::string> mismatch(const Image& expected, const Image& actual, int tolerance) {
    if (actual.extent() != expected.extent())
        return fmt::format("the result is {}, not {}", actual.extent().name(),
                           expected.extent().name());
    if (expected.format().is_float())
        return float_mismatch(expected, actual, 0, 0);
    const Difference found = difference(expected, actual, tolerance);
    if (!found.first)
        return std::nullopt;
    const auto [x, y, channel, wanted, got] = *found.first;
    return fmt::format(
        "pixel ({}, {}) channel {} is {}, not {}; {} off by up to {}, and the tolerance is {}", x,
        y, channel, got, wanted, counted(found.pixels, "pixel"), found.largest, tolerance);
}

std::optional<std::string> judge(const Step& step, const Case& test, const Image& input,
                                 const Image& expected, const Image& actual) {
    if (expected.format().is_float() && actual.extent() == expected.extent())
        return judge_floats(step, test, input, expected, actual);
    // A mean of the valid samples is taken in floats, so a tie may be rounded either way.
    const bool is_through_floats = test.has_missing &&
                                   step.filter->missing == MissingRule::marked &&
                                   step.filter->float_error > 0;
    const int tolerance =
        test.exact ? 0 : std::max(step.filter->tolerance, is_through_floats ? 1 : 0);
    auto cause = mismatch(expected, actual, tolerance);
    if (cause && step.filter->has_close_calls && actual.extent() == expected.extent())
        cause =
            mismatch(settle_close_calls(step, test, input, expected, actual), actual, tolerance);
    // Only in noise are the errors independent: on a flat patch one tie decides them all.
    if (cause || tolerance == 0 || test.content != Content::noise ||
        actual.extent().pixels() < fewest_pixels_for_bias)
        return cause;
    const double bias = difference(expected, actual, tolerance).mean;
    if (std::abs(bias) > largest_bias)
        return fmt::format("the result is biased: its mean error is {:+.2f}", bias);
    return std::nullopt;
}

} // namespace clfilter
