#pragma once

#include "image/pixel_format.hpp"

namespace clfilter {

/// How much ink each row of a page has, in each of some upright strips.
struct InkStrips {
    /// Both have no ink yet.
    InkStrips(int width, int count, int rows);
    static InkStrips of(const Extent& page);

    [[nodiscard]] std::size_t place(int strip, int y) const {
        return static_cast<std::size_t>(strip) * rows + y;
    }

    int width; ///< Of one strip. What is left of the page at its right is not looked at.
    int count;
    int rows;
    std::vector<std::uint16_t> sums; ///< Strip after strip.
};

/// By how many degrees the lines of a page are turned clockwise, to a hundredth. Nothing unless it
/// has lines. It looks somewhat further than `limit` degrees from level.
std::optional<double> find_skew(const InkStrips& ink, double limit);

} // namespace clfilter
