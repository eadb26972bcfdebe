#pragma once

#include <optional>

namespace clfilter {

/// How far a number may be from the expected one, as far as the user has said. The parts add up.
struct Tolerance {
    std::optional<double> absolute;
    std::optional<double> relative; ///< A share of the size of the largest number among them all.

    [[nodiscard]] double for_numbers_up_to(double largest) const {
        return absolute.value_or(0) + relative.value_or(0) * largest;
    }
};

} // namespace clfilter
