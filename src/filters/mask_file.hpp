#pragma once

#include <string>
#include <vector>

namespace clfilter {

inline constexpr double largest_weight = 1e6;

/// The weights of a convolution.
struct WeightMask {
    int rows = 0;
    std::vector<double> weights; ///< Row by row.

    [[nodiscard]] int columns() const {
        return rows > 0 ? static_cast<int>(weights.size()) / rows : 0;
    }
};

/// Reads a text file with a row on each line. A usage Error if it can be read in two ways.
WeightMask read_mask(const std::string& path);

} // namespace clfilter
