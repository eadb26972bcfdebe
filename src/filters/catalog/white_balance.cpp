#include "base/error.hpp"
#include "filters/filter.hpp"
#include "filters/passes/missing.hpp"
#include "filters/passes/ranges.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clfilter {
namespace {

struct Settings {
    enum class Method { mean, highlights };

    std::vector<double> neutral;
    std::optional<Method> method;
};

using Colour = std::array<double, 3>;

/// A picture with hardly any of one colour has no cast that could be mended.
constexpr double largest_gain = 4;
constexpr double white_rank = 0.99;

void prepare(Settings& settings) {
    if (!settings.neutral.empty() && settings.method)
        throw Error(Fault::usage, "give either neutral or method");
    if (std::ranges::count(settings.neutral, 0) > 0)
        throw Error(Fault::usage, "neutral must have some of each colour");
}

/// What makes `neutral` the grey of its luma.
std::array<Line, 3> gains_for(const Colour& neutral) {
    const double grey = 0.299 * neutral[0] + 0.587 * neutral[1] + 0.114 * neutral[2];
    std::array<Line, 3> lines;
    for (int c = 0; c < 3 && grey > 0; ++c)
        lines[c].slope = grey / std::clamp(neutral[c], grey / largest_gain, grey * largest_gain);
    return lines;
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    doubt_bands(graph, in, "white-balance");
    if (in.format.colours() == 1)
        return in;
    if (const auto& neutral = settings.neutral; !neutral.empty())
        return add_lines(graph, in, gains_for({neutral[0], neutral[1], neutral[2]}));
    const bool by_white = settings.method == Settings::Method::highlights;
    const Ranks ranks = [](double count) {
        return std::array{0.0, std::floor((count - 1) * white_rank)};
    };
    // Over black, each pixel counts as far as it shows.
    const Plane shown =
        in.format.has_alpha()
            ? graph.add_point_pass("tone/flatten", in.missing ? add_marked(graph, in) : in, 3,
                                   {{"red", 0.F}, {"green", 0.F}, {"blue", 0.F}})
            : in;
    const Array ranges = add_ranges(graph, shown, Colours::apart, by_white ? ranks : Ranks());
    const HostCall conclude{[by_white](const std::vector<Bytes>& inputs, Bytes& output) {
        const auto of = [&](int c) {
            return by_white ? range_at(inputs[0], c).high : range_at(inputs[0], c).mean;
        };
        const auto [red, green, blue] = gains_for({of(0), of(1), of(2)});
        std::memcpy(output.data(), std::array{red.floats(), green.floats(), blue.floats()}.data(),
                    output.size());
    }};
    return add_lines(graph, in,
                     graph.add_array({.call = conclude,
                                      .inputs = {{"ranges", ranges}},
                                      .output = ArrayExtent{Scalar::f32, 9}}));
}

/// The valid ones of a colour as they show over black, in rising order.
std::vector<double> shown_samples(const Image& image, int c,
                                  const std::optional<Missing>& missing) {
    const PixelFormat format = image.format();
    std::vector<double> samples;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x) {
            const double value = image.value(x, y, c);
            const double shown =
                value * (format.has_alpha() ? image.value(x, y, 3) / format.white() : 1);
            if (std::isfinite(shown) && !(missing && missing->marks(value)))
                samples.push_back(format.is_float() || missing ? shown : std::round(shown));
        }
    std::ranges::sort(samples);
    return samples;
}

Image white_balance(const Image& image, const Settings& settings, const PixelRules& rules) {
    if (image.format().colours() == 1)
        return image;
    std::vector<double> neutral = settings.neutral;
    for (int c = 0; c < 3 && settings.neutral.empty(); ++c) {
        const std::vector<double> samples = shown_samples(image, c, rules.missing);
        const auto count = static_cast<double>(samples.size());
        neutral.push_back(samples.empty() ? 0
                          : settings.method == Settings::Method::highlights
                              ? samples[static_cast<std::size_t>((count - 1) * white_rank)]
                              : std::reduce(samples.begin(), samples.end()) / count);
    }
    const double luma = (299 * neutral[0] + 587 * neutral[1] + 114 * neutral[2]) / 1000;
    return reference::map_colours(image, [&](int x, int y, int c) {
        const double share = luma > 0 ? neutral[c] / luma : 1;
        return image.value(x, y, c) / std::min(std::max(share, 1 / largest_gain), largest_gain);
    });
}

} // namespace

Filter white_balance_filter() {
    return {
        .name = "white-balance",
        .summary = "Take out a colour cast",
        .details = "It multiplies red, green and blue, each by 1/4 to 4, so that a colour which "
                   "should be neutral "
                   "becomes the grey of its luma. Colours that alpha hides do not count.",
        .example = "highlights",
        .missing = MissingRule::by_pixel,
        .takes_statistics = true,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::neutral,
                      {.name = "neutral",
                       .type = Parameter::Type::colour,
                       .help = "that colour, as the picture has it on a white or grey thing"}},
                     {&Settings::method,
                      Parameter::choice(
                          "method", {"mean", "highlights"},
                          "in its place: each colour's mean, or its 99th percentile")}},
                .prepare = prepare,
                .plan = plan,
                .reference = white_balance,
            },
        .tolerance = 1,
        .trials = {{""}, {"highlights"}, {"230,200,150"}},
    };
}

} // namespace clfilter
