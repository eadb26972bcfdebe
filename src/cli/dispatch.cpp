#include "cli/dispatch.hpp"

#include "base/os/limits.hpp"
#include "base/os/machine.hpp"
#include "base/os/paths.hpp"
#include "base/os/standard_streams.hpp"
#include "base/os/worker_process.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "cli/help.hpp"
#include "cli/stray_words.hpp"
#include "cli/worker.hpp"
#include "frontend/flag_names.hpp"
#include "opencl/driver_scratch.hpp"

#include <algorithm>

namespace clfilter {
namespace {

int exit_code(Fault fault) {
    switch (fault) {
    case Fault::file:
        return 1;
    case Fault::usage:
        return 2;
    case Fault::kernel:
        return 3;
    case Fault::device:
        return 4;
    }
    return 1;
}

std::string overview(const Commands& commands) {
    std::string text =
        "Filter images with OpenCL.\n\nUsage: clfilter COMMAND [OPTIONS]\n\nCommands:\n";
    for (const auto& command : commands)
        text += help_row("  " + command->synopsis().name, 12, command->synopsis().summary);
    return text + "\nExample:\n  clfilter apply photo.jpg -f laplacian -o edges.png\n\n" +
           help_row(
               "", 0,
               "'clfilter COMMAND --help' describes a command, and --version prints the version.");
}

/// Takes the command's name out of `arguments`. Options may stand before it.
Command* take_command(const Commands& commands, std::vector<std::string>& arguments) {
    for (auto word = arguments.begin(); word != arguments.end(); ++word) {
        for (const auto& command : commands) {
            if (command->synopsis().name == *word) {
                arguments.erase(word);
                return command.get();
            }
        }
        if (!arguments.front().starts_with('-'))
            break;
    }
    return nullptr;
}

/// Takes all from the first operand on, or from behind a `--`, out of `arguments`.
Operands take_command_line(std::vector<std::string>& arguments, const Options& options) {
    auto word = arguments.begin();
    for (; word != arguments.end() && word->starts_with('-') && *word != "--"; ++word) {
        const auto takes_next = [&](const Option& option) {
            return !option.value.empty() && std::ranges::count(option.name_list(), *word) > 0;
        };
        if (std::ranges::any_of(options, takes_next) && word + 1 != arguments.end() &&
            word[1] != "--")
            ++word;
    }
    Operands line(word + (word != arguments.end() && *word == "--" ? 1 : 0), arguments.end());
    arguments.erase(word, arguments.end());
    return line;
}

bool run_command(Command& command, std::vector<std::string> arguments, Console& console) {
    bool help = false;
    const Options options = all_options(command, console, help);
    const Operands line =
        command.runs_a_program() ? take_command_line(arguments, options) : Operands();
    const Operands operands = parse_arguments(arguments, options);
    if (help) {
        console.result(command_help(command.synopsis(), options));
        return true;
    }
    if (command.runs_a_program())
        return command.run(line, console);
    const DriverScratch scratch;
    return command.run(expand_wildcards(operands), console);
}

bool dispatch(std::vector<std::string> arguments, Console& console) {
    if (arguments.size() == 3 && arguments[0] == worker_word) {
        serve_requests(arguments[1], arguments[2]);
        return true;
    }
    const Commands commands = all_commands();
    if (arguments.empty())
        throw Error(Fault::usage, "a command is needed\n\n{}", overview(commands));
    if (arguments.front() == "help")
        arguments.front() = "--help";
    if (Command* command = take_command(commands, arguments))
        return run_command(*command, arguments, console);

    const std::string& word = arguments.front();
    if (word == "--help" || word == "-h" || word == "--version") {
        console.result(word == "--version" ? "clfilter " CLFILTER_VERSION "\n"
                                           : overview(commands));
        return true;
    }
    refuse_a_missing_apply(arguments);
    std::vector<std::string> names;
    for (const auto& command : commands)
        names.push_back(command->synopsis().name);
    const std::string nearest = suggestion(word, names);
    throw Error(Fault::usage, "there is no command {}{}", quote(word),
                nearest.empty() ? "; begin with " + one_of(names) : nearest);
}

} // namespace

int run_command_line(std::vector<std::string> arguments) {
    name_controls_by(flag_name);
    prepare_standard_streams();
    Console console;
    try {
        if (free_address_space())
            share_one_heap();
        reserve_descriptors();
        take_over_signals();
        return dispatch(std::move(arguments), console) ? 0 : exit_code(Fault::file);
    } catch (const EndingPassedOn& passed) {
        if (passed.ending.signal != 0)
            die_of(passed.ending.signal);
        return passed.ending.code;
    } catch (const Error& error) {
        console.error(error.what());
        return exit_code(error.fault());
    } catch (const std::exception& error) {
        console.error(cause_of(error));
    }
    return exit_code(Fault::file);
}

} // namespace clfilter
