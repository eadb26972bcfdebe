#pragma once

#include "base/os/signals.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clfilter {

struct SpawnOptions {
    std::string folder;      ///< Empty for the current one.
    int output = -1;         ///< If set, it takes stdout and stderr, and there is no input.
    std::vector<int> passed; ///< Descriptors that the child has too, under the same numbers.
    bool is_apart = false;   ///< It gets no signal that is meant for our group, such as Ctrl-C.
    std::map<std::string, std::string> environment; ///< What it has over our own.
};

/// Starts a program from PATH, with no shell. It gives the child's number, or -1 with `errno` set.
int spawn(const std::string& program, std::vector<std::string> arguments,
          const SpawnOptions& options);

struct Ending {
    bool succeeded = false;
    int signal = 0;    ///< On Windows, the one that stands for its exception.
    std::string words; ///< Such as "exit status 2".
    int code = 0;      ///< Its exit status, if no signal ended it.

    /// Whether the signal is one that a process brings on itself.
    [[nodiscard]] bool is_crash() const;
    [[nodiscard]] bool is_abort() const;
    [[nodiscard]] bool is_bad_access() const;
    /// Whether it was ended in a way that it could not notice.
    [[nodiscard]] bool is_kill() const;
};

Ending await_ending(int child);
/// Nothing while it still runs.
std::optional<Ending> ending_so_far(int child);
void kill_process(int process);

/// The words after the program's name, in UTF-8 on Windows.
std::vector<std::string> own_arguments(int argc, char** argv);
/// A path by which this very program can be started again.
std::string own_program();

/// For a process that goes idle, where nobody can remove a folder that is some process's current
/// one.
void leave_current_folder();

int own_process_id();
/// Whether this process was forked and has started no program since, as far as the system tells.
bool is_forked();

struct ProgramResult {
    Ending ending;
    std::string output; ///< The end of its stdout and stderr.
};

/// Runs a program from PATH in `folder`, with no shell and no input, and waits for it. Nothing if
/// it cannot be started, and then `errno` is set.
std::optional<ProgramResult> run_program(const std::vector<std::string>& arguments,
                                         const std::string& folder = "");

} // namespace clfilter
