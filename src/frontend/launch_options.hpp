#pragma once

#include "frontend/shared_options.hpp"
#include "user_kernel/run/plain_launch.hpp"

namespace clfilter {

/// Those options of `launch` that say what is run.
struct LaunchOptions {
    Options options();
    /// Takes the arguments' values, and gives the kernel with its @options.
    std::string take_operands(const std::vector<std::string>& operands);

    LaunchRequest request;
    SourceOptions source;
    EngineOptions engine = default_engine_options();
    double timeout = default_timeout;
};

/// For an option's `take`: adds NAME=VALUE.
void add_word(Words& words, const std::string& text);

} // namespace clfilter
