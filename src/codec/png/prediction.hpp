#pragma once

#include <cstddef>
#include <cstdint>

// PNG stores each byte as its difference from a prediction. The format calls these "filters".

namespace clfilter {

enum class Predictor : std::uint8_t { none, left, above, average, paeth };

/// Writes the differences for the `size` bytes of `row`, whose pixels are `step` bytes apart.
void subtract_prediction(Predictor predictor, const std::uint8_t* row, const std::uint8_t* above,
                         std::size_t size, std::size_t step, std::uint8_t* differences);

} // namespace clfilter
