#include "filters/filter.hpp"
#include "filters/passes/missing.hpp"
#include "filters/reference.hpp"

namespace clfilter {
namespace {

struct Settings {
    enum class Type { real, eight, sixteen };
    Type type;
    bool raw;

    [[nodiscard]] Sample sample() const {
        return type == Type::real ? Sample::f32 : type == Type::eight ? Sample::u8 : Sample::u16;
    }
};

Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    const bool raw = settings.raw;
    const PixelFormat result{in.format.channels, settings.sample()};
    if (result.is_float())
        return graph.add_conversion(in, Sample::f32, raw).as_fractions();
    if (in.format.is_float() || (raw && in.format.bits() > result.bits()))
        graph.surroundings().watch_rounding(graph,
                                            in.missing ? add_filled(graph, in, 0, {}, raw)
                                                       : graph.add_conversion(in, Sample::f32, raw),
                                            raw ? 1 : result.white(), result.sample);
    return graph.add_conversion(in, result.sample, raw);
}

} // namespace

Filter depth_filter() {
    return {
        .name = "depth",
        .summary = "Convert the samples to 8 bits, 16 bits or floats",
        .details = "White stays white, which in floats is 1. Integers are rounded and clipped, and "
                   "NaN becomes 0.",
        .example = "16",
        .missing = MissingRule::by_sample,
        .keeps_unit = true,
        .is_local = true,
        .definition =
            Definition<Settings>{
                .parameters =
                    {{&Settings::type,
                      Parameter::choice("type", {"float", "8", "16"}, "of the result")},
                     {&Settings::raw,
                      Parameter::choice(
                          "raw", {"no", "yes"},
                          "with yes the colours keep their numbers, so 300 becomes 300.0")}},
                .plan = plan,
                .reference =
                    [](const Image& image, const Settings& settings, const PixelRules&) {
                        return reference::in_type(image, settings.sample(), settings.raw);
                    },
            },
        .tolerance = 1,
        .float_error = 0,
        .trials = {{"float"}, {"8"}, {"16"}, {"float:raw=yes"}, {"8:raw=yes"}},
    };
}

} // namespace clfilter
