#pragma once

#include "image/pixel_format.hpp"
#include "user_kernel/infer/binding_options.hpp"
#include "user_kernel/run/built_kernel.hpp"

// A binding, and what is not proved about it, as a reader who knows no option would say them.

namespace clfilter {

/// Such as "RGBA, one byte a channel; an item for each inner pixel".
std::string plain_words(const BuiltKernel& built, const UserKernel& kernel,
                        const BindingOptions& options);

/// A guess that is neither proved nor disproved.
struct Assumption {
    enum class Matters { always, for_colour, for_shades, when_enlarged };

    std::string doubt;  ///< It completes "but ...".
    std::string remedy; ///< It names the option for the likeliest other reading.
    Matters matters = Matters::always;
};

/// One warning for all of `assumptions` that matter for a picture of `format`, or for any picture.
std::optional<std::string> warning_of(const std::string& label, const std::string& words,
                                      const std::vector<Assumption>& assumptions,
                                      std::optional<PixelFormat> format = {},
                                      bool is_enlarged = true);

} // namespace clfilter
