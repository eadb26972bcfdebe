#include "runtime/kept_coding.hpp"

#include "base/text.hpp"

namespace clfilter {
namespace {

bool asks_for_other_coding(const ImageReader& reader, const WriteOptions& options) {
    const Metadata& metadata = reader.metadata();
    const FileFormat& format = reader.format();
    const int depth = metadata.bilevel                                    ? 1
                      : metadata.codes && metadata.codes->palette.empty() ? metadata.codes->bits()
                      : metadata.bits > 0                                 ? metadata.bits
                                          : reader.extent().format.bits();
    const bool is_other_depth =
        options.depth && (options.depth != depth || metadata.number.has_value());
    return is_other_depth ||
           (options.palette > WriteOptions::kept_palette && format.takes_palette) ||
           !options.axes.empty() || (options.quality && format.takes_quality) ||
           (options.subsampling && format.takes_subsampling &&
            options.subsampling != metadata.subsampling && metadata.subsampling) ||
           (options.compression != WriteOptions::usual_compression && !metadata.lossy);
}

} // namespace

bool is_copied(ImageReader& reader, const FileFormat& output, const WriteOptions& options) {
    const bool only_strips = (options.strip || options.strips_location) && !options.sets_coding();
    const bool is_wanted = options.in_place ? !asks_for_other_coding(reader, options)
                                            : only_strips && reader.orientation() == 1;
    return is_wanted && &output == &reader.format() && reader.can_copy();
}

void report_unkept_coding(const ImageReader& reader, const WriteOptions& options,
                          Reporter& reporter) {
    const Metadata& metadata = reader.metadata();
    const FileFormat& format = reader.format();
    if (metadata.has_palette && !options.depth && !format.is_indexed &&
        !(format.takes_palette && options.palette && reader.pages() == 1))
        reporter.loss({Loss::Kind::coding, "its palette"});
    if (metadata.bits > 0 && !format.keeps_bits && !options.depth)
        reporter.loss({Loss::Kind::coding, "its depth of " + counted(metadata.bits, "bit")});
}

} // namespace clfilter
