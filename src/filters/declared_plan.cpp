#include "filters/declared_plan.hpp"

#include "base/controls.hpp"
#include "base/error.hpp"
#include "filters/passes/bands.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// `values`, for floats that stand for integers of this `format`, with white as 1.
Values without_raw_levels(const Filter& filter, Values values, PixelFormat format) {
    for (std::size_t i = 0; i < values.size(); ++i)
        if (std::optional<Value>& value = values[i];
            filter.parameters()[i].type == Parameter::Type::level && value &&
            value->numbers.size() == 2 && value->numbers[1] != 0)
            value->numbers = {value->numbers[0] / format.unit(), 0};
    return values;
}

/// A camera of 12 bits fills a sixteenth of 16, so a level for pictures lies far beyond its data.
void doubt_level(Graph& graph, const Filter& filter, const Values& values, PixelFormat format) {
    const auto& table = filter.parameters();
    const auto parameter = std::ranges::find(table, Parameter::Type::level, &Parameter::type);
    const std::optional<Value>& value = values.at(parameter - table.begin());
    if (!value || value->numbers.size() != 2 || value->numbers[1] != 0)
        return;
    const double level = value->numbers[0];
    const double stored = level * format.unit();
    // A strength near the size of the data leaves nothing of it either.
    graph.surroundings().doubt_level(
        parameter->lowest > 0 ? 2 * stored : stored,
        fmt::format("{0}={1:g} of {2} is {3:.0f} of 65535; for a stored value, write {0}={1:g}raw",
                    parameter->name, level, filter.name, stored));
}

Plan with_its_rules(const std::shared_ptr<const Filter>& filter, const Values& values,
                    const Action& action) {
    const Plan typed = [filter, plan = action.plan](Graph& graph, const Plane& in) {
        const bool is_taken = in.codes || std::ranges::count(filter->takes, in.format.sample) > 0;
        return plan(graph, is_taken ? in : graph.add_conversion(in, filter->takes.back()));
    };
    const bool mixes = filter->missing == MissingRule::by_sample && action.links.picks_colours;
    const Plan ruled = with_missing_rule(
        {filter->name,
         action.links.picks_bands ? MissingRule::own
         : mixes                  ? MissingRule::by_pixel
                                  : filter->missing,
         filter->keeps_unit, typed, action.links.pictures, [filter, values](PixelFormat format) {
             return filter->definition.bind(without_raw_levels(*filter, values, format)).plan;
         }});
    const bool moves = filter->labels == LabelRule::moves && filter->missing != MissingRule::own;
    const Plan moved =
        moves ? with_missing_rule({.rule = MissingRule::moves, .plan = action.plan}) : Plan();
    return [ruled, moved, over = action.links.over](Graph& graph, const Plane& in) {
        const Over outer = graph.over();
        graph.take_statistics(over);
        Plane result = (in.codes && moved ? moved : ruled)(graph, in);
        graph.take_statistics(outer);
        if (!result.codes)
            result.codes = in.codes;
        return result;
    };
}

} // namespace

Plan plan_as_declared(const std::shared_ptr<const Filter>& filter, const Values& values,
                      const Action& action) {
    return [ruled = with_its_rules(filter, values, action), links = action.links, filter,
            values](Graph& graph, const Plane& in) {
        if ((links.picks_colours || links.picks_bands) && in.bands && in.bands->other_pages > 0 &&
            in.bands->count == 0 && in.format.channels == 1)
            throw Error(Fault::file, "{}: its {} channels are pages of their own", filter->name,
                        in.bands->other_pages + 1)
                .with_hint("take one with {} c=N", Control::select);
        if (filter->compares_levels && in.has_unit && in.format.sample == Sample::u16)
            doubt_level(graph, *filter, values, in.format);
        const auto older = std::ssize(graph.nodes());
        Plane result = ruled(graph, in);
        if (result.node < older) // An earlier picture is what it was.
            return result;
        result.has_unit =
            filter->keeps_unit && in.has_unit && result.format.sample == in.format.sample;
        if (!filter->keeps_unit || result.format.channels > 1)
            result.band = 0;
        else if (result.band == 0)
            result.band = in.band;
        const bool suits_each_band = links.pictures.empty() && !links.picks_colours &&
                                     !links.follows_content && !links.picks_bands &&
                                     result.format.channels == in.format.channels;
        result.bands = in.bands && suits_each_band ? bands_through(in, ruled) : nullptr;
        return result;
    };
}

} // namespace clfilter
