#pragma once

#include "base/os/subprocess.hpp"
#include "cli/console.hpp"
#include "frontend/option.hpp"

#include <memory>

namespace clfilter {

using Operands = std::vector<std::string>;

/// How a command presents itself.
struct Synopsis {
    std::string name;
    std::string operands; ///< What follows the name in a usage line.
    std::string summary;
    std::vector<std::string> examples; ///< Each as it would follow "clfilter ".
};

/// One subcommand. Its options write into its own members, which `run` then reads.
class Command {
public:
    virtual ~Command() = default;

    [[nodiscard]] virtual Synopsis synopsis() const = 0;
    virtual Options options() = 0;
    /// False if a file or a comparison failed and that has been reported. Other failures are
    /// Errors.
    virtual bool run(const Operands& operands, Console& console) = 0;
    /// Whether its operands are another program's command line. Options end where that begins, and
    /// the environment stays as the program would have had it.
    [[nodiscard]] virtual bool runs_a_program() const { return false; }
};

/// Thrown by a command that ends as the program that it ran did.
struct EndingPassedOn : std::exception {
    explicit EndingPassedOn(Ending ending) : ending(std::move(ending)) {}

    Ending ending;
};

using Commands = std::vector<std::unique_ptr<Command>>;

/// In the order in which they are listed.
Commands all_commands();
/// The options of `command`, and then -v, -q and -h, which every command has.
Options all_options(Command& command, Console& console, bool& help);

// One file of commands/ each.
std::unique_ptr<Command> apply_command();
std::unique_ptr<Command> bench_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> compare_command();
std::unique_ptr<Command> devices_command();
std::unique_ptr<Command> filters_command();
std::unique_ptr<Command> host_command();
std::unique_ptr<Command> launch_command();
std::unique_ptr<Command> sanitize_command();
std::unique_ptr<Command> stats_command();
std::unique_ptr<Command> trace_command();
std::unique_ptr<Command> tune_command();
std::unique_ptr<Command> verify_command();

} // namespace clfilter
