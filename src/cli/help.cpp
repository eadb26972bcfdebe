#include "cli/help.hpp"

#include "base/os/standard_streams.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <utility>

namespace clfilter {
namespace {

std::size_t help_width() {
    const int columns = terminal_columns(standard_output);
    return columns == 0 ? 80 : std::clamp(columns, 50, 110);
}

/// `line` and then `words`. Each line that is continued gets an `ending`.
std::string filled(std::string line, const std::vector<std::string>& words, std::size_t indent,
                   std::string_view ending) {
    const std::size_t width = help_width() - ending.size();
    std::string text;
    bool has_word = false;
    for (const std::string& word : words) {
        if (has_word && line.size() + 1 + word.size() > width) {
            text.append(line).append(ending).append("\n");
            line.assign(indent, ' ');
            has_word = false;
        }
        line.append(std::exchange(has_word, true) ? " " : "").append(word);
    }
    return text + line + "\n";
}

/// It can be pasted into a shell, and no option is parted from its value.
std::string example_lines(const std::string& example) {
    std::vector<std::string> parts{"clfilter"};
    for (const std::string_view word : split(example, ' ')) {
        if (parts.back().starts_with('-') && !word.starts_with('-'))
            parts.back().append(" ").append(word);
        else
            parts.emplace_back(word);
    }
    return filled("  ", parts, 6, " \\");
}

} // namespace

std::string help_row(std::string_view label, std::size_t column, std::string_view text) {
    const bool fits = label.empty() || label.size() + 2 <= column;
    std::string start(fits ? label : "");
    start.resize(column, ' ');
    const std::vector<std::string_view> words = split(text, ' ');
    return (fits ? "" : std::string(label) + "\n") +
           filled(start, {words.begin(), words.end()}, column, "");
}

std::string command_help(const Synopsis& synopsis, const Options& options) {
    std::string text = help_row("", 0, synopsis.summary + ".") + "\n" +
                       filled("Usage: ", {"clfilter", synopsis.name, synopsis.operands}, 7, "") +
                       (options.at(0).heading.empty() ? "\nOptions:\n" : "");
    for (const Option& option : options) {
        const std::string value = !option.optional_value.empty()
                                      ? "[=" + option.optional_value + "]"
                                  : option.value.empty() ? ""
                                                         : " " + option.value;
        text += (option.heading.empty() ? "" : "\n" + option.heading + ":\n") +
                help_row("  " + option.names + value, 30, option.help);
    }
    text += "\nExamples:\n";
    for (const std::string& example : synopsis.examples)
        text += example_lines(example);
    return text;
}

} // namespace clfilter
