#pragma once

#include "codec/heif/planes.hpp"
#include "codec/heif/view.hpp"

// The matrices and ranges of ITU-T H.273.

namespace clfilter::heif {

namespace matrix {
inline constexpr int identity = 0; ///< The planes are green, blue and red.
inline constexpr int bt601 = 6;
inline constexpr int bt2020 = 9;
} // namespace matrix

/// The shares of red and blue in luma. Nothing for a matrix that has another form.
std::optional<std::array<double, 2>> luma_weights(const Codes& codes);

/// Red, green, blue and alpha, from 0 to 1. Grey is in the first alone.
using FloatRow = std::array<std::vector<float>, 4>;

/// Makes colours of planes. Chroma is interpolated linearly, and lies midway between its pixels.
class ColourConverter {
public:
    /// Nothing if the matrix is not supported.
    static std::optional<ColourConverter> of(const Sampling& sampling, const Codes& codes);

    /// Those of a colour, which are fewer than a sample's under the reversible matrices.
    [[nodiscard]] int bits() const { return bits_; }
    /// Fills the colours of `row` with row `y` of the `window`.
    void convert(const Planes& planes, const Window& window, int y, FloatRow& row);

private:
    void load_chroma(const Planes& planes, int plane, int y);

    int bits_ = 8;
    bool is_reversible_ = false;
    float black_ = 0;
    float neutral_ = 0;
    /// By colour, and then by plane.
    std::array<std::array<float, 3>, 3> factors_{};
    std::vector<float> narrow_;
    std::array<std::vector<float>, 2> chroma_;
};

} // namespace clfilter::heif
