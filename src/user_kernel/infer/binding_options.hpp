#pragma once

#include "user_kernel/infer/expression.hpp"
#include "user_kernel/infer/words.hpp"
#include "user_kernel/run/user_kernel.hpp"

namespace clfilter {

/// How a range becomes whole work-groups.
enum class Rounding {
    range, ///< More ids, which the kernel must check.
    image, ///< A larger image, of which the added part is dropped afterwards.
};

/// The `@` words that shape a launch, as values.
struct BindingOptions {
    Layout layout = Layout::rgba;
    bool each = false; ///< The layout is grey, and each channel has a launch of its own.
    std::optional<Layout> out;
    bool packed = false;
    std::string range = "pixels";
    std::string offset;
    std::vector<std::size_t> local;
    bool driver_groups = false;
    /// Without one, ids are added only if the launch cannot be split.
    std::optional<Rounding> rounding;
    Pad pad;
    std::optional<int> scale;
    SamplerMode sampler;
    AlphaSource alpha = AlphaSource::input;
    std::optional<Layout> further; ///< Of named pictures and new ones.
    std::array<std::string, 2> out_size{"w", "h"};
    int repeat = 1;
    std::vector<std::size_t> multiple; ///< What the width, and then the height, is rounded up to.
    bool float_texels = false;
    bool starts_as_input = true; ///< Whether the output does, or as zeros.
    std::optional<int> halo;
    std::optional<ImageSize> size; ///< The only one that the kernel works on.

    [[nodiscard]] bool resizes() const { return out_size[0] != "w" || out_size[1] != "h"; }
    /// Whether the output's size is the same for every picture. No guess is.
    [[nodiscard]] bool has_fixed_size() const {
        return (out_size[0] + out_size[1]).find_first_of("wh") == std::string::npos;
    }

    /// A usage Error for an `@` word that is unknown or has a wrong value.
    static BindingOptions parse(const Words& words);
};

/// Such as "clamp,normalized,linear", and back. A usage Error that completes "NAME ..." if it is
/// not.
SamplerMode sampler_from(const std::string& text);
std::string sampler_text(const SamplerMode& mode);

/// One to three whole numbers of at least `least`, with commas or x between them. A usage Error
/// that completes "NAME ..." if not.
std::vector<std::size_t> parse_sizes(std::string_view text, int least);

} // namespace clfilter
