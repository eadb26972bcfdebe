#pragma once

#include "cli/command.hpp"

namespace clfilter {

/// A command, with all the options that its help lists.
struct CommandEntry {
    Synopsis synopsis;
    Options options;
};

using Interface = std::vector<CommandEntry>;

} // namespace clfilter
