#pragma once

#include "user_kernel/check/trial.hpp"

namespace clfilter {

/// Which of a kernel's outputs change with which of its inputs.
struct Dependence {
    /// A change at `place` in the input shows at `scale * place + shift`.
    struct Axis {
        double scale = 1;
        double shift = 0;
    };

    bool responds = false; ///< Some change of the input changes the output's colours.
    // Blocks of pixels are changed at four sites.
    bool reads_all = false;  ///< Each of them shows.
    bool is_coherent = true; ///< Each changes pixels near its own place, or a solid patch.
    bool moves = false;      ///< Some change shows only away from its place.
    /// For x and y, whether some change shows in pieces, with a column or a row between them.
    std::array<bool, 2> gaps_along{};
    /// For x and y, whether some change shows in more pixels than the block has.
    std::array<bool, 2> spreads_along{};
    /// For x and y, if rows stay rows and columns stay columns, in their order.
    std::optional<std::array<Axis, 2>> map;
    /// False if the map makes the picture larger or smaller than the output is.
    bool fits = true;

    /// How much a new content of one channel changes each channel, both in their stored order.
    std::array<std::array<double, 4>, 4> effect{};
    /// It mixes the channels, and does the same one sample on as one pixel on. So what was taken
    /// for channels are pixels.
    bool has_false_channels = false;

    [[nodiscard]] bool spreads() const { return spreads_along[0] || spreads_along[1]; }
    [[nodiscard]] bool has_gaps() const { return gaps_along[0] || gaps_along[1]; }
    [[nodiscard]] bool scales() const;
    [[nodiscard]] bool reads_channel(int channel) const;
    [[nodiscard]] bool mixes_channels() const;
    /// In whole pixels. Zeros unless it has a map that keeps the size.
    [[nodiscard]] Pad shift() const;
};

/// Whether it, or its inverse, is about a whole number up to 16.
bool is_near_whole(double scale);
/// Such as "w/2" for a side that a kernel scales so.
std::string scaled_side(const char* side, double scale);

/// A kernel that makes no picture, or that takes none, has nothing against it.
Dependence measure_dependence(Executor& executor, const Binding& binding, ImageSize size);

/// Whether the last fifth of the input can change what the kernel writes. One for fewer channels
/// never gets there.
bool reads_to_the_end(PixelTrial& trial);

} // namespace clfilter
