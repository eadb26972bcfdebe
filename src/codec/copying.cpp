#include "codec/copying.hpp"

#include "base/sizes.hpp"
#include "codec/exif.hpp"
#include "codec/fit_metadata.hpp"
#include "codec/thumbnails.hpp"

namespace clfilter {

Metadata metadata_for_copy(Metadata read, const WriteOptions& options, const XmpChange& change) {
    std::erase_if(read.losses, [](const Loss& loss) {
        return loss.kind != Loss::Kind::content && loss.kind != Loss::Kind::metadata;
    });
    strip_metadata(read, options);
    fit_xmp(read, change);
    erase_jpegs(read.iptc);
    if (read.exif.empty() && read.orientation != 1)
        set_exif_orientation(read.exif, read.orientation);
    return read;
}

void copy_bytes(InputFile& from, std::uint64_t offset, std::uint64_t size, AtomicFile& to) {
    constexpr std::uint64_t piece = 64 * kibibyte;
    for (std::uint64_t at = 0; at < size; at += piece)
        to.write(from.bytes_at(offset + at, std::min(piece, size - at)));
}

} // namespace clfilter
