#include "codec/png/prediction.hpp"

namespace clfilter {
namespace {

using Short = std::int16_t;

/// Whichever neighbour is nearest to left + above - corner.
Short paeth(Short left, Short above, Short corner) {
    const auto distance = [](Short difference) {
        const auto negated = static_cast<Short>(-difference);
        return difference > negated ? difference : negated;
    };
    const auto down = static_cast<Short>(left - corner);
    const auto across = static_cast<Short>(above - corner);
    const Short to_left = distance(across);
    const Short to_above = distance(down);
    const Short to_corner = distance(static_cast<Short>(down + across));
    const Short other = to_above > to_corner ? corner : above;
    const Short to_other = to_above < to_corner ? to_above : to_corner;
    return to_left > to_other ? other : left;
}

} // namespace

void subtract_prediction(Predictor predictor, const std::uint8_t* row, const std::uint8_t* above,
                         std::size_t size, std::size_t step, std::uint8_t* differences) {
    const auto subtract = [=](auto predict) {
        for (std::size_t i = 0; i < step; ++i)
            differences[i] = static_cast<std::uint8_t>(row[i] - predict(0, above[i], 0));
        for (std::size_t i = step; i < size; ++i)
            differences[i] = static_cast<std::uint8_t>(
                row[i] - predict(row[i - step], above[i], above[i - step]));
    };
    if (predictor == Predictor::none)
        subtract([](Short, Short, Short) { return Short{}; });
    else if (predictor == Predictor::left)
        subtract([](Short left, Short, Short) { return left; });
    else if (predictor == Predictor::above)
        subtract([](Short, Short upper, Short) { return upper; });
    else if (predictor == Predictor::average)
        subtract(
            [](Short left, Short upper, Short) { return static_cast<Short>((left + upper) >> 1); });
    else
        subtract([](Short left, Short upper, Short corner) { return paeth(left, upper, corner); });
}

} // namespace clfilter
