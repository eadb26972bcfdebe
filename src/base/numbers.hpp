#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace clfilter {

// These read the whole text or nothing, the same way in every locale.

std::optional<std::int64_t> parse_integer(std::string_view text);
/// Finite values only.
std::optional<double> parse_real(std::string_view text);
/// "WIDTHxHEIGHT", both positive.
std::optional<std::pair<int, int>> parse_size(std::string_view text);

} // namespace clfilter
