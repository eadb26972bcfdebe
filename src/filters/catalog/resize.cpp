#include "base/controls.hpp"
#include "base/error.hpp"
#include "base/numbers.hpp"
#include "filters/canvas_reference.hpp"
#include "filters/filter.hpp"
#include "filters/gravity.hpp"
#include "filters/passes/remap.hpp"
#include "filters/resizing.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

struct Settings {
    std::optional<int> width;
    std::optional<int> height;
    std::optional<double> scale;
    std::vector<double> fit;
    std::optional<ResizeMethod> method;
    bool enlarge;
    std::vector<double> cover;
    Gravity gravity;
    std::optional<int> short_side;
    Like like;
};

/// Wx and xH
std::string respell(std::string_view value) {
    const std::string lower = lower_case(trim(value));
    if (lower.ends_with('x') && parse_integer(lower.substr(0, lower.size() - 1)))
        return "width=" + lower.substr(0, lower.size() - 1);
    return lower.starts_with('x') && parse_integer(lower.substr(1)) ? "height=" + lower.substr(1)
                                                                    : std::string(value);
}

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

Resizing resizing_of(const Settings& settings, const Extent& given) {
    return {target(settings, given),
            settings.method.value_or(settings.like == Like::torchvision ? ResizeMethod::bilinear
                                                                        : ResizeMethod::lanczos),
            settings.like};
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const Plane resized = add_resize(
        graph, in, resizing_of(settings, in.shrinking.factor > 1 ? in.shrinking.whole : in));
    return add_crop(graph, resized, covered(settings, resized));
}

Image resize(const Image& image, const Settings& settings, const PixelRules& rules) {
    const Image resized = reference::resized(image, resizing_of(settings, image.extent()), rules);
    return reference::Canvas(resized).cropped(covered(settings, resized.extent()));
}

void prepare_thumbnail(Settings& settings) {
    if (settings.fit.empty() == settings.cover.empty())
        throw Error(Fault::usage,
                    "give one size, as in thumbnail:256x256 or thumbnail:cover=256x256");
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
    return {.computes = settings.method != ResizeMethod::nearest,
            .reads_like_pillow = settings.like == Like::torchvision};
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
                   "effect. One side alone keeps the aspect; it may be written as 400x or x300.",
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
                                         "rounded down, as in torchvision")},
                     {&Settings::like,
                      like_parameter("torchvision gives the very bytes of its Resize on Pillow's "
                                     "pictures of 8 bits, and makes bilinear the default")}},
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
                   {.settings = "45:31:method=nearest", .most_pixels = 40000, .exact = true},
                   {.settings = "short=9:like=torchvision",
                    .most_pixels = 40000,
                    .exact = true,
                    .only_8_bits = true},
                   {.settings = "41:7:lanczos:like=torchvision",
                    .exact = true,
                    .only_8_bits = true}},
        .respell = respell,
    };
}

} // namespace clfilter
