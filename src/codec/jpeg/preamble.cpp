#include "base/sizes.hpp"
#include "codec/density.hpp"
#include "codec/exif.hpp"
#include "codec/jpeg/markers.hpp"
#include "codec/jpeg/segments.hpp"
#include "codec/metadata_size.hpp"
#include "codec/photoshop.hpp"
#include "codec/xmp/xmp.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

constexpr std::size_t longest_segment = 65533;
static_assert(jpeg_xmp_room == longest_segment - jpeg_prefix::xmp.size());
/// Each piece of a profile has its number and the count of pieces, a byte each.
constexpr std::size_t icc_piece = longest_segment - jpeg_prefix::icc.size() - 2;

std::string two_bytes(std::uint64_t value) {
    return number_bytes(value, 2, Endian::big);
}

/// `data` over as many segments as it needs. `prefix_at` is given each piece's offset.
template <typename Prefix>
std::string spread(int code, std::string_view data, Prefix prefix_at) {
    std::string bytes;
    for (std::size_t at = 0; at < data.size();) {
        const std::string prefix(prefix_at(at));
        const std::string_view piece = data.substr(at, longest_segment - prefix.size());
        bytes += jpeg_segment(code, prefix, piece);
        at += piece.size();
    }
    return bytes;
}

/// By what share JFIF's whole numbers would be off, in a unit of this many to an inch.
double rounding_error(const Density& density, double units) {
    const auto error = [&](double value) {
        return std::abs(std::round(std::clamp(value / units, 1.0, 65535.0)) * units / value - 1);
    };
    return std::max(error(density.x), error(density.y));
}

/// The unit, and the densities across and down.
std::string jfif_density(const Density& density) {
    constexpr double tolerance = 0.05;
    const double in_inches = rounding_error(density, 1);
    const double in_centimetres = rounding_error(density, centimetres_an_inch);
    if (!density.per_inch || std::min(in_inches, in_centimetres) > tolerance) {
        const auto [x, y] = nearest_fraction(density.x / density.y, 0xFFFF);
        return '\0' + two_bytes(x) + two_bytes(y);
    }
    const bool metric =
        in_inches > tolerance || (density.metric && in_centimetres <= in_inches + 1e-9);
    const auto rounded = [&](double value) {
        return two_bytes(
            std::lround(std::clamp(metric ? value / centimetres_an_inch : value, 1.0, 65535.0)));
    };
    return (metric ? '\2' : '\1') + rounded(density.x) + rounded(density.y);
}

} // namespace

bool jfif_holds(const Density& density) {
    return !density.per_inch ||
           rounding_error(density, density.metric ? centimetres_an_inch : 1) < 5e-4;
}

void drop_what_jpeg_cannot_hold(Metadata& metadata) {
    const auto limit = [&](std::string& data, std::size_t room, Loss::Kind kind, const char* name) {
        if (data.size() > room) {
            data.clear();
            add_loss(metadata, {kind, fmt::format("the {}, which is too large for JPEG", name)});
        }
    };
    if (const std::size_t room = longest_segment - exif_prefix.size();
        metadata.exif.size() > room && !shrink_exif(metadata.exif, room))
        add_loss(metadata,
                 {Loss::Kind::metadata, "the largest EXIF fields, which are too large for JPEG"});
    limit(metadata.xmp, jpeg_xmp_room, Loss::Kind::metadata, "XMP");
    limit(metadata.icc, 255 * icc_piece, Loss::Kind::content, "colour profile");
}

std::string jpeg_preamble(const Metadata& metadata, bool has_jfif) {
    constexpr int version = 0x0101;
    std::string bytes = "\xFF\xD8";
    if (has_jfif)
        bytes += jpeg_segment(marker::app0, jpeg_prefix::jfif,
                              two_bytes(version) +
                                  jfif_density(metadata.density.value_or(Density{1, 1, false})) +
                                  two_bytes(0));
    if (!metadata.exif.empty())
        bytes += jpeg_segment(marker::app1, exif_prefix, metadata.exif);
    if (!metadata.xmp.empty())
        bytes += jpeg_segment(marker::app1, jpeg_prefix::xmp, metadata.xmp);
    if (const std::string& extension = metadata.extended_xmp; !extension.empty()) {
        const std::string prefix = std::string(jpeg_prefix::extended_xmp) +
                                   extended_xmp_name(metadata.xmp) +
                                   number_bytes(extension.size(), 4, Endian::big);
        bytes += spread(marker::app1, extension,
                        [&](std::size_t at) { return prefix + number_bytes(at, 4, Endian::big); });
    }
    bytes += spread(marker::app2, metadata.icc, [&](std::size_t at) {
        return std::string(jpeg_prefix::icc) +
               two_bytes((at / icc_piece + 1) << 8 | divide_up(metadata.icc.size(), icc_piece));
    });
    bytes += spread(marker::app13, iptc_resource(metadata.iptc) + metadata.photoshop,
                    [](std::size_t) { return jpeg_prefix::photoshop; });
    for (const auto& [code, data] : metadata.jpeg_segments)
        if (code != marker::end_of_image)
            bytes += jpeg_segment(code, "", data);
    for (const std::string& comment : metadata.comments)
        bytes += spread(marker::comment, comment, [](std::size_t) { return ""; });
    return bytes;
}

std::string jpeg_trailer(const Metadata& metadata) {
    const auto found =
        std::ranges::find(metadata.jpeg_segments, marker::end_of_image, &JpegSegment::marker);
    return found == metadata.jpeg_segments.end() ? "" : found->data;
}

} // namespace clfilter
