#include "codec/png/chunks.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "codec/deflate/deflate.hpp"
#include "codec/trailing_data.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Counts the pictures of a file, chunk by chunk.
class PictureCount {
public:
    void add(const ChunkPlace& chunk, PngHeader& header) {
        if (chunk.type == "fcTL") {
            ++controls_;
            frame_bytes_ = 0;
        }
        if (chunk.type == "IDAT" && header.first_data == 0) {
            header.first_data = chunk.data - 8;
            first_is_frame_ = controls_ > 0;
        }
        if (chunk.type == "IDAT" || chunk.type == "fdAT")
            header.largest_frame = std::max(header.largest_frame, frame_bytes_ += chunk.size);
        has_later_frames_ |= chunk.type == "fdAT";
        if (chunk.type != "IDAT" && header.first_data != 0)
            data_ended_ = true;
        has_stray_data_ |= data_ended_ && chunk.type == "IDAT" && chunk.size > 0;
    }

    void add_losses(PngHeader& header) const {
        if (header.frames > 1 && !first_is_frame_)
            header.losses.push_back(
                {Loss::Kind::coding, "the still picture that stands in for the animation"});
        if (header.frames == 1 ? has_later_frames_ : controls_ > header.frames)
            header.losses.push_back({Loss::Kind::coding, "further frames of an animation"});
        if (has_stray_data_)
            header.losses.push_back(
                {Loss::Kind::coding, "image data that stands apart from the rest"});
    }

private:
    std::int64_t controls_ = 0;
    std::uint64_t frame_bytes_ = 0;
    bool first_is_frame_ = false;
    bool has_later_frames_ = false;
    bool data_ended_ = false;
    bool has_stray_data_ = false;
};

void add_other(PngHeader& header, const ChunkPlace& chunk) {
    constexpr std::size_t most_others = 10'000;
    if (header.others.size() < most_others)
        header.others.push_back(chunk);
    else if (header.losses.empty())
        header.losses.push_back({.what = fmt::format("the chunks past its first {}", most_others)});
}

} // namespace

ChunkPlace chunk_at(InputFile& file, std::uint64_t offset) {
    const std::string start = file.bytes_at(offset, 8);
    return {start.size() == 8 ? start.substr(4) : "", offset + 8, big_endian(start, 0, 4)};
}

bool checksum_holds(InputFile& file, const ChunkPlace& chunk) {
    constexpr std::uint64_t piece = 64 * kibibyte;
    const std::string stored = file.bytes_at(chunk.end() - 4, 4);
    std::uint32_t crc = update_crc(0, chunk.type);
    for (std::uint64_t at = 0; !stored.empty() && at < chunk.size; at += piece)
        crc = update_crc(crc, file.bytes_at(chunk.data + at, std::min(piece, chunk.size - at)));
    return stored == number_bytes(crc, 4, Endian::big);
}

std::string png_chunk(std::string_view type, std::string_view data) {
    std::string chunk = number_bytes(data.size(), 4, Endian::big);
    chunk.reserve(data.size() + 12);
    chunk.append(type).append(data);
    chunk += number_bytes(update_crc(0, std::string_view(chunk).substr(4)), 4, Endian::big);
    return chunk;
}

PngHeader read_png_header(InputFile& file, const ReadOptions& options) {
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
                       integer_sample(depth)}},
                     fields[12] != 0,
                     depth,
                     colour_type};
    options.limits.check_size(file.name(), header.extent);
    header.plain =
        (depth == 8 || depth == 16) && (colour_type & ~6) == 0 && big_endian(fields, 10, 3) == 0;

    PictureCount pictures;
    for (; !chunk.type.empty() && chunk.type != "IEND"; chunk = chunk_at(file, chunk.end())) {
        if (!std::all_of(chunk.type.begin(), chunk.type.end(),
                         [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; })) {
            if (options.lenient)
                break;
            file.fail("damaged PNG: a chunk has no valid name");
        }
        pictures.add(chunk, header);
        if (chunk.type == "fcTL" && std::ssize(header.timings) < header.frames) {
            const std::string delay = file.bytes_at(chunk.data + 20, 4);
            const std::uint32_t denominator = big_endian(delay, 2, 2);
            header.timings.push_back(
                {big_endian(delay, 0, 2), denominator == 0 ? 100 : denominator});
        }
        if (chunk.type != "IDAT" && chunk.type != "fdAT" && chunk.type != "fcTL")
            add_other(header, chunk);
        if (header.first_data != 0)
            continue;
        if (chunk.type == "acTL") {
            const std::string fields = file.bytes_at(chunk.data, 8);
            header.frames = std::max(side_from_header(big_endian(fields, 0, 4)), 1);
            header.plays = big_endian(fields, 4, 4);
        }
        if (chunk.type == "tRNS" && !header.extent.format.has_alpha()) {
            ++header.extent.format.channels;
            header.plain = false;
        }
    }
    if (!options.lenient && file.bytes_at(chunk.end() - 1, 1).empty())
        file.fail_truncated();
    if (header.first_data == 0)
        file.fail("damaged PNG: it has no image data");
    if (chunk.type == "IEND") {
        add_other(header, chunk);
        if (const auto loss = check_trailing_data(file, chunk.end()))
            header.losses.push_back(*loss);
    }
    pictures.add_losses(header);
    return header;
}

} // namespace clfilter
