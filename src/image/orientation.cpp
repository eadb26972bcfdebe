#include "image/orientation.hpp"

#include "base/os/machine.hpp"

#include <algorithm>
#include <bit>

namespace clfilter {
namespace {

/// Where the upright picture's pixels lie in the stored one.
struct Walk {
    const std::uint8_t* corner = nullptr;
    std::ptrdiff_t across = 0;
    std::ptrdiff_t down = 0;
};

/// Works in narrow columns, so that a walk down the stored image uses each cache line that it
/// loads for several rows.
template <std::size_t size>
void copy_pixels(const Walk& walk, Rows rows) {
    // One wider move is quicker than two narrow ones. The next pixel replaces what it spills.
    constexpr std::size_t moved = std::bit_ceil(size);
    const auto width = static_cast<std::ptrdiff_t>(rows.row_bytes / size);
    const std::ptrdiff_t column = std::abs(walk.across) == size ? width : 64;
    for (std::ptrdiff_t left = 0; left < width; left += column) {
        const std::ptrdiff_t right = std::min(left + column, width);
        for (int y = 0; y < rows.count; ++y) {
            std::uint8_t* to = rows[y].data();
            const std::uint8_t* from = walk.corner + y * walk.down;
            const std::ptrdiff_t across = walk.across;
            for (std::ptrdiff_t x = left; x < right - 1; ++x)
                std::memcpy(to + x * size, from + x * across, moved);
            std::memcpy(to + (right - 1) * size, from + (right - 1) * across, size);
        }
    }
}

template <std::size_t... sizes>
void copy_pixels_of(std::size_t size, const Walk& walk, Rows rows) {
    ((size == sizes ? copy_pixels<sizes>(walk, rows) : void()), ...);
}

} // namespace

Extent upright_extent(const Extent& stored, int orientation) {
    return swaps_axes(orientation) ? Extent{stored.height, stored.width, stored.format} : stored;
}

TurnedImage::TurnedImage(const Extent& stored, int orientation)
    : stored_(stored), orientation_(orientation),
      // A move may read a little past the last pixel.
      bytes_(allocate_at_once(stored.row_bytes() * stored.height + 2 * sizeof(std::uint64_t))) {}

Rows TurnedImage::stored_rows() {
    return {bytes_.get(), stored_.row_bytes(), stored_.row_bytes(), stored_.height};
}

void TurnedImage::copy_upright(int first, Rows rows) const {
    Walk walk{bytes_.get(), stored_.format.pixel_bytes(),
              static_cast<std::ptrdiff_t>(stored_.row_bytes())};
    if (mirrors_columns(orientation_)) {
        walk.corner += (stored_.width - 1) * walk.across;
        walk.across = -walk.across;
    }
    if (mirrors_rows(orientation_)) {
        walk.corner += (stored_.height - 1) * walk.down;
        walk.down = -walk.down;
    }
    if (swaps_axes(orientation_))
        std::swap(walk.across, walk.down);
    walk.corner += first * walk.down;
    copy_pixels_of<1, 2, 3, 4, 6, 8, 12, 16, 24, 32>(stored_.format.pixel_bytes(), walk, rows);
}

} // namespace clfilter
