#include "filters/passes/canvas.hpp"

#include "base/error.hpp"
#include "filters/passes/missing.hpp"
#include "filters/passes/mix.hpp"
#include "image/numbers.hpp"

#include <cmath>
#include <numbers>

namespace clfilter {
namespace {

/// `codes`, with a depth and a palette that have this class.
Codes with_class(Codes codes, double number) {
    if (!is_real(codes.type) && !fits(number, codes.type))
        throw Error(Fault::file, "its samples are {}, so they cannot have the class {}",
                    number_type_name(codes.type), number);
    if (codes.highest > 0 && number > codes.highest) {
        codes.highest = 0;
        codes.is_bool = false;
    }
    if (!codes.palette.empty() && number >= static_cast<double>(codes.palette.size()))
        codes.palette.resize(static_cast<std::size_t>(number) + 1, {0, 0, 0, Codes::full});
    return codes;
}

} // namespace

Background::Background(const std::vector<double>& levels, PixelFormat picture) {
    const bool is_clear = levels.empty() ? picture.has_alpha() : levels.size() == 4;
    const bool is_grey = levels.empty() || (levels[0] == levels[1] && levels[1] == levels[2]);
    const int colours = is_grey ? picture.colours() : 3;
    format = {colours + (is_clear || picture.has_alpha() ? 1 : 0), picture.sample};
    for (int c = 0; c < format.channels && !is_clear; ++c) {
        const double value =
            c == colours || levels.empty() ? format.white() : levels[c] * format.unit();
        pixel.at(c) = format.is_float() ? static_cast<float>(value) : std::round(value);
    }
}

Background::Background(const std::vector<double>& levels, const Plane& picture)
    : format(picture.format) {
    if (!picture.codes) {
        *this = Background(levels, picture.format);
        if (picture.missing && levels.size() != 3)
            std::fill_n(pixel.begin(), format.colours(), NAN);
        return;
    }
    Codes own = *picture.codes;
    if (levels.size() > 3 ||
        (format.colours() == 1 && !levels.empty() && std::ranges::count(levels, levels[0]) != 3))
        throw Error(Fault::file, "the new pixels of a mask need one class number, as in color=255");
    for (int c = 0; c < format.colours(); ++c) {
        pixel.at(c) = levels.empty() ? own.blank : levels[c];
        if (!levels.empty() || !own.is_wide())
            own = with_class(std::move(own), pixel.at(c));
        if (format.is_float() && !is_real(own.type) &&
            static_cast<float>(pixel.at(c)) != pixel.at(c))
            throw Error(Fault::file,
                        "the class {} is too large for a chain that does not only move pixels: the "
                        "limit is 16,777,216",
                        pixel.at(c));
    }
    if (format.has_alpha() && own.are_labels)
        pixel.at(format.colours()) = own.white();
    codes = std::make_shared<const Codes>(std::move(own));
}

Bytes Background::bytes() const {
    const Scalar type = number_in(format.sample, codes.get());
    Bytes all;
    // The last 64-bit integer is no double, and has been rounded up to one.
    for (const Number value : std::span(pixel).first(format.channels))
        append_scalar(all, is_real(type) || fits(value, type) ? value : value - 1, type);
    return all;
}

Plane add_canvas(Graph& graph, const Plane& in, const Box& box, const Background& background) {
    const Extent result{box.width, box.height, background.format};
    const Reach reach{[top = box.y](RowRange rows) {
        return RowRange{rows.begin + top, rows.end + top};
    }};
    Plane laid =
        graph
            .add({.call = moving_call(graph, "geometry/canvas", result, graph.light_rows()),
                  .inputs = {{"in", add_reformat(graph, in, background.format), reach}},
                  .constants = {{"left", box.x},
                                {"top", box.y},
                                {"fill", Table::of(background.bytes())}},
                  .output = result})
            .placed({.origin = {1.0 * box.x, 1.0 * box.y}});
    laid.codes = background.codes;
    return laid;
}

Extent turned_extent(const Extent& given, double degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    const auto side = [&](int own, int other) {
        const double span = own * std::abs(std::cos(angle)) + other * std::abs(std::sin(angle));
        const double grown = own + 2 * std::ceil((span - own) / 2);
        if (grown > longest_side)
            throw Error(Fault::file, "once turned, a side of {} is past the limit of {} pixels",
                        grown, longest_side);
        return static_cast<int>(grown);
    };
    return {side(given.width, given.height), side(given.height, given.width), given.format};
}

Plane add_rotation(Graph& graph, const Plane& in, double degrees, int width, int height,
                   const std::optional<Background>& background, Interpolation interpolation) {
    if (in.missing && background && interpolation == Interpolation::bicubic) {
        const auto turn = [&](bool gives_weights) -> Plan {
            Background filled = *background;
            for (double& colour : std::span(filled.pixel).first(filled.format.colours()))
                colour = std::isnan(colour) ? 0 : gives_weights ? 1 : colour;
            return [=](Graph& own, const Plane& part) {
                return add_rotation(own, part, degrees, width, height, filled);
            };
        };
        const Plane nearest =
            add_rotation(graph, in, degrees, width, height, background, Interpolation::nearest);
        return add_valid_mean(graph, in,
                              {.filter = turn(false),
                               .weigh = turn(true),
                               .other = nearest,
                               .has_negative_weights = true});
    }
    const double angle = degrees * std::numbers::pi / 180;
    Placement placement{.across = {std::cos(angle), -std::sin(angle)},
                        .down = {std::sin(angle), std::cos(angle)}};
    const Point centre = placement({width / 2.0, height / 2.0});
    placement.origin = {in.width / 2.0 - centre.x, in.height / 2.0 - centre.y};

    const Point first = placement({0.5, 0.5});
    std::vector<std::int64_t> steps;
    for (const double value : {first.x - 0.5, first.y - 0.5, placement.across.x, placement.across.y,
                               placement.down.x, placement.down.y})
        steps.push_back(std::llround(std::ldexp(value, 40)));
    std::vector<float> fill(4);
    if (background)
        std::ranges::copy(background->pixel, fill.begin());

    const Plane source = background ? add_reformat(graph, in, background->format) : in;
    const Extent result{width, height, source.format};
    const bool only_moves = interpolation == Interpolation::nearest;
    KernelCall call = only_moves ? moving_call(graph, "geometry/slant_nearest", result, 1)
                                 : graph.pixel_call("geometry/slant", result);
    // A squarish tile reads few rows, at any angle.
    call.tile = graph.tuned(Tile{.columns = 256, .rows = 32}, Tile{.group = {32, 4}});
    call.effort = only_moves ? 10 : 40;
    call.define_if(!only_moves && graph.weights_by_alpha(result.format), "WEIGHTED");
    std::vector<Constant> constants{
        {"steps", Table::of(steps)},
        {"fill", only_moves ? Table::of(background.value().bytes()) : Table::of(fill)}};
    if (!only_moves)
        constants.push_back({"extends_edges", background ? 0 : 1});
    Plane turned = graph
                       .add({.call = call,
                             .inputs = {{"in", source, Reach::whole(in.height)}},
                             .constants = constants,
                             .output = result})
                       .placed(placement);
    turned.codes = background ? background->codes : nullptr;
    return turned;
}

} // namespace clfilter
