#include "codec/png/prediction.hpp"

#include <cstring>

namespace clfilter {
namespace {

// Eight bytes are the widest pixel. Widened, they fill the vector that every 64-bit CPU has.
using Bytes = std::uint8_t __attribute__((vector_size(8)));
using Lanes = std::int16_t __attribute__((vector_size(16)));

Lanes load(const std::uint8_t* from) {
    Bytes bytes;
    std::memcpy(&bytes, from, sizeof bytes);
    return __builtin_convertvector(bytes, Lanes);
}

void store(Lanes lanes, std::uint8_t* to) {
    const Bytes bytes = __builtin_convertvector(lanes, Bytes);
    std::memcpy(to, &bytes, sizeof bytes);
}

/// Whichever neighbour is nearest to left + above - corner. `T` is `Lanes` or one of its lanes.
template <typename T>
T paeth(T left, T above, T corner) {
    const auto distance = [](T difference) {
        const auto negated = static_cast<T>(-difference);
        return difference > negated ? difference : negated;
    };
    const auto down = static_cast<T>(left - corner);
    const auto across = static_cast<T>(above - corner);
    const T to_left = distance(across);
    const T to_above = distance(down);
    const T to_corner = distance(static_cast<T>(down + across));
    const T other = to_above > to_corner ? corner : above;
    const T to_other = to_above < to_corner ? to_above : to_corner;
    return to_left > to_other ? other : left;
}

/// Calls `use` with the function of (left, above, corner) that `predictor` stands for.
template <typename T, typename Use>
void with_prediction(Predictor predictor, Use use) {
    if (predictor == Predictor::none)
        use([](T, T, T) { return T{}; });
    else if (predictor == Predictor::left)
        use([](T left, T, T) { return left; });
    else if (predictor == Predictor::above)
        use([](T, T above, T) { return above; });
    else if (predictor == Predictor::average)
        use([](T left, T above, T) { return static_cast<T>((left + above) >> 1); });
    else
        use([](T left, T above, T corner) { return paeth(left, above, corner); });
}

} // namespace

void subtract_prediction(Predictor predictor, const std::uint8_t* row, const std::uint8_t* above,
                         std::size_t size, std::size_t step, std::uint8_t* differences) {
    with_prediction<std::int16_t>(predictor, [=](auto predict) {
        for (std::size_t i = 0; i < step; ++i)
            differences[i] = static_cast<std::uint8_t>(row[i] - predict(0, above[i], 0));
        for (std::size_t i = step; i < size; ++i)
            differences[i] = static_cast<std::uint8_t>(
                row[i] - predict(row[i - step], above[i], above[i - step]));
    });
}

void add_predictions(const std::array<const std::uint8_t*, 2>& lines, const std::uint8_t* above,
                     std::size_t size, std::size_t step, const std::array<std::uint8_t*, 2>& rows) {
    with_prediction<Lanes>(static_cast<Predictor>(lines[0][0]), [=](auto predict_upper) {
        with_prediction<Lanes>(static_cast<Predictor>(lines[1][0]), [=](auto predict_lower) {
            Lanes corner{};
            Lanes upper{};
            Lanes lower{};
            for (std::size_t i = 0; i < size; i += step) {
                const Lanes top = load(above + i);
                const Lanes middle =
                    (load(lines[0] + 1 + i) + predict_upper(upper, top, corner)) & 0xFF;
                lower = (load(lines[1] + 1 + i) + predict_lower(lower, middle, upper)) & 0xFF;
                upper = middle;
                corner = top;
                store(upper, rows[0] + i);
                store(lower, rows[1] + i);
            }
        });
    });
}

} // namespace clfilter
