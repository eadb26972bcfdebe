#pragma once

#include "cli/option.hpp"
#include "image/measure/tolerance.hpp"
#include "source/program_text.hpp"

// What the commands that run users' kernels share.

namespace clfilter {

constexpr double default_timeout = 60;

Option timeout_option(double& target);

/// --tolerance and --relative-tolerance.
Options tolerance_options(Tolerance& target);

/// The arguments that give `options` again.
std::vector<std::string> source_arguments(const SourceOptions& options);

} // namespace clfilter
