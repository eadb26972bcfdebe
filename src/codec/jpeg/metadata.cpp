#include "codec/jpeg/metadata.hpp"

#include "base/text.hpp"
#include "codec/density.hpp"
#include "codec/exif.hpp"
#include "codec/jpeg/markers.hpp"
#include "codec/metadata_size.hpp"
#include "codec/photoshop.hpp"
#include "codec/thumbnails.hpp"
#include "codec/xmp/xmp.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

using namespace std::string_view_literals;

struct Kind {
    int app; ///< The n of APPn.
    std::string_view prefix;

    [[nodiscard]] bool matches(const JpegSegment& segment) const {
        return segment.marker == marker::app0 + app && segment.data.starts_with(prefix);
    }
};

/// Previews, notes on how the old pixels were coded, and pointers to what follows the image.
constexpr auto harmless = std::to_array<Kind>({
    {0, "JFXX"},
    {0, "AVI1"},
    {2, "FPXR"},
    {2, jpeg_prefix::gain_map},
    {4, "FPXR"},
    {4, "SCALADO"},
    {13, "Adobe_CM"},
    {14, "Adobe"},
});

/// Settings of cameras and editors, which hold no offset and no picture.
constexpr auto carried = std::to_array<Kind>({
    {0, "Ocad"},       {3, "Meta\0"sv}, {3, "META\0"sv}, {5, "RMETA"},
    {5, "ssuniqueid"}, {6, "EPPIM"},    {6, "GoPro"},    {7, "\x1AQualcomm"},
    {7, "PENTAX"},     {7, "HUAWEI"},   {7, "DJI-DBG"},  {9, "Media Jukebox"},
    {10, "AROT"},      {10, "UNICODE"}, {12, "Ducky"},   {12, "[picture info]"},
    {12, "OLYMPUS"},   {12, "Agfa"},    {15, "Q"},
});

/// Photoshop's "Save for Web" mostly notes nothing but the quality of the old coding.
bool is_quality_note(const JpegSegment& segment) {
    constexpr std::string_view heading = "Ducky\0\1\0\4"sv;
    return Kind{12, heading}.matches(segment) &&
           segment.data.find_first_not_of('\0', heading.size() + 4) == std::string::npos;
}

std::optional<Density> jfif_density(std::string_view jfif) {
    const std::uint32_t unit = big_endian(jfif, 7, 1);
    const double scale = unit == 2 ? centimetres_an_inch : 1;
    const Density density{big_endian(jfif, 8, 2) * scale, big_endian(jfif, 10, 2) * scale,
                          unit != 0, unit == 2};
    if (density.x > 0 && density.y > 0 && (density.per_inch || density.x != density.y))
        return density;
    return std::nullopt;
}

/// JFIF's density comes first, unless it has no unit or is only EXIF's in whole numbers.
bool is_better(const Density& exif, const Density& jfif) {
    const double step = jfif.metric ? centimetres_an_inch : 1;
    if (!jfif.per_inch)
        return exif.per_inch && std::abs(exif.x / exif.y * jfif.y / jfif.x - 1) < 0.01;
    return exif.per_inch && std::abs(exif.x - jfif.x) < step && std::abs(exif.y - jfif.y) < step;
}

Loss loss_of(const JpegSegment& segment) {
    const std::string_view data = segment.data;
    if (segment.marker == marker::app11 && contains(data, "c2pa"))
        return {Loss::Kind::metadata, "the content credentials (C2PA)"};
    const std::string_view start = data.substr(0, 32);
    const std::string name(start.begin(),
                           std::ranges::find_if(start, [](char c) { return c < ' ' || c > '~'; }));
    return {.what = fmt::format("the APP{} segment{}", segment.marker - marker::app0,
                                name.size() < 4 ? "" : " " + quote(name))};
}

} // namespace

void JpegMetadataReader::take(JpegSegment segment) {
    std::string_view rest = segment.data;
    const auto is = [&](int code, std::string_view prefix) {
        const bool found = segment.marker == code && rest.starts_with(prefix);
        rest.remove_prefix(found ? prefix.size() : 0);
        return found;
    };
    if (rest.find_first_not_of("\0\xFF"sv) == std::string_view::npos)
        return; // Padding.
    if (segment.marker == marker::comment) {
        metadata_.comments.push_back(std::move(segment.data));
    } else if (is(marker::app0, jpeg_prefix::jfif)) {
        metadata_.density = jfif_density(segment.data);
    } else if (rest.size() >= exif_prefix.size() && is(marker::app1, exif_prefix.substr(0, 5))) {
        take_exif_part(rest.substr(1));
    } else if (is(marker::app1, jpeg_prefix::xmp)) {
        take_xmp(metadata_, rest);
    } else if (is(marker::app1, jpeg_prefix::extended_xmp)) {
        xmp_pieces_.emplace_back(rest);
    } else if (rest.size() >= jpeg_prefix::icc.size() + 2 && is(marker::app2, jpeg_prefix::icc)) {
        profile_pieces_.emplace(big_endian(rest, 0, 1), rest.substr(2));
        profile_count_ = big_endian(rest, 1, 1);
    } else if (is(marker::app2, jpeg_prefix::mpf)) {
        picture_index_ = rest;
    } else if (is(marker::app13, jpeg_prefix::photoshop)) {
        photoshop_ += rest;
    } else {
        take_other(std::move(segment));
    }
}

void JpegMetadataReader::take_exif_part(std::string_view block) {
    // Some cameras continue a long block in further segments.
    if (exif_.empty() || DirectoryReader::over(block).first() == 0)
        exif_ += block;
    else if (block != exif_)
        add_loss(metadata_, {Loss::Kind::metadata, "a second EXIF block"});
}

void JpegMetadataReader::take_other(JpegSegment segment) {
    const auto matches = [&](const Kind& kind) { return kind.matches(segment); };
    if (is_quality_note(segment))
        return;
    if (segment.data.starts_with("FPXR") && contains(segment.data, "A\0u\0d\0i\0o\0"sv))
        add_loss(metadata_, {.what = "the sound recording"});
    else if (std::ranges::any_of(carried, matches) && !holds_jpeg(segment.data))
        metadata_.jpeg_segments.push_back(std::move(segment));
    else if (std::ranges::none_of(harmless, matches))
        add_loss(metadata_, loss_of(segment));
}

void JpegMetadataReader::join_profile() {
    std::size_t count = 0;
    std::string_view before;
    for (const auto& [number, piece] : profile_pieces_) {
        if (piece == before && profile_pieces_.size() > profile_count_)
            continue; // Some editors write the profile twice.
        if (count++ < std::max<std::size_t>(profile_count_, 1))
            metadata_.icc += piece;
        else
            add_loss(metadata_, {.what = "a second colour profile"});
        before = piece;
    }
    if (count < profile_count_) {
        metadata_.icc.clear();
        add_loss(metadata_, {.what = "the colour profile, of which a part is missing"});
    }
}

/// Each piece has the extension's name, its whole size and the piece's offset in it.
void JpegMetadataReader::join_extended_xmp() {
    constexpr std::size_t heading = 40;
    if (xmp_pieces_.empty())
        return;
    const std::string name = extended_xmp_name(metadata_.xmp);
    const std::size_t others = std::erase_if(xmp_pieces_, [&](const std::string& piece) {
        return name.empty() || piece.size() < heading || !piece.starts_with(name);
    });
    std::ranges::sort(xmp_pieces_);
    std::string& whole = metadata_.extended_xmp;
    for (const std::string& piece : xmp_pieces_)
        if (big_endian(piece, 36, 4) == whole.size())
            whole.append(piece, heading);
    if (!xmp_pieces_.empty() && whole.size() != big_endian(xmp_pieces_.front(), 32, 4))
        whole.clear();
    if (others > 0 || whole.empty())
        add_loss(metadata_, {Loss::Kind::metadata, "extended XMP that is incomplete or unused"});
}

void JpegMetadataReader::finish() {
    join_profile();
    join_extended_xmp();
    if (const auto exact = exif_density(exif_);
        exact && (!metadata_.density || is_better(*exact, *metadata_.density)))
        metadata_.density = exact;
    take_photoshop(metadata_, photoshop_);
    take_exif(metadata_, exif_);
}

} // namespace clfilter
