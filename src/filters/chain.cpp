#include "filters/chain.hpp"

#include "base/controls.hpp"
#include "base/error.hpp"
#include "base/os/paths.hpp"
#include "base/text.hpp"
#include "filters/catalog.hpp"
#include "filters/declared_plan.hpp"
#include "filters/text_table.hpp"

#include <algorithm>

namespace clfilter {

Step parse_step(std::string_view text, const std::string& folder, bool labels) {
    const std::size_t colon = split_at_colons(text)[0].size();
    return parse_step(require_filter(trim(text.substr(0, colon))),
                      text.substr(std::min(colon + 1, text.size())), folder, labels);
}

Step parse_step(const std::shared_ptr<const Filter>& filter, std::string_view settings,
                const std::string& folder, bool labels) {
    try {
        std::vector<Parameter> for_labels =
            labels ? filter->parameters() : std::vector<Parameter>();
        for (Parameter& parameter : for_labels)
            parameter.takes_classes = true;
        const std::size_t first = std::min(settings.find(':'), settings.size());
        const Values values = parse_values(
            labels ? for_labels : filter->parameters(),
            filter->respell
                ? filter->respell(settings.substr(0, first)).append(settings.substr(first))
                : std::string(settings),
            folder);
        Action action = filter->definition.bind(values);
        if (labels && (filter->labels == LabelRule::refuses ||
                       (filter->labels == LabelRule::picks && action.links.computes)))
            throw Error(Fault::usage,
                        "it takes samples for shades, so with {} it could invent classes",
                        Control::labels);
        if (filter->takes_statistics)
            action.links.over =
                static_cast<Over>(static_cast<int>(values.back().value().numbers[0]));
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
    const std::string ended = lower_case(text) + ":";
    const std::size_t extension = std::min(ended.find(".cl:"), ended.find(".cu:"));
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
    Step::operator=(parse_step(text_, folder_, labels_));
}

} // namespace clfilter
