#pragma once

#include "filters/text_table.hpp"

#include <array>

namespace clfilter {

/// The content of a .cube file: three curves, or a cube of colours.
struct Cube {
    bool is_3d = false;
    int size = 0; ///< Entries along one axis.
    std::array<double, 3> domain_min{0, 0, 0};
    std::array<double, 3> domain_max{1, 1, 1};
    /// White is 1. In a cube red varies fastest, and blue slowest.
    std::vector<std::array<double, 3>> entries;
};

Cube parse_cube(const TextTable& file);

} // namespace clfilter
