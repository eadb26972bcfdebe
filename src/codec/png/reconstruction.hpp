#pragma once

#include <cstddef>
#include <cstdint>

// From a PNG's lines back to its rows.

namespace clfilter {

/// The rows that `reconstruct` makes at once.
constexpr std::size_t reconstructed_rows = 16;
/// The bytes after its lines, and on both sides of each row, that it may touch.
constexpr std::size_t reconstruction_slack = 144;

/// `lines` follow one another, each a predictor's number and then `size` differences. The
/// rows lie `pitch` apart from `rows` on, and the one above them lies before. Pixels are `step`
/// bytes, at most 8.
void reconstruct(const std::uint8_t* lines, std::size_t size, std::size_t step, std::uint8_t* rows,
                 std::size_t pitch);

} // namespace clfilter
