#include "filters/missing_rule.hpp"

#include "base/controls.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/passes/missing.hpp"
#include "filters/passes/tone.hpp"

namespace clfilter {
namespace {

[[noreturn]] void refuse(const std::string& name, const std::string& whose, const Plane& plane) {
    throw Error(Fault::file, "{} cannot leave out {} missing samples, which have the value {}",
                name, whose, plane.missing.value_or(Missing()).value)
        .with_hint("{} none takes that for a number", Control::nodata);
}

Plane plan_marked(Graph& graph, const Plane& in, const RuledPlan& ruled) {
    const Plan plan = in.format.is_float() ? ruled.plan : ruled.plan_in_floats(in.format);
    const Plane marked = plan(graph, add_marked(graph, in));
    const Plane result = graph.add_conversion(marked, in.format.sample);
    return add_restored(graph, result, marked, missing_in(result, in, ruled.keeps_unit));
}

/// The plan computes with the missing samples, and its results are overwritten where those count.
/// `sources` are the pictures that have any.
Plane plan_overwritten(Graph& graph, const Plane& in, const RuledPlan& ruled,
                       const std::vector<Plane>& sources) {
    const Plane result =
        ruled.plan(graph, in.missing && in.format.is_float() ? add_marked(graph, in) : in);
    Plane gaps = add_gaps(graph, sources[0]);
    for (const Plane& other : std::span(sources).subspan(1))
        gaps = add_either_gap(graph, gaps, add_gaps(graph, other));
    if (ruled.rule == MissingRule::by_pixel)
        gaps = add_gray(graph, gaps, false);
    if (ruled.rule == MissingRule::by_window && !in.format.is_float())
        gaps = add_either_gap(graph, gaps, ruled.plan(graph, gaps));
    return add_restored(graph, result, gaps, missing_in(result, sources[0], ruled.keeps_unit));
}

} // namespace

Plan with_missing_rule(RuledPlan ruled) {
    return [ruled = std::move(ruled)](Graph& graph, const Plane& in) {
        if (ruled.rule == MissingRule::own)
            return ruled.plan(graph, in);
        std::vector<Plane> sources(in.missing ? 1 : 0, in);
        for (const std::string& text : ruled.pictures) {
            const Plane other = graph.picture(text);
            if (other.missing && ruled.rule != MissingRule::combines)
                refuse(ruled.name, quote(text) + "'s", other);
            if (other.missing)
                sources.push_back(other);
        }
        if (!sources.empty() && ruled.rule == MissingRule::refuses)
            refuse(ruled.name, "the", in);
        if (sources.empty() || ruled.rule == MissingRule::moves) {
            Plane plain = in;
            plain.missing.reset();
            Plane result = ruled.plan(graph, plain);
            result.missing = in.missing;
            return result;
        }
        return ruled.rule == MissingRule::marked ? plan_marked(graph, in, ruled)
                                                 : plan_overwritten(graph, in, ruled, sources);
    };
}

Plan with_missing_as_nan(std::string name, Plan kernel) {
    return [name = std::move(name), kernel = std::move(kernel)](Graph& graph, const Plane& in) {
        if (!in.missing)
            return kernel(graph, in);
        if (!in.format.is_float())
            refuse(name + ", on integers,", "the", in);
        const auto first = std::ssize(graph.nodes());
        const Plane result = kernel(graph, add_marked(graph, in));
        if (!result.format.is_float() ||
            std::ranges::any_of(std::span(graph.nodes()).subspan(first), &Pass::loses_bits))
            refuse(name + ", which takes integers,", "the", in);
        return add_restored(graph, result, result, missing_in(result, in));
    };
}

} // namespace clfilter
