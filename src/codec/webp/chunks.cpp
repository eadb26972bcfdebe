#include "base/text.hpp"
#include "codec/exif.hpp"
#include "codec/file_parts.hpp"
#include "codec/photoshop.hpp"
#include "codec/thumbnails.hpp"
#include "codec/vp8_header.hpp"
#include "codec/webp/webp.hpp"

#include <algorithm>

namespace clfilter {
namespace {

constexpr std::size_t heading_size = 8;
/// libwebp searches its list of them for each one that is added, and keeps one of each type.
constexpr std::size_t most_unknown_chunks = 100;

void take_chunk(Metadata& metadata, PngChunk chunk) {
    // ImageMagick 6 ends the name of XMP's chunk with a NUL, in place of the blank.
    if (chunk.type == std::string_view("XMP\0", 4))
        chunk.type = "XMP ";
    const std::string& type = chunk.type;
    std::string* const known = type == "ICCP"   ? &metadata.icc
                               : type == "EXIF" ? &metadata.exif
                               : type == "XMP " ? &metadata.xmp
                                                : nullptr;
    if (known && (known->empty() || *known == chunk.data))
        *known = std::move(chunk.data);
    else if (known)
        add_loss(metadata, {.what = "a second WebP chunk " + quote(type)});
    else if (type == "C2PA")
        add_loss(metadata, {Loss::Kind::metadata, "the content credentials (C2PA)"});
    else if (type == "PSAI" && chunk.data.starts_with("8BIM"))
        take_photoshop(metadata, chunk.data);
    else if (holds_jpeg(chunk.data) || metadata.webp_chunks.size() == most_unknown_chunks ||
             std::ranges::count(metadata.webp_chunks, type, &PngChunk::type) > 0)
        add_loss(metadata, {.what = "the WebP chunk " + quote(type)});
    else
        metadata.webp_chunks.push_back(std::move(chunk));
}

} // namespace

Metadata read_webp_metadata(InputFile& file, std::uint64_t end, const Limits& limits) {
    Metadata metadata;
    MetadataAllowance allowance(file, limits);
    int pictures = 0;
    Cursor cursor(file, 12);
    while (cursor.offset() + heading_size <= end) {
        const std::string heading = cursor.bytes(heading_size);
        const std::string type = heading.substr(0, 4);
        const std::uint64_t size = little_endian(heading, 4, 4);
        if (size > end - cursor.offset()) {
            add_loss(metadata, {Loss::Kind::damage, "a chunk reaches past the end of the file"});
            break;
        }
        if (type == "VP8 " || type == "VP8L") {
            if (++pictures > 1)
                add_loss(metadata, {.what = "a second picture"});
            else if (type == "VP8 ")
                metadata.quantizer = finest_vp8_quantizer(file.bytes_at(cursor.offset(), 256));
        } else if (type != "VP8X" && type != "ALPH" && type != "ANIM" && type != "ANMF" &&
                   size > 0 && allowance.take(size, metadata)) {
            take_chunk(metadata, {type, file.bytes_at(cursor.offset(), size)});
        }
        cursor.skip(size + size % 2);
    }
    take_exif(metadata, std::exchange(metadata.exif, ""));
    take_exif_colour_space(metadata);
    account_for_trailer(file, end, metadata);
    return metadata;
}

} // namespace clfilter
