#include "codec/png/png.hpp"

#include "codec/png/animation.hpp"
#include "codec/png/metadata.hpp"

namespace clfilter {

FileFormat streaming_png(FileFormat format) {
    format.reader = [](InputFile& file, const ReadOptions& options) {
        const PngHeader header = read_png_header(file, options);
        Metadata metadata = read_png_metadata(file, header, options.limits);
        if (header.frames > 1)
            return open_png_animation(file, header, std::move(metadata));
        return (header.plain ? open_plain_png : open_any_png)(file, header, std::move(metadata));
    };
    format.writer = open_png_writer;
    format.copier = copy_png;
    format.stores = [](PixelFormat any) { return any; };
    format.bilevel = FileFormat::Bilevel::on_request;
    format.holds_profile = true;
    format.holds = {
        .own = HeldMetadata::Own::png_chunks, .exif_and_xmp = true, .iptc = true, .density = true};
    format.writer_pixel_bytes = nullptr;
    format.writer_memory = png_writer_memory;
    return format;
}

} // namespace clfilter
