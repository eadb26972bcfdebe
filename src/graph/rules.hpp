#pragma once

#include "image/image.hpp"
#include "image/missing.hpp"
#include "prelude/plane_info.h"

#include <array>
#include <optional>

namespace clfilter {

/// What lies outside an image.
enum class Border { clamp = BORDER_CLAMP, mirror = BORDER_MIRROR, zero = BORDER_ZERO };
inline constexpr std::array border_names{"clamp", "mirror", "zero"};

/// Whether blurs and resizing weight colour by alpha, so that hidden colours never bleed in, or
/// treat all channels alike.
enum class Alpha { weighted, straight };
inline constexpr std::array alpha_names{"weighted", "straight"};

/// How kernels walk an image: along whole rows in wide vectors, or in many small items.
enum class Shape { cpu, gpu };
inline constexpr std::array shape_names{"cpu", "gpu"};

/// The choices that hold for every filter of a chain.
struct PixelRules {
    Border border = Border::clamp;
    Alpha alpha = Alpha::weighted;
    /// Whether what a user's kernel writes as reals or signed numbers goes on as floats, and not in
    /// the depth of its input.
    bool keeps_floats = false;
    /// For references only: levels by which to move a threshold that a real number is compared
    /// with. Where float rounding decides such a comparison, `verify` accepts either outcome.
    double lean = 0;
    /// For references only: the pictures that `@NAME` stands for.
    const NamedImages* named = nullptr;
    /// For references only: what `Plane::missing` is to a plan.
    std::optional<Missing> missing;
    bool are_labels = false; ///< For references only: see `Codes::are_labels`.
    std::uint64_t draw = 0;  ///< What the random filters do to this picture follows from it.
};

} // namespace clfilter
