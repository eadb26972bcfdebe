#include "base/error.hpp"
#include "base/numbers.hpp"
#include "filters/canvas_reference.hpp"
#include "filters/filter.hpp"
#include "filters/gravity.hpp"
#include "filters/passes/remap.hpp"
#include "filters/resizing.hpp"

#include <cmath>

namespace clfilter {
namespace {

struct Crop {
    std::optional<int> x;
    std::optional<int> y;
    std::optional<int> width;
    std::optional<int> height;
    std::vector<double> size;
    std::optional<Gravity> gravity;
    bool exact;
    Like like;
};

struct Flip {
    enum class Direction { horizontal, vertical, both };
    Direction direction;
};

/// WxH+X+Y
std::string respell_crop(std::string_view value) {
    const auto parts = split(value, '+');
    return parts.size() == 3 && parse_size(trim(parts[0]))
               ? fmt::format("size={}:x={}:y={}", parts[0], parts[1], parts[2])
               : std::string(value);
}

void prepare_crop(Crop& settings) {
    if (!settings.size.empty() && (settings.width || settings.height))
        throw Error(Fault::usage, "give either size, or width and height");
    if (settings.gravity && (settings.x || settings.y))
        throw Error(Fault::usage, "give either gravity, or x and y");
    if (settings.like == Like::torchvision &&
        (settings.size.empty() || settings.x || settings.y || !settings.exact ||
         settings.gravity.value_or(Gravity::center) != Gravity::center))
        throw Error(Fault::usage, "like=torchvision is its CenterCrop, which takes only a size");
    if (settings.size.empty())
        return;
    settings.width = static_cast<int>(settings.size[0]);
    settings.height = static_cast<int>(settings.size[1]);
    if (!settings.x && !settings.y)
        settings.gravity = settings.gravity.value_or(Gravity::center);
}

/// Where torchvision's CenterCrop begins. It rounds ties to even, and pads a side that is too
/// short.
int centre_start(int room) {
    return room < 0 ? room / 2 : static_cast<int>(std::nearbyint(room / 2.0));
}

Box crop_box(const Crop& settings, const Extent& extent) {
    if (settings.like == Like::torchvision) {
        const auto [width, height] =
            std::pair(static_cast<int>(settings.size[0]), static_cast<int>(settings.size[1]));
        return {centre_start(extent.width - width), centre_start(extent.height - height), width,
                height};
    }
    Box box{settings.x.value_or(0), settings.y.value_or(0)};
    const auto side = [&](std::optional<int> asked, int room) {
        const int left = std::max(room, 1);
        return settings.exact ? asked.value_or(left) : std::min(asked.value_or(left), left);
    };
    box.width = side(settings.width, extent.width - box.x);
    box.height = side(settings.height, extent.height - box.y);
    if (box.x + box.width > extent.width || box.y + box.height > extent.height)
        throw Error(
            Fault::file, "crop: {}x{}{} does not fit in an image of {}x{}{}", box.width, box.height,
            settings.gravity ? "" : fmt::format(" at ({}, {})", box.x, box.y), extent.width,
            extent.height,
            settings.gravity ? "; resize:cover enlarges it, and exact=no keeps what there is" : "");
    return settings.gravity ? box_within({box.width, box.height}, extent, *settings.gravity) : box;
}

Plane plan_crop(Graph& graph, const Plane& in, const Crop& settings) {
    const Box box = crop_box(settings, in);
    if (box.width <= in.width && box.height <= in.height)
        return add_crop(graph, in, box);
    Background zeros({}, in);
    zeros.pixel = {};
    return add_canvas(graph, in, box, zeros);
}

Image crop(const Image& image, const Crop& settings, const PixelRules& /*rules*/) {
    return reference::Canvas(image).cropped(crop_box(settings, image.extent()), Border::zero);
}

Plane plan_flip(Graph& graph, const Plane& in, const Flip& settings) {
    constexpr std::array orientations{2, 4, 3};
    return add_upright(graph, in, orientations.at(static_cast<int>(settings.direction)));
}

Image flip(const Image& image, const Flip& settings, const PixelRules& /*rules*/) {
    return reference::generate(image.extent(), [&](int x, int y, int c) {
        return image.value(
            settings.direction == Flip::Direction::vertical ? x : image.width() - 1 - x,
            settings.direction == Flip::Direction::horizontal ? y : image.height() - 1 - y, c);
    });
}

} // namespace

Filter crop_filter() {
    return {
        .name = "crop",
        .summary = "Keep a rectangle",
        .details =
            "A rectangle that does not fit in the image is an error. crop:WxH+X+Y works too.",
        .example = "60:20:120:100",
        .missing = MissingRule::moves,
        .labels = LabelRule::moves,
        .keeps_unit = true,
        .definition =
            Definition<Crop>{
                .parameters =
                    {{&Crop::x, Parameter::integer("x", 0, longest_side, "0", "its left edge")},
                     {&Crop::y, Parameter::integer("y", 0, longest_side, "0", "its top edge")},
                     {&Crop::width, Parameter::integer("width", 1, longest_side, "",
                                                       "without it, up to the right edge")},
                     {&Crop::height, Parameter::integer("height", 1, longest_side, "",
                                                        "without it, down to the bottom")},
                     {&Crop::size,
                      Parameter::size(
                          "size",
                          "in place of width and height; without x and y it lies by gravity")},
                     {&Crop::gravity,
                      gravity_parameter("in place of x and y: the part that is kept")},
                     {&Crop::exact,
                      Parameter::choice(
                          "exact", {"yes", "no"},
                          "with no, a rectangle that is too large is cut to the image")},
                     {&Crop::like,
                      like_parameter("torchvision is its CenterCrop: the same offsets, and zeros "
                                     "around a picture that is too small")}},
                .prepare = prepare_crop,
                .plan = plan_crop,
                .reference = crop,
                .links =
                    [](const Crop& settings) {
                        const bool is_theirs = settings.like == Like::torchvision;
                        return Links{.fills = is_theirs, .reads_like_pillow = is_theirs};
                    },
            },
        .float_error = 0,
        .trials = {{"1:1"},
                   {"3:9:5:2"},
                   {"width=1:height=1"},
                   {"size=6x5"},
                   {"size=9x30:southeast:exact=no"},
                   {"size=7x12:like=torchvision"}},
        .respell = respell_crop,
    };
}

Filter flip_filter() {
    return {
        .name = "flip",
        .summary = "Mirror the image",
        .missing = MissingRule::moves,
        .labels = LabelRule::moves,
        .keeps_unit = true,
        .definition =
            Definition<Flip>{
                .parameters = {{&Flip::direction,
                                Parameter::choice("direction", {"horizontal", "vertical", "both"},
                                                  "horizontal swaps left and right")}},
                .plan = plan_flip,
                .reference = flip,
            },
        .float_error = 0,
        .trials = {{"horizontal"}, {"vertical"}, {"both"}},
    };
}

} // namespace clfilter
