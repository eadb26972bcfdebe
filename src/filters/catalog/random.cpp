#include "base/error.hpp"
#include "base/hash.hpp"
#include "filters/canvas_reference.hpp"
#include "filters/filter.hpp"
#include "filters/resizing.hpp"

#include <cmath>

namespace clfilter {
namespace {

struct Crop {
    std::vector<double> size;
    std::vector<double> area;
    Like like;

    [[nodiscard]] Extent result(PixelFormat format) const {
        return {static_cast<int>(size[0]), static_cast<int>(size[1]), format};
    }
    [[nodiscard]] Resizing resizing(PixelFormat format) const {
        return {result(format), ResizeMethod::bilinear, like};
    }
};

struct Flip {
    enum class Direction { horizontal, vertical };
    Direction direction;
    double chance;
};

/// Each `purpose` has numbers of its own, whatever else the chain draws.
Random numbers_for(const std::string& purpose, const PixelRules& rules) {
    return Random(hash64(fmt::format("{} {}", purpose, rules.draw)));
}

void prepare_crop(Crop& settings) {
    const std::vector<double>& area = settings.area;
    if (settings.size.empty())
        throw Error(Fault::usage, "give a size, as in random-crop:224x224");
    if (!area.empty() && (area.size() != 2 || area[0] > area[1]))
        throw Error(Fault::usage, "area must be the least and the most, as in area=0.08,1");
}

Box placed_at_random(int width, int height, const Extent& given, Random& random) {
    const int x = random.between(0, given.width - width);
    return {x, random.between(0, given.height - height), width, height};
}

Box box_of_some_area(const std::vector<double>& area, const Extent& given, Random random) {
    constexpr int attempts = 10;
    constexpr double widest = 4.0 / 3;
    const auto whole = [](double side) { return std::max(static_cast<int>(std::lround(side)), 1); };
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const double pixels =
            static_cast<double>(given.pixels()) * std::lerp(area[0], area[1], random.fraction());
        const double aspect = std::pow(widest, 2 * random.fraction() - 1);
        const int width = whole(std::sqrt(pixels * aspect));
        const int height = whole(std::sqrt(pixels / aspect));
        if (width <= given.width && height <= given.height)
            return placed_at_random(width, height, given, random);
    }
    const int width = std::min(given.width, whole(given.height * widest));
    const int height = std::min(given.height, whole(given.width * widest));
    return {(given.width - width) / 2, (given.height - height) / 2, width, height};
}

Box drawn_box(const Crop& settings, const Extent& given, const PixelRules& rules) {
    if (!settings.area.empty())
        return box_of_some_area(settings.area, given, numbers_for("area", rules));
    const Extent box = settings.result(given.format);
    if (box.width > given.width || box.height > given.height)
        throw Error(Fault::file, "random-crop: {}x{} does not fit in an image of {}x{}", box.width,
                    box.height, given.width, given.height)
            .with_hint("resize or pad it first");
    Random random = numbers_for(fmt::format("crop {}x{}", box.width, box.height), rules);
    return placed_at_random(box.width, box.height, given, random);
}

Plane plan_crop(Graph& graph, const Plane& in, const Crop& settings) {
    Plane part = add_crop(graph, in, drawn_box(settings, in, graph.rules()));
    part.missing = in.missing;
    part.codes = in.codes;
    return add_resize(graph, part, settings.resizing(in.format));
}

Image crop(const Image& image, const Crop& settings, const PixelRules& rules) {
    return reference::resized(
        reference::Canvas(image).cropped(drawn_box(settings, image.extent(), rules)),
        settings.resizing(image.format()), rules);
}

bool is_flipped(const Flip& settings, const PixelRules& rules) {
    const bool is_across = settings.direction == Flip::Direction::horizontal;
    return numbers_for(is_across ? "flip across" : "flip down", rules).fraction() < settings.chance;
}

Plane plan_flip(Graph& graph, const Plane& in, const Flip& settings) {
    const int orientation = settings.direction == Flip::Direction::horizontal ? 2 : 4;
    return add_upright(graph, in, is_flipped(settings, graph.rules()) ? orientation : 1);
}

Image flip(const Image& image, const Flip& settings, const PixelRules& rules) {
    if (!is_flipped(settings, rules))
        return image;
    return reference::generate(image.extent(), [&](int x, int y, int c) {
        return settings.direction == Flip::Direction::horizontal
                   ? image.value(image.width() - 1 - x, y, c)
                   : image.value(x, image.height() - 1 - y, c);
    });
}

constexpr const char* about_the_draw =
    "The draw follows from the seed and the file's relative path without its extension, or an "
    "array's index, so a photo and its mask agree. The pages of a stack share one draw.";

} // namespace

Filter random_crop_filter() {
    return {
        .name = "random-crop",
        .summary = "Keep a rectangle at a random place, for training",
        .details = about_the_draw,
        .example = "160x120:area=0.08,1",
        .missing = MissingRule::marked,
        .labels = LabelRule::moves,
        .keeps_unit = true,
        .definition =
            Definition<Crop>{
                .parameters =
                    {{&Crop::size, Parameter::size("size", "the result's")},
                     {&Crop::area,
                      Parameter::list(
                          "area", 0, 1,
                          "LEAST,MOST of the picture's area: a rectangle from 3:4 to 4:3 is "
                          "drawn and resized bilinearly, as in RandomResizedCrop")},
                     {&Crop::like, like_parameter("for area: as that of resize")}},
                .prepare = prepare_crop,
                .plan = plan_crop,
                .reference = crop,
                .links =
                    [](const Crop& settings) {
                        return Links{.computes = !settings.area.empty(),
                                     .reads_like_pillow = settings.like == Like::torchvision,
                                     .draws = true};
                    },
            },
        .tolerance = 1,
        .trials = {{.settings = "5x3", .exact = true},
                   {"20x14:area=0.08,1"},
                   {.settings = "9x9:area=0.5,1:like=torchvision",
                    .exact = true,
                    .only_8_bits = true}},
    };
}

Filter random_flip_filter() {
    return {
        .name = "random-flip",
        .summary = "Mirror some of the images, for training",
        .details = about_the_draw,
        .example = "chance=1",
        .missing = MissingRule::moves,
        .labels = LabelRule::moves,
        .keeps_unit = true,
        .definition =
            Definition<Flip>{
                .parameters = {{&Flip::direction,
                                Parameter::choice("direction", {"horizontal", "vertical"},
                                                  "horizontal swaps left and right")},
                               {&Flip::chance,
                                Parameter::real("chance", 0, 1, "0.5",
                                                "the share of images that is mirrored")}},
                .plan = plan_flip,
                .reference = flip,
                .links = [](const Flip&) { return Links{.draws = true}; },
            },
        .float_error = 0,
        .trials = {{""}, {"vertical:0.8"}},
    };
}

} // namespace clfilter
