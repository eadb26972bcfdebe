#include "codec/png/reconstruction.hpp"

#include "codec/png/prediction.hpp"

#include <algorithm>
#include <array>
#include <cstring>

// A byte must wait for the pixel to its left and those above. So each lane of a vector has a row of
// its own, and runs one pixel behind the lane before it. Squares of 16 bytes are transposed for
// that.

namespace clfilter {
namespace {

constexpr std::size_t lanes = reconstructed_rows;
using Column = std::uint8_t __attribute__((vector_size(lanes)));
using Square = std::array<Column, lanes>;

[[gnu::always_inline]] inline void transpose(Square& square) {
#pragma GCC unroll 4
    for (int turn = 0; turn < 4; ++turn) {
        Square next;
#pragma GCC unroll 8
        for (std::size_t k = 0; k < lanes / 2; ++k) {
            const Column a = square[k];
            const Column b = square[k + lanes / 2];
            next[2 * k] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6,
                                                  22, 7, 23);
            next[2 * k + 1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28,
                                                      13, 29, 14, 30, 15, 31);
        }
        square = next;
    }
}

Column least(Column a, Column b) {
    return a < b ? a : b;
}

Column apart(Column a, Column b) {
    return (a > b ? a : b) - least(a, b);
}

/// If both neighbours lie on one side of the corner, that is furthest from the estimate. So no
/// distance needs a ninth bit.
Column paeth_of(Column left, Column above, Column corner) {
    const Column to_left = apart(above, corner);
    const Column to_above = apart(left, corner);
    const auto on_one_side = (least(left, corner) == corner) == (least(above, corner) == corner);
    const Column to_corner = apart(to_left, to_above) | reinterpret_cast<Column>(on_one_side);
    const Column to_other = least(to_above, to_corner);
    return least(to_left, to_other) == to_left ? left : to_other == to_above ? above : corner;
}

/// Paeth's rule gives the simpler predictions too, once it sees zeros for the other neighbours.
struct RowMasks {
    Column left{};
    Column above{};
    Column corner{};
    Column average{};

    void set(std::size_t lane, Predictor predictor) {
        const auto mask = [&](Predictor own) -> std::uint8_t {
            return predictor == own || predictor >= Predictor::average ? 0xFF : 0;
        };
        left[lane] = mask(Predictor::left);
        above[lane] = mask(Predictor::above);
        corner[lane] = mask(Predictor::paeth);
        average[lane] = predictor == Predictor::average ? 0xFF : 0;
    }
};

template <bool has_averages>
void reconstruct_skewed(const std::uint8_t* lines, std::size_t size, std::size_t step,
                        std::uint8_t* rows, std::size_t pitch, const RowMasks masks) {
    constexpr Column numbers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    constexpr std::size_t kept = 8;
    const Column starts = numbers * static_cast<std::uint8_t>(step);
    const std::uint8_t* top = rows - pitch;
    // The last columns of the square before, and then this one's.
    std::array<Column, kept + lanes> made{};
    std::array<Column, kept + lanes> over{};
    for (std::size_t x = 0; x < size + (lanes - 1) * step; x += lanes) {
        Square square;
        for (std::size_t y = 0; y < lanes; ++y)
            std::memcpy(&square[y], lines + 1 + x + y * (size + 1 - step), lanes);
        transpose(square);
        for (std::size_t i = 0; x < lanes * step && i < lanes; ++i)
            square[i] = starts <= static_cast<std::uint8_t>(x + i) ? square[i] : Column{};
        for (std::size_t i = 0; i < lanes; ++i) {
            const Column before = made[kept + i - step];
            using Words = std::uint32_t __attribute__((vector_size(lanes)));
            const Column upper = __builtin_shufflevector(before, Column{}, 16, 0, 1, 2, 3, 4, 5, 6,
                                                         7, 8, 9, 10, 11, 12, 13, 14) |
                                 reinterpret_cast<Column>(Words{top[x + i]});
            const Column left = before & masks.left;
            const Column above = upper & masks.above;
            Column prediction = paeth_of(left, above, over[kept + i - step] & masks.corner);
            if constexpr (has_averages)
                prediction ^=
                    (prediction ^ ((left & above) + ((left ^ above) >> 1))) & masks.average;
            over[kept + i] = upper;
            made[kept + i] = square[i] += prediction;
        }
        std::copy_n(&made[lanes], kept, made.begin());
        std::copy_n(&over[lanes], kept, over.begin());
        transpose(square);
        for (std::size_t y = 0; y < lanes; ++y)
            std::memcpy(rows + x + y * (pitch - step), &square[y], lanes);
    }
}

} // namespace

void reconstruct(const std::uint8_t* lines, std::size_t size, std::size_t step, std::uint8_t* rows,
                 std::size_t pitch) {
    RowMasks masks;
    bool looks_left = false;
    bool has_averages = false;
    for (std::size_t y = 0; y < lanes; ++y) {
        const auto predictor = static_cast<Predictor>(lines[y * (size + 1)]);
        masks.set(y, predictor);
        looks_left |= masks.left[y] != 0;
        has_averages |= predictor == Predictor::average;
    }
    if (looks_left) {
        (has_averages ? reconstruct_skewed<true> : reconstruct_skewed<false>)(lines, size, step,
                                                                              rows, pitch, masks);
        return;
    }
    for (std::size_t y = 0; y < lanes; ++y) {
        const std::uint8_t* __restrict line = lines + y * (size + 1) + 1;
        const std::uint8_t* __restrict above = rows + y * pitch - pitch;
        std::uint8_t* __restrict row = rows + y * pitch;
        const std::uint8_t mask = masks.above[y];
        for (std::size_t x = 0; x < size; ++x)
            row[x] = static_cast<std::uint8_t>(line[x] + (above[x] & mask));
    }
}

} // namespace clfilter
