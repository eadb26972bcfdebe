#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// PNG stores each byte as its difference from a prediction. The format calls these "filters".

namespace clfilter {

enum class Predictor : std::uint8_t { none, left, above, average, paeth };

/// Writes the differences for the `size` bytes of `row`, whose pixels are `step` bytes apart.
void subtract_prediction(Predictor predictor, const std::uint8_t* row, const std::uint8_t* above,
                         std::size_t size, std::size_t step, std::uint8_t* differences);

/// The bytes past the end of each line and row that `add_predictions` may touch.
constexpr std::size_t prediction_slack = 8;

/// The inverse, for two rows. Each of the `lines` is a predictor's number and then differences.
/// A pixel must wait for the one before it, and a second row gives the processor work meanwhile.
void add_predictions(const std::array<const std::uint8_t*, 2>& lines, const std::uint8_t* above,
                     std::size_t size, std::size_t step, const std::array<std::uint8_t*, 2>& rows);

} // namespace clfilter
