#include "codec/missing_value.hpp"

#include "base/controls.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/tiff_tags/values.hpp"

namespace clfilter {

std::optional<Missing> missing_value(const InputFile& file, const Metadata& metadata,
                                     PixelFormat format, const NoData& wish) {
    std::optional<double> value;
    if (wish.source == NoData::Source::given)
        value = wish.value;
    else if (wish.source == NoData::Source::file && metadata.tiff.verbatim)
        value = number_in_text(metadata.tiff, tag::gdal_no_data);
    if (!value)
        return std::nullopt;
    const Scalar type = metadata.number.value_or(scalar_for(format.sample));
    // The last 64-bit integer is no double, and is rounded up to one.
    const bool is_last = size_of(type) == 8 && fits(Number{*value} - 1, type);
    if (is_real(type) || is_last || fits(*value, type))
        return Missing{static_cast<float>(*value), type};
    if (wish.source == NoData::Source::given)
        file.fail(fmt::format("its samples are {}, so none can be {} {}", number_type_name(type),
                              Control::nodata, *value));
    return std::nullopt;
}

} // namespace clfilter
