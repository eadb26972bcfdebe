#pragma once

#include "user_kernel/check/dependence.hpp"
#include "user_kernel/check/pace.hpp"

namespace clfilter {

enum class Premise {
    plain,
    own_sizes,
    lengths,
    padding,
    cropping,
    resizing,
    turning,
    several,
    groups
};

/// Something that a kernel's host may do, and that its source does not show.
struct Hypothesis {
    Premise kind = Premise::plain;
    Words added;
    std::set<std::string> reopened; ///< The names whose values from the user are set aside.
    std::vector<Assumption> doubts; ///< They remain even if it explains the kernel.
};

/// What the user's own words imply: an output size, where they give its width or height.
Hypothesis plain_hypothesis(const BuiltKernel& kernel);

/// The others that the kernel and its words leave open, the likeliest first. Pads and sizes
/// come from what was measured under the plain one.
std::vector<Hypothesis> further_hypotheses(const BuiltKernel& kernel, const PixelArguments& pixels,
                                           const std::vector<Pace>& paces,
                                           const Dependence& dependence);

/// What a kernel's `dependence` under `binding` says in place of `tried`: the pad that leaves its
/// picture where it was, or grey pixels for what were taken for channels.
std::optional<Hypothesis> measured_hypothesis(const Hypothesis& tried, const Binding& binding,
                                              const Dependence& dependence, bool reads_inside);

/// Each has the hypothesis's words among its own.
std::vector<Candidate> candidates_under(const Hypothesis& hypothesis, const BuiltKernel& kernel,
                                        const PixelArguments& pixels);

} // namespace clfilter
