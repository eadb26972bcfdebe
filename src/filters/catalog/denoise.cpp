#include "base/error.hpp"
#include "filters/filter.hpp"
#include "filters/passes/disk.hpp"
#include "filters/reference.hpp"

#include <cmath>
#include <numbers>

namespace clfilter {
namespace {

/// A float past this size, or NaN, stays as it is and weighs nothing in the means of others.
constexpr double largest_ordinary = 1e14;
/// Up to here a row of the bilateral window fits in a GPU's registers.
constexpr int largest_unrolled_radius = 8;
/// Up to here a column of two patches does.
constexpr int largest_shared_patch = 11;

struct Bilateral {
    int radius;
    Level sigma_color;
    double sigma_space;
};

struct NonLocalMeans {
    Level h;
    int patch;
    int search;
};

KernelCall weighted_mean_call(const Graph& graph, const char* name, const Plane& in, int rows) {
    KernelCall call = graph.run_call(name, in, in.format.channels, rows);
    call.define_if(graph.weights_by_alpha(in.format), "WEIGHTED");
    return call;
}

/// The factor k for which 2^(k x) is e^(-x / divisor).
float falloff(double divisor) {
    return static_cast<float>(-std::numbers::log2e / divisor);
}

Plane plan_bilateral(Graph& graph, const Plane& in, const Bilateral& settings) {
    const int radius = settings.radius;
    const double space = settings.sigma_space;
    const double colour = settings.sigma_color.stored(in.format);
    KernelCall call = weighted_mean_call(graph, "blur/bilateral", in, 1);
    call.effort += 5 * radius * radius;
    if (graph.shape() == Shape::gpu && radius <= largest_unrolled_radius)
        call.define("RADIUS", radius);
    return graph.add({.call = call,
                      .inputs = {{"in", in, graph.halo(radius)}},
                      .constants = {{"half_widths", Table::of(disk_half_widths(radius))},
                                    {"radius", radius},
                                    {"space", falloff(2 * space * space)},
                                    {"colour", falloff(2 * colour * colour)}},
                      .output = in});
}

Plane plan_nlmeans(Graph& graph, const Plane& in, const NonLocalMeans& settings) {
    const int patch = settings.patch;
    const double h = settings.h.stored(in.format);
    const bool by_columns =
        graph.shape() == Shape::gpu && patch <= largest_shared_patch && !in.format.is_float();
    KernelCall call = weighted_mean_call(graph, by_columns ? "blur/nlmeans_gpu" : "blur/nlmeans",
                                         in, by_columns ? 8 : graph.tuned(8, 4));
    call.effort = 2 * patch * settings.search * settings.search;
    std::vector<Constant> constants{
        {"search", settings.search / 2},
        {"falloff", falloff(h * h * patch * patch * in.format.channels)}};
    if (by_columns) {
        const int share = call.tile.group[0] - (patch - 1);
        call.define("PATCH", patch / 2);
        call.define("GROUP", call.tile.group[0]);
        call.give_each_group(share);
        constants.push_back({"share", share});
    } else {
        constants.push_back({"patch", patch / 2});
    }
    return graph.add({.call = call,
                      .inputs = {{"in", in, graph.halo(patch / 2 + settings.search / 2)}},
                      .constants = constants,
                      .output = in});
}

reference::Field field_of(const Image& image, const PixelRules& rules) {
    const reference::Field given(image, rules);
    return given.map([&](int x, int y, int c) {
        return std::abs(given.at(x, y, c)) < largest_ordinary ? given.at(x, y, c) : 1e30;
    });
}

/// Each pixel as the mean of those within `radius`, under `weight(x, y, dx, dy)`.
Image weighted_mean(const Image& image, const reference::Field& field, int radius,
                    const std::function<double(int, int, int, int)>& weight) {
    std::vector<double> weights;
    const auto mean = [&](int x, int y, int c) {
        if (c == 0)
            weights.clear();
        double sum = 0;
        double total = 0;
        std::size_t k = 0;
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx, ++k) {
                if (c == 0) // A pixel's channels come in turn, and share their weights.
                    weights.push_back(weight(x, y, dx, dy));
                sum += weights[k] * field.at(x + dx, y + dy, c);
                total += weights[k];
            }
        }
        return sum / total;
    };
    const Image means = field.map(mean).image(reference::least_alpha(image.format()));
    return reference::generate(image.extent(), [&](int x, int y, int c) {
        return (std::abs(image.value(x, y, c)) < largest_ordinary ? means : image).value(x, y, c);
    });
}

Image bilateral(const Image& image, const Bilateral& settings, const PixelRules& rules) {
    const reference::Field field = field_of(image, rules);
    const int radius = settings.radius;
    const double space = settings.sigma_space;
    const double colour = settings.sigma_color.levels(image.format());
    return weighted_mean(image, field, radius, [&](int x, int y, int dx, int dy) {
        double levels = 0;
        for (int c = 0; c < image.format().channels; ++c)
            levels +=
                std::abs(field.at(x + dx, y + dy, c) - field.at(x, y, c)) / image.format().unit();
        const double distance = std::sqrt(dx * dx + dy * dy);
        return distance > radius ? 0
                                 : std::exp(-0.5 * (std::pow(distance / space, 2) +
                                                    std::pow(levels / colour, 2)));
    });
}

Image nlmeans(const Image& image, const NonLocalMeans& settings, const PixelRules& rules) {
    const reference::Field field = field_of(image, rules);
    const int reach = settings.patch / 2;
    const double h = settings.h.stored(image.format());
    return weighted_mean(image, field, settings.search / 2, [&](int x, int y, int dx, int dy) {
        double squares = 0;
        int count = 0;
        for (int v = y - reach; v <= y + reach; ++v)
            for (int u = x - reach; u <= x + reach; ++u)
                for (int c = 0; c < image.format().channels; ++c, ++count)
                    squares += std::pow(field.at(u + dx, v + dy, c) - field.at(u, v, c), 2);
        return std::exp(-squares / count / (h * h));
    });
}

void require_odd_sides(NonLocalMeans& settings) {
    for (const auto& [name, side] :
         {std::pair{"patch", settings.patch}, {"search", settings.search}})
        if (side % 2 == 0)
            throw Error(Fault::usage, "{} must be odd, such as {}", name, side + 1);
}

} // namespace

Filter bilateral_filter() {
    return {
        .name = "bilateral",
        .summary = "Smooth without blurring edges",
        .details = "As OpenCV's bilateralFilter with d = 2 x radius + 1: the window is round, and "
                   "the colour distance is summed over the channels.",
        .example = "6:80:6",
        .missing = MissingRule::marked,
        .compares_levels = true,
        .keeps_unit = true,
        .is_local = true,
        .definition =
            Definition<Bilateral>{
                .parameters =
                    {{&Bilateral::radius,
                      Parameter::integer("radius", 1, 50, "4", "of the window")},
                     {&Bilateral::sigma_color,
                      Parameter::level("sigma-color", 0.1, 10000, "50",
                                       "how unlike a neighbour may be and still count, in levels")},
                     {&Bilateral::sigma_space,
                      Parameter::real("sigma-space", 0.1, 10000, "3",
                                      "how far a neighbour may be and still count, in pixels")}},
                .plan = plan_bilateral,
                .reference = bilateral,
            },
        .tolerance = 1,
        .float_error = 1e-4,
        .trials = {{"1:10:1"}, {"", 5000}, {"2:300:75", 10000}, {"7:25:4", 1000}, {"9:25:4", 800}},
    };
}

Filter nlmeans_filter() {
    return {
        .name = "nlmeans",
        .summary = "Remove noise with non-local means",
        .details = "Each pixel of the search window weighs exp(-d / h^2), where d is the mean "
                   "squared difference between its patch and the centre's, over all channels. The "
                   "settings are those of OpenCV's fastNlMeansDenoising.",
        .example = "15",
        .missing = MissingRule::marked,
        .compares_levels = true,
        .keeps_unit = true,
        .is_local = true,
        .definition =
            Definition<NonLocalMeans>{
                .parameters =
                    {{&NonLocalMeans::h,
                      Parameter::level("h", 0.1, 1000, "10", "the strength, in levels")},
                     {&NonLocalMeans::patch,
                      Parameter::integer("patch", 1, 21, "7",
                                         "the side of the patches that are compared; odd")},
                     {&NonLocalMeans::search,
                      Parameter::integer("search", 1, 51, "21",
                                         "the side of the window that is searched; odd")}},
                .prepare = require_odd_sides,
                .plan = plan_nlmeans,
                .reference = nlmeans,
            },
        .tolerance = 1,
        .float_error = 1e-4,
        .trials = {{"60:3:3", 10000}, {"8:1:5", 5000}, {"30:5:7", 700}, {"", 16}, {"40:13:3", 300}},
    };
}

} // namespace clfilter
