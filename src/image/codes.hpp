#pragma once

#include "base/scalar.hpp"

#include <algorithm>

namespace clfilter {

/// Says that a picture's samples are the very numbers that its file stores, and what those show.
/// Nothing is computed from them: they are only moved or picked. Numbers of 32 and 64 bits that are
/// only moved lie in samples of that size.
struct Codes {
    /// Red, green, blue and alpha.
    using Colour = std::array<std::uint16_t, 4>;
    static constexpr std::uint16_t full = 65535;

    Scalar type = Scalar::u8;
    int highest = 0; ///< The greatest number of their depth, or 0 if that is the type's.
    std::vector<Colour> palette;
    bool is_inverted = false; ///< Whether 0 is white.
    bool is_bool = false;
    bool are_labels = false; ///< They are class numbers, whatever they show.
    double blank = 0;        ///< What new pixels get, unless they are given a class.

    /// For a palette of 8-bit colours.
    void add_colour(int red, int green, int blue, int alpha = 255) {
        Colour& colour = palette.emplace_back();
        std::ranges::transform(std::array{red, green, blue, alpha}, colour.begin(),
                               [](int level) { return static_cast<std::uint16_t>(level * 257); });
    }
    [[nodiscard]] int white() const {
        return highest > 0 ? highest : type == Scalar::u8 ? 255 : type == Scalar::u16 ? full : 1;
    }
    /// That it takes to store one.
    [[nodiscard]] int bits() const {
        return static_cast<int>(highest > 0 ? std::bit_width<unsigned>(highest)
                                            : 8 * size_of(type));
    }
    /// Whether a float cannot hold every number of the type.
    [[nodiscard]] bool is_wide() const { return size_of(type) >= 4 && type != Scalar::f32; }
    [[nodiscard]] bool has_transparency() const {
        return std::ranges::any_of(palette, [](const Colour& colour) { return colour[3] != full; });
    }
    /// Whether they are indices of 8 bits or fewer.
    [[nodiscard]] bool has_small_palette() const { return !palette.empty() && type == Scalar::u8; }
};

} // namespace clfilter
