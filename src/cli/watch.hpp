#pragma once

#include "cli/console.hpp"
#include "frontend/chain_options.hpp"

#include <functional>
#include <vector>

namespace clfilter {

/// Runs `round`, and again whenever a file that it noticed or one of `inputs()` changes, appears or
/// goes. Errors are printed, except a usage Error of the first round. Only a signal ends it.
[[noreturn]] void watch(Console& console, const std::function<std::vector<std::string>()>& inputs,
                        const std::function<bool(const PathNotice&)>& round);

} // namespace clfilter
