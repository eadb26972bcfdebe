#include "filters/chain.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/catalog.hpp"

namespace clfilter {

Step parse_step(std::string_view text) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    return parse_step(require_filter(trim(text.substr(0, colon))),
                      text.substr(std::min(colon + 1, text.size())));
}

Step parse_step(std::shared_ptr<const Filter> filter, std::string_view settings) {
    try {
        Settings parsed =
            Settings::parse(filter->parameters, settings.empty() ? std::vector<std::string_view>()
                                                                 : split(settings, ':'));
        return {std::move(filter), std::move(parsed)};
    } catch (const Error& error) {
        throw Error(error.fault(), "{}: {}", filter->name, error.what());
    }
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

Graph plan_chain(const Chain& chain, const Extent& source, const PixelRules& rules, Shape shape) {
    Graph graph(source, rules, shape);
    for (const Step& step : chain)
        step.filter->plan(graph, step.settings);
    return graph;
}

} // namespace clfilter
