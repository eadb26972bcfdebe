#include "codec/png/prediction.hpp"

#include <algorithm>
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
    if (predictor == Predictor::left)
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
    if (predictor == Predictor::none) {
        std::memcpy(differences, row, size);
        return;
    }
    with_prediction<std::int16_t>(predictor, [=](auto predict) {
        for (std::size_t i = 0; i < step; ++i)
            differences[i] = static_cast<std::uint8_t>(row[i] - predict(0, above[i], 0));
        for (std::size_t i = step; i < size; ++i)
            differences[i] = static_cast<std::uint8_t>(
                row[i] - predict(row[i - step], above[i], above[i - step]));
    });
}

void add_prediction(Predictor predictor, const std::uint8_t* differences, const std::uint8_t* above,
                    std::size_t size, std::size_t step, std::uint8_t* row) {
    if (predictor == Predictor::none) {
        std::memcpy(row, differences, size);
        return;
    }
    // Each pixel needs the one before it, so only its own bytes can be made at once.
    const std::size_t stride = predictor == Predictor::above ? sizeof(Bytes) : step;
    with_prediction<Lanes>(predictor, [=](auto predict) {
        Lanes left{};
        Lanes corner{};
        for (std::size_t i = 0; i < size; i += stride) {
            const Lanes up = load(above + i);
            left = (load(differences + i) + predict(left, up, corner)) & 0xFF;
            store(left, row + i);
            corner = up;
        }
    });
}

} // namespace clfilter
