#pragma once

#include "user_kernel/check/dependence.hpp"

namespace clfilter {

/// The stages (`enter_stage`) in which a kernel has crashed or hung. They are not entered again.
using FatalStages = std::set<std::string>;

/// The binding that a kernel seems to be written for.
struct Choice {
    Words words;
    std::vector<Assumption> doubts;  ///< Such as that another passes too, with another picture.
    std::vector<std::string> others; ///< The words of the next best.
    /// What has been measured under these very words, and at which size.
    std::optional<Dependence> dependence;
    ImageSize size;
};

/// Runs a kernel under the bindings that are open. A tie between bindings that give different
/// pictures is a kernel Error. Its stages have `name` in theirs.
Choice probe(Executor& executor, Binder& binder, const FatalStages& fatal,
             const std::string& name = "");

} // namespace clfilter
