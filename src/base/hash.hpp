#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clfilter {

// XXH3, whose values are fixed by its specification: they may be stored and compared across
// machines.

std::uint64_t hash64(std::string_view bytes);
/// 128 bits, as 32 hexadecimal digits.
std::string digest(std::string_view bytes);

} // namespace clfilter
