#include "filters/passes/light.hpp"

#include "base/error.hpp"
#include "filters/passes/mix.hpp"
#include "image/colour/colour_space.hpp"

#include <fmt/core.h>

namespace clfilter {
namespace {

using Space = std::shared_ptr<const ColourSpace>;
using Colour = ColourSpace::Colour;

/// The light of channel `c` alone at each of `points` even steps. For a picture of one colour it
/// is the luminance of grey, in all three places.
std::vector<Colour> ramp_of(const ColourSpace& space, int colours, int c, int points) {
    std::vector<Colour> ramp(points);
    for (int i = 0; i < points; ++i)
        for (int k = 0; k < 3; ++k)
            ramp[i].at(k) = k == c || colours == 1 ? static_cast<float>(1.0 * i / (points - 1)) : 0;
    space.to_light(ramp);
    if (colours == 1)
        for (Colour& light : ramp)
            light.fill(
                static_cast<float>(0.2126 * light[0] + 0.7152 * light[1] + 0.0722 * light[2]));
    return ramp;
}

/// The matrix and the curves are measured from LittleCMS's transform, so they have whatever it adds
/// to the profile's own, such as a black point.
std::vector<float> matrix_of(const ColourSpace& space, int colours) {
    std::vector<float> matrix(12);
    for (int c = 0; c < colours; ++c) {
        const std::vector<Colour> ends = ramp_of(space, colours, c, 2);
        for (int row = 0; row < 3; ++row) {
            matrix[4 * row + c] = ends[1].at(row) - ends[0].at(row);
            matrix[4 * row + 3] = ends[0].at(row);
        }
    }
    return matrix;
}

Table curves_of(const Space& space, int colours, int points) {
    return {{Scalar::f32, static_cast<std::size_t>(colours) * points},
            fmt::format("{} curves of {} points for {}", colours, points, space->key()),
            [=](std::uint8_t* bytes) {
                auto* to = reinterpret_cast<float*>(bytes);
                for (int c = 0; c < colours; ++c) {
                    const std::vector<Colour> ramp = ramp_of(*space, colours, c, points);
                    const auto part = [&](const Colour& light) {
                        double sum = 0;
                        for (std::size_t k = 0; k < light.size(); ++k)
                            sum += (1.0 * light.at(k) - ramp[0].at(k)) *
                                   (ramp.back().at(k) - ramp[0].at(k));
                        return sum;
                    };
                    const double whole = part(ramp.back());
                    for (const Colour& light : ramp)
                        *to++ = whole > 0 ? static_cast<float>(part(light) / whole) : 0;
                }
            }};
}

enum class LightTarget { light, srgb, tone_mapped_srgb };

/// `space` is null for linear light.
Plane add_light_pass(Graph& graph, const Plane& in, const Space& space, LightTarget target) {
    const int colours = in.format.colours();
    const int points = in.format.sample == Sample::u8 ? 256 : 65536;
    const bool has_curves = space && space->kind() != ColourSpace::Kind::srgb;
    const Table unused = Table::of(std::vector{0.0F});
    KernelCall call =
        graph.run_call("tone/convert_light", in, in.format.channels, graph.light_rows());
    call.defines.emplace_back(has_curves ? "FROM_CURVES" : space ? "FROM_SRGB" : "FROM_LIGHT");
    call.define_if(target != LightTarget::light, "ENCODES");
    call.define_if(target == LightTarget::tone_mapped_srgb, "TONE_MAPS");
    call.effort = 15;
    return graph
        .add(
            {.call = call,
             .inputs = {{"in", in}},
             .constants = {{"curves", has_curves ? curves_of(space, colours, points) : unused},
                           {"points", points},
                           {"matrix", has_curves ? Table::of(matrix_of(*space, colours)) : unused}},
             .output = in})
        .as_shades();
}

/// To light or, with a `target`, on to its samples. Both vary smoothly, so a coarse cube holds
/// them.
Plane add_light_cube(Graph& graph, const Plane& floats, const Space& space,
                     const Space& target = {}) {
    constexpr int size = 65;
    constexpr float last = size - 1;
    const Table cube{
        {Scalar::f32, std::size_t{4} * size * size * size},
        "cube for " + space->key() + (target ? " to " + target->key() : ""),
        [space, target](std::uint8_t* bytes) {
            auto* to = reinterpret_cast<std::array<float, 4>*>(bytes);
            const auto step = [](int i) { return static_cast<float>(i) / last; };
            for (int line = 0; line < size * size; ++line) {
                std::array<Colour, size> colours{};
                for (int red = 0; red < size; ++red)
                    colours.at(red) = {step(red), step(line % size), step(line / size)};
                space->to_light(colours);
                if (target)
                    target->from_light(colours);
                for (const Colour& light : colours)
                    *to++ = {light[0], light[1], light[2], 0};
            }
        }};
    return graph
        .add_point_pass("tone/lut_3d", floats, floats.format.channels,
                        {{"cube", cube},
                         {"size", size},
                         {"axes", Table::of(std::vector<float>{last, last, last, 0, 0, 0})}})
        .as_shades();
}

/// LittleCMS's own shortcut for 8 bits bends sharply at the edge of sRGB. Only a table of every
/// colour follows it there.
Plane add_every_colour(Graph& graph, const Plane& in, const Space& space) {
    constexpr std::size_t count = 1 << 24;
    const Table table{
        {Scalar::u8, 3 * count}, "colours for " + space->key(), [space](std::uint8_t* to) {
            for (std::size_t colour = 0; colour < count; ++colour)
                for (std::size_t c = 0; c < 3; ++c)
                    to[3 * colour + c] = static_cast<std::uint8_t>(colour >> 8 * c);
            space->to_srgb({to, 3 * count});
        }};
    return graph.add({.call = graph.pixel_call("tone/look_up_colours", in),
                      .inputs = {{"in", in}},
                      .constants = {{"table", table}},
                      .output = in});
}

/// What cannot be used counts as sRGB, as it does in viewers.
Space usable_space(Graph& graph, const ColourTagging& tagging) {
    Space space = ColourSpace::of(tagging);
    if (space->kind() != ColourSpace::Kind::unusable)
        return space;
    graph.surroundings().warn(
        "its colour profile is damaged or is not for its pixels, so they are taken as sRGB");
    return ColourSpace::of({});
}

bool needs_cube(const ColourSpace& space, const Plane& in) {
    return space.kind() == ColourSpace::Kind::table && in.format.colours() == 3;
}

Plane add_light(Graph& graph, const Plane& in, const Space& space) {
    const Plane floats = graph.add_conversion(in, Sample::f32);
    if (space->kind() == ColourSpace::Kind::linear)
        return floats.as_shades();
    return needs_cube(*space, in) ? add_light_cube(graph, floats, space)
                                  : add_light_pass(graph, floats, space, LightTarget::light);
}

Plane add_encoding(Graph& graph, const Plane& in, const Space& space, LightTarget target) {
    if (space->kind() == ColourSpace::Kind::srgb)
        return in;
    if (needs_cube(*space, in) && in.format.sample == Sample::u8)
        return add_every_colour(graph, in, space);
    if (needs_cube(*space, in))
        return add_light_pass(graph, add_light(graph, in, space), nullptr, target);
    return add_light_pass(graph, in, space->kind() == ColourSpace::Kind::linear ? nullptr : space,
                          target);
}

/// Other passes may read `in`, so a result that is still that plane has to be copied.
Plane tagged(Graph& graph, const Plane& in, const Plane& result, Graph::Colours colours) {
    if (result.node == in.node && graph.colours_of(in).tagging == colours.tagging)
        return in;
    const Plane own = result.node == in.node ? graph.add_copy(result) : result;
    graph.tag(own, std::move(colours));
    return own;
}

} // namespace

Plane add_srgb(Graph& graph, const Plane& in, const ColourTagging& tagging) {
    const Space space = usable_space(graph, tagging);
    const Sample sample = in.format.is_float()
                              ? graph.colours_of(in).before_linear.value_or(Sample::f32)
                              : in.format.sample;
    const bool is_hdr = space->is_hdr() || graph.colours_of(in).is_hdr_light;
    const LightTarget target =
        is_hdr && sample != Sample::f32 ? LightTarget::tone_mapped_srgb : LightTarget::srgb;
    return tagged(graph, in, graph.add_conversion(add_encoding(graph, in, space, target), sample),
                  {});
}

Plane add_linear(Graph& graph, const Plane& in, const ColourTagging& tagging) {
    const Space space = usable_space(graph, tagging);
    return tagged(graph, in, add_light(graph, in, space),
                  {linear_tagging(in.format.colours()), in.format.sample,
                   space->is_hdr() || graph.colours_of(in).is_hdr_light});
}

Plane add_in_space_of(Graph& graph, const Plane& other, const Plane& current) {
    using Kind = ColourSpace::Kind;
    const ColourTagging tagging = graph.colours_of(other).tagging;
    const ColourTagging wanted = graph.colours_of(current).tagging;
    if (tagging == wanted || other.meaning != Meaning::shades || current.meaning != Meaning::shades)
        return other;
    const Space target = usable_space(graph, wanted);
    if (target->kind() == Kind::srgb)
        return add_srgb(graph, other, tagging);
    if (target->kind() == Kind::linear)
        return add_linear(graph, other, tagging);
    if (!target->takes_light())
        throw Error(Fault::file, "its colour profile cannot take the colours of another picture")
            .with_hint("begin the chain with srgb");
    const int alpha = other.format.has_alpha() ? 1 : 0;
    const Plane colours =
        add_light_cube(graph, add_reformat(graph, other, {3 + alpha, Sample::f32}),
                       usable_space(graph, tagging), target);
    const Plane alike =
        other.format.colours() == 3
            ? colours
            : add_channels(graph, colours, alpha > 0 ? std::vector{1, 3} : std::vector{1});
    return graph.add_conversion(alike, wider_sample(other.format, current.format));
}

} // namespace clfilter
