#include "filters/filter.hpp"
#include "filters/reference.hpp"

namespace clfilter {
namespace {

struct Settings {
    enum class Along { either, z, t };
    Projection::Method method;
    Along axis;
};

/// The runtime merges the pages. This only gives each the type of the result.
Plane plan(Graph& graph, const Plane& in, const Settings& settings) {
    if (settings.method != Projection::Method::sum)
        return in;
    return graph.add_conversion(in, Sample::f32, true).as_fractions();
}

Image alone(const Image& image, const Settings& settings, const PixelRules& /*rules*/) {
    return settings.method == Projection::Method::sum ? reference::in_type(image, Sample::f32, true)
                                                      : image;
}

Links links(const Settings& settings) {
    const std::array<char, 3> letters{0, 'z', 't'};
    return {.computes = settings.method > Projection::Method::min,
            .projection = Projection{settings.method, letters.at(static_cast<int>(settings.axis))}};
}

} // namespace

Filter project_filter() {
    return {
        .name = "project",
        .summary = "Make one picture of all those along an axis of a stack",
        .details = "The filters before it work on each page, and those after it on each result. "
                   "mean is rounded in integers. sum gives floats that keep the numbers. Missing "
                   "samples are left out.",
        .missing = MissingRule::by_sample,
        .labels = LabelRule::picks,
        .keeps_unit = true,
        .definition =
            Definition<Settings>{
                .parameters = {{&Settings::method,
                                Parameter::choice("method", {"max", "min", "mean", "sum"},
                                                  "of the samples in one place")},
                               {&Settings::axis,
                                Parameter::choice("axis", {"auto", "z", "t"},
                                                  "auto is z, or else t, or else the only one")}},
                .plan = plan,
                .reference = alone,
                .links = links,
            },
        .float_error = 0,
        .trials = {{"max"}, {"sum"}},
    };
}

} // namespace clfilter
