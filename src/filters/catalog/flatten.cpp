#include "filters/filter.hpp"
#include "filters/reference.hpp"

#include <cmath>

namespace clfilter {
namespace {

struct Settings {
    std::vector<double> color;
};

std::array<float, 3> background(const Settings& settings, PixelFormat format) {
    std::array<float, 3> stored{};
    for (int c = 0; c < 3; ++c) {
        const double value = settings.color[c] * format.unit();
        stored[c] = static_cast<float>(format.is_float() ? value : std::round(value));
    }
    return stored;
}

int result_colours(PixelFormat format, const std::array<float, 3>& colour) {
    return colour[0] == colour[1] && colour[1] == colour[2] ? format.colours() : 3;
}

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    if (!in.format.has_alpha())
        return in;
    const auto colour = background(settings, in.format);
    return graph.add_point_pass("tone/flatten", in, result_colours(in.format, colour),
                                {{"red", colour[0]}, {"green", colour[1]}, {"blue", colour[2]}});
}

Image flatten(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    const PixelFormat format = image.format();
    const auto colour = background(settings, format);
    if (!format.has_alpha())
        return image;
    return reference::generate(
        image.extent().with({result_colours(format, colour), format.sample}),
        [&](int x, int y, int c) {
            const double cover = image.value(x, y, format.colours()) / format.white();
            return colour[c] + (reference::colour(image, x, y, c) - colour[c]) * cover;
        });
}

} // namespace

Filter flatten_filter() {
    return {
        .name = "flatten",
        .summary = "Lay the image over a colour, and drop its alpha",
        .details = "Grey with alpha becomes colour if the background is not grey. An image without "
                   "alpha is unchanged.",
        .example = "#3366aa",
        .missing = MissingRule::by_sample,
        .keeps_unit = true,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::color,
                                {"color", Parameter::Type::colour, "white", "the background"}}},
                .plan = plan,
                .reference = flatten,
            },
        .trials = {{""}, {"#20c0ff"}, {"90"}},
    };
}

} // namespace clfilter
