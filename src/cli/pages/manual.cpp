#include "cli/pages/manual.hpp"

#include "base/text.hpp"
#include "filters/catalog.hpp"

#include <map>

namespace clfilter {
namespace {

/// `text` as it would be typed: roff must take none of it for a request, nor prettify it.
std::string roff(std::string_view text) {
    const std::map<char, std::string_view> escapes{{'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"},
                                                   {'`', "\\(ga"}, {'^', "\\(ha"}, {'~', "\\(ti"},
                                                   {'\n', "\n\\&"}};
    std::string result = text.starts_with('.') ? "\\&" : "";
    for (const char& c : text)
        result += escapes.contains(c) ? escapes.at(c) : std::string_view(&c, 1);
    return result;
}

std::string item(const std::string& bold, const std::string& plain, const std::string& body) {
    return fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(bold), roff(plain), roff(body));
}

} // namespace

std::string manual_of_commands(const Interface& interface) {
    std::string text;
    for (const auto& [synopsis, options] : interface) {
        text +=
            fmt::format(".SS \"{}\"\n{}.\n", roff(trim(synopsis.name + " " + synopsis.operands)),
                        roff(synopsis.summary));
        for (const Option& option : options)
            text += item(join(option.name_list(), ", "),
                         option.value.empty() ? "" : " " + option.value, option.help);
        text += ".PP\nExamples:\n.RS 2\n.EX\n";
        for (const std::string& example : synopsis.examples)
            text += "clfilter " + roff(example) + "\n";
        text += ".EE\n.RE\n";
    }
    return text;
}

std::string manual_of_filters() {
    std::string text;
    for (const auto& filter : catalog()) {
        text += item(filter->name, "", std::string(trim(filter->summary + ". " + filter->details)));
        text += ".RS\n";
        for (const Parameter& parameter : filter->parameters())
            text += item(
                parameter.name,
                parameter.default_value.empty() ? "" : " (default " + parameter.default_value + ")",
                parameter.help + ": " + parameter.accepts());
        text += ".RE\n";
    }
    return text;
}

} // namespace clfilter
