#pragma once

#include <string>
#include <string_view>

namespace clfilter {

/// "hint: ..." with its line end, for a compiler error that beginners meet; otherwise nothing.
/// `code` is the line that the error is on, without comments, or empty.
std::string hint_for(std::string_view message, std::string_view code);

} // namespace clfilter
