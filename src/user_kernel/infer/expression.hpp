#pragma once

#include "base/scalar.hpp"

#include <optional>
#include <string_view>

namespace clfilter {

/// The values of `w` and `h`.
struct ImageSize {
    int width = 0;
    int height = 0;

    [[nodiscard]] int pixels() const { return width * height; }
    friend bool operator==(ImageSize, ImageSize) = default;
};

/// Whether `text` is expressions, separated by commas: numbers as C writes them, `w`, `h`,
/// parentheses and + - * / %.
bool is_number_list(std::string_view text);

/// The values of such a list, each of which fits `type`. For an integer type, division is C's.
/// Anything else is a usage Error whose message completes "NAME ...".
std::vector<Number> evaluate_list(std::string_view text, Scalar type,
                                  const std::optional<ImageSize>& size);

} // namespace clfilter
