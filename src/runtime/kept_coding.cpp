#include "runtime/kept_coding.hpp"

#include "base/text.hpp"
#include "codec/formats.hpp"

#include <algorithm>
#include <filesystem>

namespace clfilter {
namespace {

/// The text file beside `path` that places its pixels on a map, or nothing.
std::string world_file_of(const std::string& path) {
    const std::string own = extension_of(path);
    std::vector<std::string> extensions{"wld"};
    if (!own.empty())
        extensions.insert(extensions.end(), {{own.front(), own.back(), 'w'}, own + 'w'});
    for (const std::string& lower : extensions) {
        std::string upper = lower;
        std::ranges::transform(upper, upper.begin(),
                               [](char c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; });
        for (const std::string& extension : {lower, upper}) {
            const auto name = std::filesystem::path(path).replace_extension(extension);
            if (std::error_code ignored; exists(name, ignored))
                return name.filename();
        }
    }
    return "";
}

bool asks_for_other_coding(const ImageReader& reader, const WriteOptions& options) {
    const Metadata& metadata = reader.metadata();
    const FileFormat& format = reader.format();
    const int depth = metadata.bilevel    ? 1
                      : metadata.bits > 0 ? metadata.bits
                                          : reader.extent().format.bits();
    const bool is_other_depth =
        options.depth && (options.depth != depth || metadata.number.has_value());
    return is_other_depth || (options.quality && format.takes_quality) ||
           (options.subsampling && format.takes_subsampling &&
            options.subsampling != metadata.subsampling && metadata.subsampling) ||
           (options.compression != WriteOptions::usual_compression && !metadata.lossy);
}

} // namespace

bool is_copied(ImageReader& reader, const FileFormat& output, const WriteOptions& options) {
    const bool only_strips = (options.strip || options.strips_location) && !options.sets_coding();
    const bool is_wanted = options.in_place ? !asks_for_other_coding(reader, options)
                                            : only_strips && reader.orientation() == 1 &&
                                                  reader.metadata().undone_orientation == 1;
    return is_wanted && &output == &reader.format() && reader.can_copy();
}

void report_unkept_coding(const ImageReader& reader, const Extent& written,
                          const Placement& placement, const WriteOptions& options,
                          const std::string& path, Reporter& reporter) {
    const Metadata& metadata = reader.metadata();
    const FileFormat& format = reader.format();
    if (metadata.has_palette && !options.depth)
        reporter.loss({Loss::Kind::coding, "its palette"});
    if (metadata.bits > 0 && !format.keeps_bits && !options.depth)
        reporter.loss({Loss::Kind::coding, "its depth of " + counted(metadata.bits, "bit")});
    if (metadata.placement.then(placement) == Placement{} &&
        written.with(metadata.stored.format) == metadata.stored)
        return;
    if (const std::string name = world_file_of(path); !name.empty())
        reporter.loss({.what = "its place on the map, which " + quote(name) + " gives"});
}

} // namespace clfilter
