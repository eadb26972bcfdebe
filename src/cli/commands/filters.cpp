#include "cli/command.hpp"
#include "cli/help.hpp"
#include "filters/catalog.hpp"
#include "frontend/json.hpp"
#include "frontend/shared_options.hpp"

namespace clfilter {
namespace {

std::string group_of(const Filter& filter) {
    for (const FilterGroup& group : filter_groups())
        for (const auto& member : group.filters)
            if (member->name == filter.name)
                return group.title;
    return "";
}

Json to_json(const Filter& filter) {
    Json parameters = Json::array();
    for (const Parameter& parameter : filter.parameters())
        parameters.push_back({{"name", parameter.name},
                              {"accepts", parameter.accepts()},
                              {"default", text_or_null(parameter.default_value)},
                              {"help", parameter.help}});
    return {{"name", filter.name},       {"group", group_of(filter)}, {"summary", filter.summary},
            {"details", filter.details}, {"example", filter.example}, {"parameters", parameters}};
}

std::string describe(const Filter& filter) {
    std::string text = help_row("", 0, filter.name + ": " + filter.summary);
    if (!filter.details.empty())
        text += help_row("", 0, filter.details);
    for (const Parameter& parameter : filter.parameters()) {
        const std::string usual =
            parameter.default_value.empty() ? "" : " (default " + parameter.default_value + ")";
        text += "\n" + help_row("", 2, parameter.name + ": " + parameter.accepts() + usual) +
                help_row("", 6, parameter.help);
    }
    return text;
}

class Filters : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"filters",
                "[NAME]",
                "List the filters, or describe one",
                {"filters", "filters laplacian"}};
    }

    Options options() override { return {json_option(json_)}; }

    bool run(const Operands& operands, Console& console) override {
        expect_operands(operands, 0, 1);
        if (!operands.empty()) {
            const auto filter = require_filter(operands[0]);
            console.result(json_ ? json_line(to_json(*filter)) : describe(*filter));
            return true;
        }
        Json list = Json::array();
        std::string table;
        for (const FilterGroup& group : filter_groups()) {
            table += (table.empty() ? "" : "\n") + group.title + ":\n";
            for (const auto& filter : group.filters) {
                list.push_back(to_json(*filter));
                table += help_row("  " + filter->name, 22, filter->summary);
            }
        }
        console.result(json_ ? json_line(list) : table);
        return true;
    }

private:
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> filters_command() {
    return std::make_unique<Filters>();
}

} // namespace clfilter
