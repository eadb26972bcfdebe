#include "cli/pages/completions.hpp"

#include "base/text.hpp"
#include "filters/catalog.hpp"

#include <fmt/format.h>

#include <array>

namespace clfilter {
namespace {

/// What a shell should offer for a word.
enum class Offer { nothing, words, files, folders, filters };

/// Help names each kind of value in one way, so the name tells what to offer.
Offer offer_for(std::string_view value) {
    if (value.starts_with("FILTER") || value == "[FILTER...]" || value == "[NAME]")
        return Offer::filters;
    if (value == "FOLDER" || value == "DIR")
        return Offer::folders;
    if (value.starts_with("FILE") || value.starts_with("INPUT") || value == "OUTPUT" ||
        value == "A B")
        return Offer::files;
    return Offer::nothing;
}

/// The values that an option lists, with spaces between them.
std::string words_of(const Option& option) {
    return contains(option.value, "|") ? fmt::to_string(fmt::join(split(option.value, '|'), " "))
                                       : join(option.offers, " ");
}

Offer offer_for(const Option& option) {
    return words_of(option).empty() ? offer_for(option.value) : Offer::words;
}

/// A shell's way to say each Offer. "{}" stands for the words.
using Spellings = std::array<const char*, 5>;

std::string spell(const Spellings& spellings, Offer offer, const std::string& words = "") {
    return fmt::format(fmt::runtime(spellings.at(static_cast<std::size_t>(offer))), words);
}

/// What may follow a colon, as one word of a shell: "key=", "key=choice", and the first
/// parameter's bare choices.
std::string settings_of(const Filter& filter) {
    std::vector<std::string> settings;
    if (!filter.parameters().empty())
        settings = filter.parameters().front().choices;
    for (const Parameter& parameter : filter.parameters()) {
        if (parameter.type != Parameter::Type::choice)
            settings.push_back(parameter.name + "=");
        for (const std::string& choice : parameter.choices)
            settings.push_back(parameter.name + "=" + choice);
    }
    return shell_word(join(settings, " "));
}

/// The body of an associative array from filters to their settings, for bash and zsh.
std::string settings_table() {
    std::string text;
    for (const auto& filter : catalog())
        text += fmt::format("    [{}]={}\n", filter->name, settings_of(*filter));
    return text;
}

/// For the specifications of zsh's _arguments.
std::string without_zsh_syntax(std::string_view text) {
    std::string result;
    for (const char c : text)
        result.append(std::string_view("[]:\\").find(c) == std::string_view::npos ? "" : "\\") += c;
    return result;
}

} // namespace

std::string bash_tables(const Interface& interface) {
    constexpr Spellings spellings{"nothing", "words {}", "files", "folders", "filters"};
    std::string operands;
    std::string options;
    std::string values;
    for (const CommandEntry& command : interface) {
        const std::string& name = command.synopsis.name;
        std::vector<std::string> all;
        for (const Option& option : command.options) {
            for (const std::string& spelling : option.name_list()) {
                all.push_back(spelling);
                if (!option.value.empty())
                    values += fmt::format("    ['{} {}']='{}'\n", name, spelling,
                                          spell(spellings, offer_for(option), words_of(option)));
            }
        }
        operands += fmt::format("    [{}]={}\n", name,
                                spell(spellings, offer_for(command.synopsis.operands)));
        options += fmt::format("    [{}]='{}'\n", name, join(all, " "));
    }
    return fmt::format("_clfilter_operands=(\n{})\n_clfilter_options=(\n{})\n"
                       "_clfilter_values=(\n{})\n_clfilter_settings=(\n{})\n",
                       operands, options, values, settings_table());
}

std::string zsh_tables(const Interface& interface) {
    constexpr Spellings spellings{" ", "({})", "_files", "_files -/", "_clfilter_filter"};
    std::string commands;
    std::string cases;
    for (const auto& [synopsis, options] : interface) {
        commands += "    " + shell_word(synopsis.name + ":" + synopsis.summary) + "\n";
        cases += "(" + synopsis.name + ") specifications=(\n";
        for (const Option& option : options) {
            for (const std::string& name : option.name_list()) {
                const std::string help = "[" + without_zsh_syntax(option.help) + "]";
                const std::string specification =
                    option.value.empty()
                        ? fmt::format("{}{}", name, help)
                        : fmt::format("*{}{}{}:{}:{}", name, name.starts_with("--") ? "=" : "+",
                                      help, without_zsh_syntax(option.value),
                                      spell(spellings, offer_for(option), words_of(option)));
                cases += "    " + shell_word(specification) + "\n";
            }
        }
        cases += "    '*:argument:" + spell(spellings, offer_for(synopsis.operands)) + "'\n) ;;\n";
    }
    std::string filters;
    for (const auto& filter : catalog())
        filters += "    " + shell_word(filter->name + ":" + filter->summary) + "\n";
    return fmt::format("commands=(\n{})\nfilters=(\n{})\nsettings=(\n{})\n"
                       "case $words[2] in\n{}esac\n",
                       commands, filters, settings_table(), cases);
}

std::string fish_tables(const Interface& interface) {
    constexpr Spellings spellings{"", " -a '{}'", " -F", " -a '(__fish_complete_directories)'",
                                  " -a '(__clfilter_filter)'"};
    std::string text;
    for (const auto& filter : catalog())
        text += fmt::format("set -ga __clfilter_filters {}\\t{}\nset -ga __clfilter_settings {}\n",
                            filter->name, shell_word(filter->summary), settings_of(*filter));
    for (const auto& [synopsis, options] : interface) {
        const std::string head =
            fmt::format("complete -c clfilter -n '__clfilter_runs {}'", synopsis.name);
        text += fmt::format("complete -c clfilter -n __fish_use_subcommand -a {} -d {}\n",
                            synopsis.name, shell_word(synopsis.summary));
        if (const Offer operands = offer_for(synopsis.operands); operands != Offer::nothing)
            text += head + spell(spellings, operands) + "\n";
        for (const Option& option : options) {
            text += head;
            for (const std::string& name : option.name_list())
                text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
            if (!option.value.empty())
                text += (offer_for(option) == Offer::files ? " -r" : " -x") +
                        spell(spellings, offer_for(option), words_of(option));
            text += " -d " + shell_word(option.help) + "\n";
        }
    }
    return text;
}

} // namespace clfilter
