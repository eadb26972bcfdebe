#include "filters/chain.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/catalog.hpp"
#include "filters/passes/bands.hpp"
#include "filters/text_table.hpp"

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

/// The plan of `action`, for a picture of any type and meaning.
Plan plan_as_declared(const std::shared_ptr<const Filter>& filter, const Values& values,
                      const Action& action) {
    const Plan typed = [filter, plan = action.plan](Graph& graph, const Plane& in) {
        const bool is_taken = std::ranges::count(filter->takes, in.format.sample) > 0;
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
    return [ruled, links = action.links, keeps_unit = filter->keeps_unit](Graph& graph,
                                                                          const Plane& in) {
        const auto older = std::ssize(graph.nodes());
        Plane result = ruled(graph, in);
        if (result.node < older) // An earlier picture is what it was.
            return result;
        result.has_unit = keeps_unit && in.has_unit && result.format.sample == in.format.sample;
        const bool suits_each_band = links.pictures.empty() && !links.picks_colours &&
                                     !links.follows_content && !links.picks_bands &&
                                     result.format.channels == in.format.channels;
        result.bands = in.bands && suits_each_band ? bands_through(in, ruled) : nullptr;
        return result;
    };
}

} // namespace

Step parse_step(std::string_view text, const std::string& folder) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    return parse_step(require_filter(trim(text.substr(0, colon))),
                      text.substr(std::min(colon + 1, text.size())), folder);
}

Step parse_step(const std::shared_ptr<const Filter>& filter, std::string_view settings,
                const std::string& folder) {
    try {
        const Values values = parse_values(filter->parameters(), settings, folder);
        Action action = filter->definition.bind(values);
        action.plan = plan_as_declared(filter, values, action);
        return {std::move(action), filter};
    } catch (const Error& error) {
        throw Error(error.fault(), "{}: {}", filter->name, error.what());
    }
}

std::shared_ptr<const Filter> filter_of(std::string_view text) {
    return text.find(':') == std::string_view::npos ? require_filter(text)
                                                    : parse_step(text).filter;
}

std::string with_plain_name(std::string_view text) {
    const std::string_view name = text.substr(0, text.find(':'));
    return find_filter(trim(name)) ? lower_case(name).append(text.substr(name.size()))
                                   : std::string(text);
}

bool is_picture_name(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '-' || c >= 0x80;
    });
}

std::optional<std::string> kernel_path(std::string_view text) {
    if (find_filter(text.substr(0, text.find(':'))))
        return std::nullopt;
    // The path itself may hold colons.
    const std::size_t extension = (lower_case(text) + ":").find(".cl:");
    if (extension == std::string::npos)
        return std::nullopt;
    return std::string(text.substr(0, extension + 3));
}

Plan plan_of(Chain chain, std::function<void(const Graph&)> watch) {
    return [chain = std::move(chain), watch = std::move(watch)](Graph& graph, Plane plane) {
        graph.name("input", plane);
        for (const Plan& step : chain) {
            plane = step(graph, plane);
            if (watch)
                watch(graph);
        }
        return plane;
    };
}

Graph graph_of(const Plan& plan, const Extent& source, Shape shape) {
    Graph graph({}, shape);
    graph.add_sink(plan(graph, graph.add_source(source)));
    return graph;
}

void SendableStep::arrived() {
    const TextTable::Memo memo(files_);
    Step::operator=(parse_step(text_, folder_));
}

} // namespace clfilter
