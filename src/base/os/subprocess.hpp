#pragma once

#include "base/os/signals.hpp"

#include <optional>
#include <string>
#include <vector>

namespace clfilter {

struct ProgramResult {
    bool succeeded = false;
    std::string ending; ///< Such as "exit status 2".
    std::string output; ///< The end of its stdout and stderr.
};

/// Runs a program from PATH in `folder`, with no shell and no input, and waits for it. Nothing if
/// it cannot be started, and then `errno` is set.
std::optional<ProgramResult> run_program(std::vector<std::string> arguments,
                                         const std::string& folder = "");

} // namespace clfilter
