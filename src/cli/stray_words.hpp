#pragma once

#include "frontend/option.hpp"

// Slips that would parse as something else, and so do other work than was meant. Each function
// throws a usage Error that shows the right form.

namespace clfilter {

/// "-f gray my.cl" would run gray alone. Elsewhere a kernel's name may have come from a wildcard.
void refuse_kernels_after_a_filter(const std::vector<std::string>& arguments,
                                   const Options& options);

/// "-output" would be -o with the value "utput".
void refuse_long_names_with_one_dash(const std::vector<std::string>& arguments,
                                     const Options& options);

/// "-f gray invert" and "-f gaussian 3" would run a part of the chain, with one more input.
void refuse_parts_of_a_chain(const std::vector<std::string>& inputs, bool quiet);

/// A command line that begins with a file, as ImageMagick's do.
void refuse_a_missing_apply(const std::vector<std::string>& arguments);

/// Such as -resize 50%. The Error quotes it, and gives our form.
void refuse_imagemagick_options(const std::vector<std::string>& arguments, const Options& options);

} // namespace clfilter
