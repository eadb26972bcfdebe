#include "codec/png/chunks.hpp"

#include "base/bytes.hpp"

#include <algorithm>

namespace clfilter {

ChunkPlace chunk_at(InputFile& file, std::uint64_t offset) {
    const std::string start = file.bytes_at(offset, 8);
    return {start.size() == 8 ? start.substr(4) : "", offset + 8, big_endian(start, 0, 4)};
}

PngHeader read_png_header(InputFile& file, const ReadOptions& options) {
    constexpr std::size_t most_others = 10'000;
    ChunkPlace chunk = chunk_at(file, png_signature.size());
    const std::string fields = Cursor(file, chunk.data).bytes(13);
    if (!file.head().starts_with(png_signature) || chunk.type != "IHDR" || chunk.size != 13)
        file.fail(chunk.type == "CgBI" ? "Apple's CgBI variant of PNG is not supported"
                                       : "damaged PNG: it has no valid header");
    const int depth = bytes_of(fields)[8];
    const int colour_type = bytes_of(fields)[9];
    PngHeader header{{side_from_header(big_endian(fields, 0, 4)),
                      side_from_header(big_endian(fields, 4, 4)),
                      {((colour_type & 2) != 0 ? 3 : 1) + ((colour_type & 4) != 0 ? 1 : 0),
                       depth == 16 ? 16 : 8}},
                     fields[12] != 0};
    options.limits.check_size(file.name(), header.extent);
    header.plain =
        (depth == 8 || depth == 16) && (colour_type & ~6) == 0 && big_endian(fields, 10, 3) == 0;

    for (; !chunk.type.empty() && chunk.type != "IEND"; chunk = chunk_at(file, chunk.end())) {
        if (!std::all_of(chunk.type.begin(), chunk.type.end(),
                         [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; })) {
            if (options.lenient)
                break;
            file.fail("damaged PNG: a chunk has no valid name");
        }
        if (chunk.type == "IDAT" && header.first_data == 0)
            header.first_data = chunk.data - 8;
        if (chunk.type != "IDAT" && chunk.type != "fdAT" && chunk.type != "fcTL" &&
            header.others.size() < most_others)
            header.others.push_back(chunk);
        if (header.first_data != 0)
            continue;
        if (chunk.type == "acTL")
            header.frames =
                std::max(side_from_header(big_endian(file.bytes_at(chunk.data, 4), 0, 4)), 1);
        if (chunk.type == "tRNS" && !header.extent.format.has_alpha()) {
            ++header.extent.format.channels;
            header.plain = false;
        }
    }
    if (!options.lenient && file.bytes_at(chunk.end() - 1, 1).empty())
        file.fail_truncated();
    if (header.first_data == 0)
        file.fail("damaged PNG: it has no image data");
    return header;
}

} // namespace clfilter
