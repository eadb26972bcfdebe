#pragma once

#include <string>
#include <string_view>

// Users' text that stays text in a report.

namespace clfilter {

/// One cell. It is quoted, made `printable`, and given a leading apostrophe if a spreadsheet might
/// take it for a formula, a number or a date.
std::string csv_text(std::string_view text);

/// For an element or an attribute.
std::string xml_text(std::string_view text);

} // namespace clfilter
