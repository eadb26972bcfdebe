#pragma once

#include <string>
#include <string_view>

namespace clfilter {

/// A user's text as one cell. It is quoted, made `printable`, and given a leading apostrophe if a
/// spreadsheet might take it for a formula, a number or a date.
std::string csv_text(std::string_view text);

} // namespace clfilter
