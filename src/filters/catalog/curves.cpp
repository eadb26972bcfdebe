#include "base/error.hpp"
#include "filters/filter.hpp"
#include "filters/passes/lines.hpp"
#include "filters/passes/tone.hpp"
#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

enum class Channel { all, red, green, blue };

struct Settings {
    std::vector<double> points;
    Channel channel;
    std::vector<double> x;
    std::vector<double> y;
};

/// 64 to a level, so that whole levels are among them.
constexpr int float_points = 64 * 255 + 1;

void prepare(Settings& settings) {
    std::vector<double> points = settings.points;
    if (points.empty() || points.size() % 2 != 0)
        throw Error(Fault::usage,
                    "it needs pairs of an old and a new level, as in curves:64,50,192,205");
    if (points.front() > 0)
        points.insert(points.begin(), {0, 0});
    if (points[points.size() - 2] < 255)
        points.insert(points.end(), {255, 255});
    for (std::size_t i = 0; i < points.size(); i += 2) {
        if (i > 0 && points[i] < points[i - 2] + 1)
            throw Error(Fault::usage,
                        "the old levels must rise by at least 1, and {:g} follows {:g}", points[i],
                        points[i - 2]);
        settings.x.push_back(points[i]);
        settings.y.push_back(points[i + 1]);
    }
}

/// The curve's slope at each point, by Fritsch and Butland's rule.
std::vector<double> slopes_of(const Settings& settings) {
    const auto& [points, channel, x, y] = settings;
    const std::size_t last = x.size() - 1;
    std::vector<double> widths(last);
    std::vector<double> secants(last);
    for (std::size_t i = 0; i < last; ++i)
        secants[i] = (y[i + 1] - y[i]) / (widths[i] = x[i + 1] - x[i]);
    std::vector<double> slopes(last + 1, secants[0]);
    for (std::size_t i = 1; i < last; ++i) {
        const double before = 2 * widths[i] + widths[i - 1];
        const double after = widths[i] + 2 * widths[i - 1];
        slopes[i] = secants[i - 1] * secants[i] > 0
                        ? (before + after) / (before / secants[i - 1] + after / secants[i])
                        : 0;
    }
    const auto at_end = [&](std::size_t own, std::size_t other) {
        const double slope = secants[own] + (secants[own] - secants[other]) * widths[own] /
                                                (widths[own] + widths[other]);
        return std::clamp(slope, std::min(3 * secants[own], 0.0), std::max(3 * secants[own], 0.0));
    };
    if (last > 1) {
        slopes.front() = at_end(0, 1);
        slopes.back() = at_end(last - 1, last - 2);
    }
    return slopes;
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const std::vector<double> slopes = slopes_of(settings);
    const auto curve = [&](int colour, double level) {
        if (settings.channel != Channel::all && colour != static_cast<int>(settings.channel) - 1)
            return level;
        const std::vector<double>& x = settings.x;
        const std::size_t i = std::upper_bound(x.begin() + 1, x.end() - 1, level) - x.begin() - 1;
        const double width = x[i + 1] - x[i];
        const double secant = (settings.y[i + 1] - settings.y[i]) / width;
        const double t = (level - x[i]) / width;
        return settings.y[i] + width * t *
                                   (slopes[i] + t * (3 * secant - 2 * slopes[i] - slopes[i + 1] +
                                                     t * (slopes[i] + slopes[i + 1] - 2 * secant)));
    };
    const int colours = settings.channel == Channel::all ? in.format.colours() : 3;
    if (in.format.is_float()) {
        constexpr float last = float_points - 1;
        std::vector<float> table(std::size_t{3} * float_points);
        for (int i = 0; i < std::ssize(table); ++i)
            table[i] = static_cast<float>(curve(i % 3, (i - i % 3) / 3.0 * 255 / last) / 255);
        return add_interpolation(graph, in, colours, Table::of(table), float_points,
                                 {last, last, last, 0, 0, 0}, true);
    }
    std::vector<Curve> curves(settings.channel == Channel::all ? 1 : 3);
    const double unit = in.format.level();
    for (int c = 0; c < std::ssize(curves); ++c)
        curves[c] = [&, c](int value) { return unit * curve(c, value / unit); };
    return add_curves(graph,
                      colours > in.format.colours()
                          ? add_colour_matrix(graph, in, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0})
                          : in,
                      curves);
}

/// As SciPy's manual states it.
double reference_slope(const std::vector<double>& x, const std::vector<double>& y, int k) {
    const int last = static_cast<int>(x.size()) - 1;
    const auto h = [&](int i) { return x[i + 1] - x[i]; };
    const auto d = [&](int i) { return (y[i + 1] - y[i]) / h(i); };
    if (last == 1)
        return d(0);
    if (k > 0 && k < last)
        return d(k - 1) * d(k) <= 0
                   ? 0
                   : 3 * (h(k - 1) + h(k)) * d(k - 1) * d(k) /
                         ((2 * h(k) + h(k - 1)) * d(k) + (h(k) + 2 * h(k - 1)) * d(k - 1));
    const int near = k == 0 ? 0 : last - 1;
    const int far = k == 0 ? 1 : last - 2;
    const double slope = ((2 * h(near) + h(far)) * d(near) - h(near) * d(far)) / (h(near) + h(far));
    return slope * d(near) <= 0 ? 0 : std::abs(slope) > 3 * std::abs(d(near)) ? 3 * d(near) : slope;
}

Image curves(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    const std::vector<double>& x = settings.x;
    const std::vector<double>& y = settings.y;
    const bool is_for_all = settings.channel == Channel::all;
    const double unit = image.format().unit();
    return reference::map_colours(
        image, is_for_all ? image.format().colours() : 3, [&](int u, int v, int c) {
            const double value = reference::colour(image, u, v, c);
            const double level = std::clamp(value / unit, 0.0, 255.0);
            if (!is_for_all && c + 1 != static_cast<int>(settings.channel))
                return value;
            int k = 0;
            while (level > x[k + 1])
                ++k;
            // As a Bezier curve, whose inner points lie on the tangents.
            const double third = (x[k + 1] - x[k]) / 3;
            std::array heights{y[k], y[k] + third * reference_slope(x, y, k),
                               y[k + 1] - third * reference_slope(x, y, k + 1), y[k + 1]};
            for (int left = 3; left > 0; --left)
                for (int i = 0; i < left; ++i)
                    heights[i] += (heights[i + 1] - heights[i]) * (level - x[k]) / (3 * third);
            return heights[0] * unit +
                   (image.format().is_float() ? value - std::clamp(value, 0.0, 1.0) : 0);
        });
}

} // namespace

Filter curves_filter() {
    return {
        .name = "curves",
        .summary = "Change the tones by a smooth curve through your own points",
        .details =
            "It is SciPy's PchipInterpolator, which never overshoots. Black and white stay "
            "unless a point "
            "for 0 or 255 moves them. A float beyond black or white moves as far as that does.",
        .example = "64,40,192,215",
        .missing = MissingRule::by_sample,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::points,
                                Parameter::list(
                                    "points", 0, 255,
                                    "pairs of an old level and a new one, from dark to light")},
                               {&Settings::channel,
                                Parameter::choice("channel", {"all", "red", "green", "blue"},
                                                  "with one of them, grey becomes colour")}},
                .prepare = prepare,
                .plan = plan,
                .reference = curves,
                .links =
                    [](const Settings& settings) {
                        return Links{.picks_colours = settings.channel != Channel::all};
                    },
            },
        .tolerance = 1,
        .rescales = true,
        .trials = {{"64,40,192,215"}, {"0,255,255,0"}, {"0,30,50,200,100,20,130,20,240,250:green"}},
    };
}

} // namespace clfilter
