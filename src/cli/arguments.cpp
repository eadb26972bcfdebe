#include "cli/arguments.hpp"

#include "base/text.hpp"
#include "cli/stray_words.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <map>

namespace clfilter {
namespace {

std::string longest_name(const Option& option) {
    return option.name_list().back();
}

void declare(CLI::App& app, const Options& options) {
    app.set_help_flag();
    for (const Option& option : options) {
        CLI::Option* declared = option.value.empty()
                                    ? app.add_flag(option.names, option.help)
                                    : app.add_option(option.names, CLI::callback_t(), option.help);
        declared->type_name(option.value)->take_all();
    }
}

/// CLI11 would read an operand in brackets as a list, so operands are taken from what it leaves.
Operands operands_of(const CLI::App& app, const Options& options) {
    Operands operands;
    bool options_ended = false;
    for (const std::string& word : app.remaining()) {
        if (!options_ended && word == "--") {
            options_ended = true;
        } else if (options_ended || word.size() < 2 || word[0] != '-') {
            operands.push_back(word);
        } else {
            std::vector<std::string> names;
            for (const Option& option : options)
                names.push_back(longest_name(option));
            const std::string nearest = suggestion(word.substr(0, word.find('=')), names);
            throw Error(Fault::usage, "there is no option {}{}", quote(word),
                        nearest.empty()
                            ? "; see --help, or put -- before a name that begins with a dash"
                            : nearest);
        }
    }
    return operands;
}

} // namespace

Operands parse_arguments(const std::vector<std::string>& arguments, const Options& options) {
    refuse_imagemagick_options(arguments, options);
    refuse_long_names_with_one_dash(arguments, options);
    refuse_kernels_after_a_filter(arguments, options);
    CLI::App app;
    declare(app, options);
    app.allow_extras();
    try {
        app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::ParseError& error) {
        throw Error(Fault::usage, "{}", printable(error.what()));
    }
    Operands operands = operands_of(app, options);
    // In the order in which they were written, which for -f and --recipe is that of the chain.
    std::map<const CLI::Option*, std::size_t> taken;
    for (const CLI::Option* parsed : app.parse_order()) {
        const std::string name = parsed->get_name();
        const Option& option = *std::ranges::find(options, name, longest_name);
        const std::vector<std::string>& values = parsed->results();
        if (values.size() > 1 && !option.repeats && !option.value.empty())
            throw Error(Fault::usage, "{} is given more than once", name);
        try {
            option.take(values.at(taken[parsed]++));
        } catch (const Error& error) {
            throw Error(error.fault(), "{} {}", name, error.what());
        }
    }
    return operands;
}

} // namespace clfilter
