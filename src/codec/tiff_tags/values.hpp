#pragma once

#include "image/tiff_tags.hpp"

#include <string_view>

namespace clfilter {

/// The numbers of a value of any numeric type.
std::vector<double> numbers_in(const TiffValue& value);
/// The same for one of `tags`; none if it is not there.
std::vector<double> numbers_in(const TiffTags& tags, int tag);
/// The one number that such a tag has as text, which may be "nan" or "inf".
std::optional<double> number_in_text(const TiffTags& tags, int tag);

TiffValue byte_value(std::string bytes);
TiffValue short_value(const std::vector<int>& numbers);
TiffValue double_value(const std::vector<double>& numbers);
/// The nearest fraction, so that a number that was read from one is written as it was.
TiffValue rational_value(double number);
TiffValue text_value(std::string_view text);

} // namespace clfilter
