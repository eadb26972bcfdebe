#include "base/text.hpp"
#include "codec/copying.hpp"
#include "codec/png/png.hpp"

namespace clfilter {
namespace {

/// The chunks that hold the picture, or say how it looks.
bool is_of_the_picture(std::string_view type) {
    return is_among(
        type, {"IHDR", "PLTE", "tRNS", "IDAT", "acTL", "fcTL", "fdAT", "sBIT", "hIST", "bKGD"});
}

} // namespace

std::vector<Loss> copy_png(InputFile& file, const Metadata& read, AtomicFile& to,
                           const WriteOptions& options) {
    Page page{.metadata = metadata_for_copy(read, options)};
    std::erase_if(page.metadata.png_other,
                  [](const PngChunk& chunk) { return is_of_the_picture(chunk.type); });
    to.write(png_signature);
    for (ChunkPlace chunk = chunk_at(file, png_signature.size());
         !chunk.type.empty() && chunk.type != "IEND"; chunk = chunk_at(file, chunk.end())) {
        if (is_of_the_picture(chunk.type))
            copy_bytes(file, chunk.data - 8, chunk.end() - chunk.data + 8, to);
        if (chunk.type == "IHDR")
            to.write(png_metadata_chunks(page));
    }
    to.write(png_chunk("IEND", ""));
    return page.metadata.losses;
}

} // namespace clfilter
