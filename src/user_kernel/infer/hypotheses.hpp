#pragma once

#include "user_kernel/infer/inference.hpp"

namespace clfilter {

enum class Premise { plain, own_sizes, padding, resizing, turning, groups };

/// Something that a kernel's host may do, and that its source does not show.
struct Hypothesis {
    Premise kind = Premise::plain;
    Words added;
    std::set<std::string> reopened; ///< Arguments whose values from the user are set aside.
};

/// What the user's own words imply: an output size, where they give its width or height.
Hypothesis plain_hypothesis(const BuiltKernel& kernel);

/// The others that the kernel and its words leave open, the likeliest first.
std::vector<Hypothesis> further_hypotheses(const BuiltKernel& kernel, const PixelArguments& pixels);

/// Each has the hypothesis's words among its own.
std::vector<Candidate> candidates_under(const Hypothesis& hypothesis, const BuiltKernel& kernel,
                                        const PixelArguments& pixels);

} // namespace clfilter
