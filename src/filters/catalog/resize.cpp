#include "base/controls.hpp"
#include "base/error.hpp"
#include "filters/canvas_reference.hpp"
#include "filters/filter.hpp"
#include "filters/gravity.hpp"
#include "filters/passes/missing.hpp"
#include "filters/passes/remap.hpp"
#include "filters/passes/resample.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace clfilter {
namespace {

enum class Method { lanczos, bicubic, bilinear, area, nearest };

struct Settings {
    std::optional<int> width;
    std::optional<int> height;
    std::optional<double> scale;
    std::vector<double> fit;
    Method method;
    bool enlarge;
    std::vector<double> cover;
    Gravity gravity;
    std::optional<int> short_side;
};

void prepare(Settings& settings) {
    const std::array ways{settings.width || settings.height, settings.scale.has_value(),
                          !settings.fit.empty(), !settings.cover.empty(),
                          settings.short_side.has_value()};
    if (std::ranges::count(ways, true) != 1)
        throw Error(Fault::usage, "give the size in one way: width and height or either alone, "
                                  "50%, short=256, fit=800x600 or cover=256x256");
}

/// A side of `size`, once the shorter one is `side`. As torchvision has it, so that a data set
/// keeps its pixels, it is rounded down.
int side_for_short(int side, std::int64_t size, const Extent& given) {
    return static_cast<int>(std::min<std::int64_t>(
        size * side / std::min(given.width, given.height), std::numeric_limits<int>::max()));
}

Extent target(Settings settings, const Extent& given) {
    if (settings.short_side) {
        settings.width = side_for_short(*settings.short_side, given.width, given);
        settings.height = side_for_short(*settings.short_side, given.height, given);
    }
    const std::vector<double>& fit = settings.fit;
    const std::vector<double>& cover = settings.cover;
    const double scale = settings.scale ? *settings.scale
                         : !cover.empty()
                             ? std::max(cover[0] / given.width, cover[1] / given.height)
                         : !fit.empty()   ? std::min(fit[0] / given.width, fit[1] / given.height)
                         : settings.width ? 1.0 * *settings.width / given.width
                                          : 1.0 * *settings.height / given.height;
    const auto side = [&](const char* name, std::optional<int> stated, int size) {
        const double asked = stated ? *stated : std::max(std::round(size * scale), 1.0);
        const double wanted = settings.enlarge ? asked : std::min<double>(asked, size);
        if (wanted > longest_side)
            throw Error(Fault::file, "resize: a {} of {} is past the limit of {} pixels a side",
                        name, wanted, longest_side);
        return static_cast<int>(wanted);
    };
    return {side("width", settings.width, given.width),
            side("height", settings.height, given.height), given.format};
}

/// What is left of a picture that was resized to cover a box.
Box covered(const Settings& settings, const Extent& resized) {
    if (settings.cover.empty())
        return {0, 0, resized.width, resized.height};
    // One that may not grow still gets the box's shape.
    const double part =
        std::min({resized.width / settings.cover[0], resized.height / settings.cover[1], 1.0});
    const auto side = [&](double size) {
        return std::max(static_cast<int>(std::lround(size * part)), 1);
    };
    return box_within({side(settings.cover[0]), side(settings.cover[1])}, resized,
                      settings.gravity);
}

/// Pillow adds the step up as it goes, and that decides the ties.
std::vector<int> nearest_sources(int from, int to) {
    const double step = static_cast<double>(from) / to;
    std::vector<int> sources(to);
    double place = step / 2;
    for (int& source : sources) {
        source = std::min(static_cast<int>(place), from - 1);
        place += step;
    }
    return sources;
}

Window window_of(Method method) {
    if (method == Method::area)
        return {"area", 0.5, [](double d) { return d > -0.5 && d <= 0.5 ? 1.0 : 0.0; }};
    if (method == Method::bilinear)
        return {"bilinear", 1, [](double d) { return std::max(1 - std::abs(d), 0.0); }};
    if (method == Method::bicubic)
        return {"bicubic", 2, [](double d) {
                    d = std::abs(d);
                    return d < 1   ? (1.5 * d - 2.5) * d * d + 1
                           : d < 2 ? ((-0.5 * d + 2.5) * d - 4) * d + 2
                                   : 0;
                }};
    return {"lanczos", 3, [](double d) {
                const double angle = std::numbers::pi * d;
                return d == 0 ? 1
                       : std::abs(d) < 3
                           ? 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle)
                           : 0;
            }};
}

/// A result is missing if no valid sample lies under it, whatever the method.
Plane add_valid_resample(Graph& graph, const Plane& in, const Extent& result, Method method) {
    const auto resample = [&](Method own, Graph&, const Plane& part) {
        return add_resample(graph, part, result.width, result.height, window_of(own));
    };
    if (!in.missing)
        return resample(method, graph, in);
    ValidMean mean;
    mean.filter = std::bind_front(resample, Method::area);
    mean.other = add_valid_mean(graph, in, mean);
    if (method == Method::area)
        return *mean.other;
    mean.filter = std::bind_front(resample, method);
    mean.has_negative_weights = method != Method::bilinear;
    return add_valid_mean(graph, in, mean);
}

Plane add_resize(Graph& graph, const Plane& in, const Settings& settings) {
    const Extent whole = in.shrinking.factor > 1 ? in.shrinking.whole : in;
    const Extent result = target(settings, whole);
    if (result == whole)
        return in;
    const Plane resized = settings.method == Method::nearest || in.codes
                              ? add_remap(graph, in, nearest_sources(in.width, result.width),
                                          nearest_sources(in.height, result.height))
                              : add_valid_resample(graph, in, result, settings.method);
    return resized.placed({.across = {1.0 * whole.width / result.width, 0},
                           .down = {0, 1.0 * whole.height / result.height}});
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const Plane resized = add_resize(graph, in, settings);
    return add_crop(graph, resized, covered(settings, resized));
}

/// The weight of a sample `d` output pixels, or input pixels if those are larger, from the centre.
double reference_weight(Method method, double d) {
    const double t = std::abs(d);
    const auto sinc = [](double x) {
        return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
    };
    constexpr double a = -0.5;
    if (method == Method::area)
        return d > -0.5 && d <= 0.5 ? 1 : 0;
    if (method == Method::bilinear)
        return t < 1 ? 1 - t : 0;
    if (method == Method::bicubic)
        return t <= 1  ? (a + 2) * t * t * t - (a + 3) * t * t + 1
               : t < 2 ? a * (t - 1) * (t - 2) * (t - 2)
                       : 0;
    return t < 3 ? sinc(t) * sinc(t / 3) : 0;
}

/// For each output coordinate, the input coordinates that count and their weights.
std::vector<std::vector<std::pair<int, double>>> reference_taps(Method method, int from, int to) {
    const double scale = static_cast<double>(from) / to;
    const double width = std::max(scale, 1.0);
    // Only `area` has weight at the very end of its support, where rounding decides what is in it.
    const double reach = method == Method::area ? width / 2 : 3 * width + 1;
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

Image resize_whole(const Image& image, const Settings& settings, const PixelRules& rules) {
    const Extent result = target(settings, image.extent());
    const Method method = rules.are_labels ? Method::nearest : settings.method;
    if (result == image.extent())
        return image;
    if (method == Method::nearest) {
        const std::vector<int> columns = nearest_sources(image.width(), result.width);
        const std::vector<int> rows = nearest_sources(image.height(), result.height);
        return reference::generate(
            result, [&](int x, int y, int c) { return image.value(columns[x], rows[y], c); });
    }
    if (rules.missing) {
        const auto by = [&](Method own) {
            Settings plain = settings;
            plain.method = own;
            return [plain, &rules](const Image& part) {
                return resize_whole(part, plain, {rules.border, rules.alpha});
            };
        };
        const Image means = reference::valid_mean(image, by(Method::area), nullptr);
        const bool rings = method == Method::lanczos || method == Method::bicubic;
        return reference::valid_mean(image, by(method), &means, rings ? 0.5 : 0);
    }
    const auto across = reference_taps(method, image.width(), result.width);
    const auto down = reference_taps(method, image.height(), result.height);
    const reference::Field given(image, rules);
    const reference::Field narrowed =
        given.map(result.width, image.height(), [&](int x, int y, int c) {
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
    return narrowed.map(result.width, result.height, sum_down)
        .image(reference::least_alpha(image.format()));
}

Image resize(const Image& image, const Settings& settings, const PixelRules& rules) {
    const Image resized = resize_whole(image, settings, rules);
    return reference::Canvas(resized).cropped(covered(settings, resized.extent()));
}

void prepare_thumbnail(Settings& settings) {
    if (settings.fit.empty() == settings.cover.empty())
        throw Error(Fault::usage,
                    "give one size, as in thumbnail:256x256 or thumbnail:cover=256x256");
    settings.method = Method::lanczos;
    settings.enlarge = false;
}

/// A decoder's means of squares blur and alias. The more of the reduction is left to the Lanczos
/// window, the less of that shows, and larger squares need more to be left.
int most_shrinking(const Extent& whole, const Settings& settings) {
    const Extent result = target(settings, whole);
    const double reduction =
        std::min(1.0 * whole.width / result.width, 1.0 * whole.height / result.height);
    return std::max(static_cast<int>(reduction / 1.9), reduction >= 2.4 ? 2 : 1);
}

Links links(const Settings& settings) {
    return {.computes = settings.method != Method::nearest};
}

Parameter scale_parameter() {
    Parameter scale =
        Parameter::real("scale", 0.000001, 1000, "", "in place of the sides: a factor for both");
    scale.takes_percent = true;
    return scale;
}

} // namespace

Filter thumbnail_filter() {
    return {
        .name = "thumbnail",
        .summary = "Fit inside a box or fill it, quickly, and never enlarge",
        .details = "As resize with enlarge=no. But where it is the first filter, a JPEG's decoder "
                   "first shrinks the picture by 2, 4 or 8. Photographs then look the same as with "
                   "resize (a PSNR of over 38 dB); fine print and noise can differ more.",
        .example = "160x160",
        .missing = MissingRule::marked,
        .labels = LabelRule::moves,
        .keeps_unit = true,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::fit, Parameter::size("fit", "the box to fit inside")},
                     {&Settings::cover,
                      Parameter::size("cover",
                                      "in place of fit: the box to fill whole. A smaller picture "
                                      "is cropped to the box's proportions, and not enlarged")},
                     {&Settings::gravity, gravity_parameter("for cover: the part that is kept")}},
                .prepare = prepare_thumbnail,
                .plan = plan,
                .reference = resize,
                .most_shrinking = most_shrinking,
                .links = links,
            },
        .tolerance = 1,
        .trials = {{"30x20"}, {"cover=9x9:north"}},
    };
}

Filter resize_filter() {
    return {
        .name = "resize",
        .summary = "Change the size",
        .details = "Antialiased, as Pillow's Image.resize: along rows first, where integers are "
                   "clipped, and then "
                   "along columns. Weights are renormalized at the edges, so " +
                   name_of(Control::border) +
                   " has no "
                   "effect. One side alone keeps the aspect.",
        .example = "50%",
        .missing = MissingRule::marked,
        .labels = LabelRule::moves,
        .keeps_unit = true,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::width,
                      Parameter::integer("width", 1, longest_side, "", "in pixels")},
                     {&Settings::height,
                      Parameter::integer("height", 1, longest_side, "", "in pixels")},
                     {&Settings::scale, scale_parameter()},
                     {&Settings::fit,
                      Parameter::size(
                          "fit",
                          "in place of the sides: the box to fill as far as the aspect allows")},
                     {&Settings::method,
                      Parameter::choice("method",
                                        {"lanczos", "bicubic", "bilinear", "area", "nearest"},
                                        "area is Pillow's BOX")},
                     {&Settings::enlarge,
                      Parameter::choice("enlarge", {"yes", "no"}, "with no, neither side grows")},
                     {&Settings::cover,
                      Parameter::size("cover", "in place of the sides: the box to fill whole; what "
                                               "hangs over is cut off")},
                     {&Settings::gravity, gravity_parameter("for cover: the part that is kept")},
                     {&Settings::short_side,
                      Parameter::integer("short", 1, longest_side, "",
                                         "in place of the sides: the shorter one; the longer is "
                                         "rounded down, as in torchvision")}},
                .prepare = prepare,
                .plan = plan,
                .reference = resize,
                .links = links,
            },
        .tolerance = 1,
        .trials = {{"scale=0.25"},
                   {"scale=1.7:method=bicubic", 10000},
                   {"37:21:method=bilinear"},
                   {"fit=30x50:method=area"},
                   {"scale=0.3:method=area"},
                   {"3:2:method=area"},
                   {"70:9"},
                   {"1:1"},
                   {"short=5", 3000},
                   {"cover=12x9:gravity=southeast", 3000},
                   {.settings = "45:31:method=nearest", .most_pixels = 40000, .exact = true}},
    };
}

} // namespace clfilter
