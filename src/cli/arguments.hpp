#pragma once

#include "cli/command.hpp"

namespace clfilter {

/// Gives each option its values, and returns the other arguments. A usage Error for a wrong one.
Operands parse_arguments(const std::vector<std::string>& arguments, const Options& options);

} // namespace clfilter
