#include "codec/png/checksums.hpp"

#include "base/sizes.hpp"
#include "codec/deflate/deflate.hpp"
#include "codec/png/animation.hpp"
#include "codec/png/metadata.hpp"
#include "codec/stb.hpp"

namespace clfilter {
namespace {

/// With each row's filter byte, in up to seven passes, and some room.
std::size_t longest_inflated(const Extent& extent) {
    return (extent.row_bytes() + 4) * extent.height + kibibyte;
}

} // namespace

void check_png_image_data(InputFile& file, const PngHeader& header) {
    std::string stream;
    for (ChunkPlace chunk = chunk_at(file, png_signature.size());;
         chunk = chunk_at(file, chunk.end())) {
        const bool is_data = chunk.type == "IDAT" || chunk.type == "fdAT";
        const bool last = chunk.type.empty() || chunk.type == "IEND";
        if ((is_data || chunk.type == "fcTL") && !checksum_holds(file, chunk))
            file.fail(
                fmt::format("damaged PNG: the checksum of its {} chunk is wrong", chunk.type));
        if (const std::size_t sequence_number = chunk.type == "fdAT" ? 4 : 0;
            is_data && chunk.size > sequence_number)
            stream += file.bytes_at(chunk.data + sequence_number, chunk.size - sequence_number);
        if ((last || chunk.type == "fcTL") && !stream.empty()) {
            if (inflate_whole(stream, longest_inflated(header.extent)).status != Inflated::whole)
                file.fail("damaged PNG: its image data cannot be inflated, or fails its checksum");
            stream.clear();
        }
        if (last)
            return;
    }
}

std::unique_ptr<RowReader> open_png_with_stb(InputFile& file, const ReadOptions& options) {
    PngHeader header = read_png_header(file, options);
    Metadata metadata = read_png_metadata(file, header, options.limits);
    if (header.frames > 1)
        return open_png_animation(file, std::move(header), std::move(metadata));
    options.limits.allow_header(file.name(),
                                2 * header.largest_frame + longest_inflated(header.extent));
    check_png_image_data(file, header);
    return open_with_stb(file, header.extent, std::move(metadata));
}

} // namespace clfilter
