#pragma once

#include "codec/codec.hpp"

// The chunks of a PNG, apart from any decoder.

namespace clfilter {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

/// A chunk's place in its file.
struct ChunkPlace {
    std::string type; ///< Empty past the end of the file.
    std::uint64_t data = 0;
    std::uint32_t size = 0;

    /// The offset of the next chunk, past this one's checksum.
    [[nodiscard]] std::uint64_t end() const { return data + size + 4; }
};

ChunkPlace chunk_at(InputFile& file, std::uint64_t offset);
bool checksum_holds(InputFile& file, const ChunkPlace& chunk);
/// A whole chunk, with its length and checksum.
std::string png_chunk(std::string_view type, std::string_view data);

struct PngHeader {
    Extent extent; ///< With a palette, transparency and small depths expanded.
    bool interlaced = false;
    int stored_depth = 8;
    int colour_type = 0;
    bool plain = false; ///< Its rows are the image's own: nothing to expand or to interleave.
    int frames = 1;
    std::uint32_t plays = 0; ///< As in Timing.
    std::vector<Timing> timings;
    std::uint64_t first_data = 0; ///< The offset of the first IDAT chunk.
    /// The chunks that are not pixels. Those behind the pixels count: some programs put EXIF there.
    std::vector<ChunkPlace> others;
    std::uint64_t largest_frame = 0; ///< The bytes of its image data, as stored.
    /// Pictures that cannot be asked for, and whatever follows the last chunk.
    std::vector<Loss> losses;
};

/// Walks the whole file, once its size has passed the limits.
PngHeader read_png_header(InputFile& file, const ReadOptions& options);

} // namespace clfilter
