#include "base/sizes.hpp"
#include "codec/exif.hpp"
#include "codec/png/deflate.hpp"
#include "codec/png/png.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

constexpr std::string_view xmp_keyword = "XML:com.adobe.xmp";
constexpr double inches_a_metre = 1 / 0.0254;
/// For all of a file's metadata as stored, and for any one item once it is inflated.
constexpr std::size_t most_bytes = 32 * mebibyte;

/// Takes `text` past its next NUL, and returns what stood before that.
std::string_view take_string(std::string_view& text) {
    const std::string_view first = text.substr(0, text.find('\0'));
    text.remove_prefix(std::min(first.size() + 1, text.size()));
    return first;
}

void take_text(Metadata& metadata, PngChunk chunk) {
    std::string_view rest = chunk.data;
    const std::string_view keyword = take_string(rest);
    if (keyword == xmp_keyword && chunk.type == "iTXt" && rest.size() > 2) {
        const bool compressed = rest[0] != 0;
        rest.remove_prefix(2);
        take_string(rest); // The language.
        take_string(rest); // The keyword in that language.
        metadata.xmp = compressed ? inflate_whole(rest, most_bytes) : std::string(rest);
    } else if (keyword == xmp_keyword && !rest.empty()) {
        metadata.xmp =
            chunk.type == "zTXt" ? inflate_whole(rest.substr(1), most_bytes) : std::string(rest);
    } else if (!keyword.starts_with("exif:") && !keyword.starts_with("Raw profile type")) {
        // Those two are ImageMagick's copies of other metadata, which would go stale.
        metadata.png_text.push_back(std::move(chunk));
    }
}

std::optional<Density> density_of(std::string_view data) {
    const bool per_metre = big_endian(data, 8, 1) == 1;
    const auto dots = [&](std::size_t at) -> double {
        const double stored = big_endian(data, at, 4);
        if (!per_metre)
            return stored;
        // 300 dpi is stored as 11811 a metre, and should not come back as 299.9994.
        const double whole = std::round(stored / inches_a_metre);
        return std::round(whole * inches_a_metre) == stored ? whole : stored / inches_a_metre;
    };
    if (dots(0) > 0 && dots(4) > 0)
        return Density{dots(0), dots(4), per_metre};
    return std::nullopt;
}

} // namespace

std::string png_chunk(std::string_view type, std::string_view data) {
    std::string chunk = number_bytes(data.size(), 4, Endian::big);
    chunk.reserve(data.size() + 12);
    chunk.append(type).append(data);
    chunk += number_bytes(update_crc(0, std::string_view(chunk).substr(4)), 4, Endian::big);
    return chunk;
}

Metadata read_png_metadata(InputFile& file, const PngHeader& header) {
    Metadata metadata;
    std::string exif;
    std::size_t allowance = most_bytes;
    for (const ChunkPlace& place : header.others) {
        const std::string& type = place.type;
        const bool critical = (type[0] & 0x20) == 0;
        if (critical && type != "IHDR" && type != "PLTE")
            file.fail(fmt::format("the PNG chunk {} is not supported", type));
        if (place.size > allowance)
            continue;
        allowance -= place.size;
        std::string data = file.bytes_at(place.data, place.size);
        if (update_crc(update_crc(0, type), data) !=
            big_endian(file.bytes_at(place.end() - 4, 4), 0, 4)) {
            if (critical || type == "tRNS")
                file.fail(fmt::format("damaged PNG: the checksum of its {} chunk is wrong", type));
        } else if (type == "iCCP") {
            std::string_view rest = data;
            take_string(rest);
            metadata.icc = rest.empty() ? "" : inflate_whole(rest.substr(1), most_bytes);
        } else if (type == "eXIf") {
            exif = std::move(data);
        } else if (type == "pHYs") {
            metadata.density = density_of(data);
        } else if (type == "gAMA" || type == "cHRM" || type == "sRGB" || type == "cICP") {
            metadata.png_colour.push_back({type, std::move(data)});
        } else if (type == "tEXt" || type == "zTXt" || type == "iTXt") {
            take_text(metadata, {type, std::move(data)});
        }
    }
    take_exif(metadata, exif);
    return metadata;
}

std::string png_metadata_chunks(const Metadata& metadata) {
    std::string chunks;
    for (const auto& [type, data] : metadata.png_colour)
        chunks += png_chunk(type, data);
    if (!metadata.icc.empty())
        chunks +=
            png_chunk("iCCP", "ICC profile" + std::string(2, '\0') + deflate_whole(metadata.icc));
    if (const auto& density = metadata.density) {
        const auto dots = [&](double value) {
            const double stored = value * (density->per_inch ? inches_a_metre : 1);
            return number_bytes(std::llround(std::clamp(stored, 1.0, 2e9)), 4, Endian::big);
        };
        chunks += png_chunk("pHYs", dots(density->x) + dots(density->y) +
                                        (density->per_inch ? '\1' : '\0'));
    }
    if (!metadata.exif.empty())
        chunks += png_chunk("eXIf", metadata.exif);
    if (!metadata.xmp.empty())
        chunks += png_chunk("iTXt", std::string(xmp_keyword) + std::string(5, '\0') + metadata.xmp);
    for (const auto& [type, data] : metadata.png_text)
        chunks += png_chunk(type, data);
    return chunks;
}

} // namespace clfilter
