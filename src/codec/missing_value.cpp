#include "codec/missing_value.hpp"

#include "base/controls.hpp"
#include "codec/tiff_tags/catalog.hpp"
#include "codec/tiff_tags/values.hpp"

namespace clfilter {

std::optional<Missing> missing_value(const InputFile& file, const Metadata& metadata,
                                     PixelFormat format, const NoData& wish, const Codes* codes) {
    const TiffTags& tags = metadata.tiff;
    const bool is_given = wish.source == NoData::Source::given;
    const std::optional<double> value = is_given ? std::optional(wish.value)
                                        : wish.source == NoData::Source::file
                                            ? number_in_text(tags, tag::gdal_no_data)
                                            : std::nullopt;
    if (!value)
        return std::nullopt;
    const auto none = [&](const std::string& samples) -> std::optional<Missing> {
        if (is_given)
            file.fail(fmt::format("its samples {}, so none can be {} {}", samples, Control::nodata,
                                  *value));
        return std::nullopt;
    };
    const Scalar type = codes ? codes->type : metadata.number.value_or(scalar_for(format.sample));
    if (codes && !codes->are_labels && codes->highest > 0 && *value > codes->highest)
        return none(fmt::format("go up to {}", codes->highest));
    if (!codes && tags.stretched) {
        const double last = std::exp2(metadata.bits) - 1;
        if (!fits(*value, type) || *value > last)
            return none(fmt::format("have {} bits", metadata.bits));
        return Missing{static_cast<float>(std::round(*value * format.white() / last)), type};
    }
    if (!codes &&
        (metadata.has_palette || metadata.bits > 0 || (tags.samples > 0 && !tags.verbatim)))
        return none("are read as the shades that they show");
    if (type == Scalar::f16 && std::isfinite(*value)) {
        Bytes half;
        append_scalar(half, *value, type);
        return Missing{static_cast<float>(scalar_at(half, 0, type)), type};
    }
    // The last 64-bit integer is no double, and is rounded up to one.
    const bool is_last = size_of(type) == 8 && fits(Number{*value} - 1, type);
    if (is_real(type) || is_last || fits(*value, type))
        return Missing{static_cast<float>(*value), type, *value};
    return none("are " + number_type_name(type));
}

} // namespace clfilter
