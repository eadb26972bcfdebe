#pragma once

#include "user_kernel/infer/pixel_arguments.hpp"

namespace clfilter {

/// One way to settle what the signature and the source leave open.
struct Candidate {
    Words words;
    int inset = 0; ///< It is right only if the kernel then writes all but a border this wide.
    bool usual_range = true;
    /// It is the same for candidates that would crash alike: they differ only in their layout of
    /// colours.
    std::string stage;
    int preference = 0; ///< Decides between candidates that a probe finds equally good.
};

/// The work-group that a kernel seems to be written for, as `@local` takes it.
std::string default_group(const BuiltKernel& kernel);

/// All that are open, the likeliest first. There is always one.
std::vector<Candidate> list_candidates(const BuiltKernel& kernel, const PixelArguments& pixels);

/// The candidate's value for an argument, and its range, replace the user's.
/// The user's words, the candidate's, and one for everything else that a launch needs. A kernel
/// Error shows what to add for an argument that cannot be told.
Words complete_binding(const BuiltKernel& kernel, const PixelArguments& pixels,
                       const Words& candidate);

} // namespace clfilter
