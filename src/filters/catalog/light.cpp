#include "filters/passes/light.hpp"
#include "filters/filter.hpp"
#include "filters/reference.hpp"
#include "image/colour/colour_space.hpp"

#include <cmath>

namespace clfilter {
namespace {

struct Settings {
    enum class From { tagged, srgb, linear, display_p3, adobe_rgb, pq, hlg };
    From from;

    [[nodiscard]] ColourTagging tagging(const ColourTagging& own) const {
        switch (from) {
        case From::tagged:
            return own;
        case From::srgb:
            return {};
        case From::linear:
            return linear_tagging(3);
        case From::display_p3:
            return {.chunks = {cicp_chunk(12, 13)}};
        case From::pq:
            return {.chunks = {cicp_chunk(9, 16)}};
        case From::hlg:
            return {.chunks = {cicp_chunk(9, 18)}};
        case From::adobe_rgb:
            break;
        }
        return {.chunks = chunks_for(adobe_rgb.chromaticities, adobe_rgb.power)};
    }
};

/// One pixel at a time through LittleCMS. A test image has no tagging of its own.
double light_at(const Image& image, int x, int y, int channel, const ColourSpace& space) {
    const auto given = [&](int c) {
        return reference::colour(image, x, y, c) / image.format().white();
    };
    if (space.kind() == ColourSpace::Kind::linear)
        return given(channel);
    if (space.kind() == ColourSpace::Kind::srgb)
        return light_from_srgb(given(channel));
    std::array<ColourSpace::Colour, 4> colours{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    std::array<double, 3> beyond{};
    for (int c = 0; c < 3; ++c) {
        const double within = std::isnan(given(c)) ? 0 : std::clamp(given(c), 0.0, 1.0);
        colours[3].at(c) = static_cast<float>(within);
        beyond.at(c) = given(c) - within;
    }
    space.to_light(colours);
    if (image.format().colours() == 1)
        channel = 1;
    double light = colours[3].at(channel);
    for (int c = 0; c < 3; ++c)
        light += beyond.at(c) * colours.at(c).at(channel);
    return light;
}

Image to_srgb(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    const auto space = ColourSpace::of(settings.tagging({}));
    return reference::map_colours(image, [&](int x, int y, int c) {
        double light = light_at(image, x, y, c, *space);
        if (space->is_hdr() && !image.format().is_float()) {
            double brightest = 0;
            for (int k = 0; k < image.format().colours(); ++k)
                brightest = std::max(brightest, light_at(image, x, y, k, *space));
            if (brightest > 0.5)
                light *= (1 - 0.25 / brightest) / brightest;
        }
        return srgb_from_light(light) * image.format().white();
    });
}

Image to_linear(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    const auto space = ColourSpace::of(settings.tagging({}));
    return reference::map_colours(reference::in_type(image, Sample::f32), [&](int x, int y, int c) {
        return light_at(image, x, y, c, *space);
    });
}

template <Plane (*add)(Graph&, const Plane&, const ColourTagging&)>
Definition<Settings> conversion(Image (*reference)(const Image&, const Settings&,
                                                   const PixelRules&)) {
    return {.parameters = {{&Settings::from,
                            Parameter::choice("from",
                                              {"tagged", "srgb", "linear", "display-p3",
                                               "adobe-rgb", "pq", "hlg"},
                                              "what the picture is; tagged goes by its profile or "
                                              "colour chunks, and without any it is sRGB")}},
            .plan =
                [](Graph& graph, const Plane& in, const Settings& settings) {
                    return add(graph, in, settings.tagging(graph.colours_of(in).tagging));
                },
            .reference = reference};
}

} // namespace

Filter srgb_filter() {
    return {
        .name = "srgb",
        .summary = "Convert from the picture's colour profile to sRGB",
        .details = "The result is within 1 level of LittleCMS's, and has no profile. Integers clip "
                   "the colours that sRGB lacks and tone-map HDR, and floats keep both. After "
                   "linear, it goes back "
                   "to the sample type from before. from=srgb only drops the profile.",
        .example = "from=adobe-rgb",
        .missing = MissingRule::by_pixel,
        .is_local = true,
        .definition = conversion<add_srgb>(to_srgb),
        .tolerance = 1,
        .float_error = 1e-4, // Near black, the curve multiplies the matrix's rounding by 13.
        .trials = {{"display-p3", 10000}, {"adobe-rgb", 10000}, {"linear"}, {"hlg", 10000}},
    };
}

Filter linear_filter() {
    return {
        .name = "linear",
        .summary = "Convert to floats of linear light, in which blurs and resizing keep brightness",
        .details = "The primaries are sRGB's, and wider colours go below 0 and above 1. End the "
                   "chain with srgb.",
        .missing = MissingRule::by_pixel,
        .is_local = true,
        .definition = conversion<add_linear>(to_linear),
        .trials = {{""}, {"display-p3", 10000}},
    };
}

} // namespace clfilter
