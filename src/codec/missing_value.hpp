#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// The value for the missing samples of a page: the user's, or else that of GDAL's tag. A value
/// that the samples cannot have marks none of them, and from the user it is an Error of `file`.
/// `codes` is null unless the samples are such.
std::optional<Missing> missing_value(const InputFile& file, const Metadata& metadata,
                                     PixelFormat format, const NoData& wish, const Codes* codes);

} // namespace clfilter
