#pragma once

#include <cstddef>
#include <cstdint>

// PNG stores each byte as its difference from a prediction. The format calls these "filters".

namespace clfilter {

enum class Predictor : std::uint8_t { none, left, above, average, paeth };

/// Writes the differences for the `size` bytes of `row`, whose pixels are `step` bytes apart.
void subtract_prediction(Predictor predictor, const std::uint8_t* row, const std::uint8_t* above,
                         std::size_t size, std::size_t step, std::uint8_t* differences);

/// The bytes past the end of each of its three rows that `add_prediction` may touch.
constexpr std::size_t prediction_slack = 8;

/// The inverse. The rows must not overlap.
void add_prediction(Predictor predictor, const std::uint8_t* differences, const std::uint8_t* above,
                    std::size_t size, std::size_t step, std::uint8_t* row);

} // namespace clfilter
