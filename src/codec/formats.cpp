#include "codec/formats.hpp"

#include "base/os/paths.hpp"
#include "base/text.hpp"
#include "codec/bmp/bmp.hpp"
#include "codec/foreign.hpp"
#include "codec/gif/gif.hpp"
#include "codec/heif/heif.hpp"
#include "codec/image_reader.hpp"
#include "codec/image_writer.hpp"
#include "codec/jpeg/jpeg.hpp"
#include "codec/npy/npy.hpp"
#include "codec/pdf/pdf.hpp"
#include "codec/pfm.hpp"
#include "codec/png/png.hpp"
#include "codec/pnm/pnm.hpp"
#include "codec/stb.hpp"
#include "codec/tga/tga.hpp"
#include "codec/tiff/tiff.hpp"
#include "codec/webp/webp.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Every list of formats comes from here. The first entry that fits a file is used.
const std::vector<FileFormat>& formats() {
    static const std::vector<FileFormat> all = [] {
#ifdef CLFILTER_STB_ONLY
        std::vector list{stb_png(), stb_jpeg(), tiff_without_codec(), webp_without_codec()};
#else
        std::vector list{streaming_png(stb_png()), streaming_jpeg(stb_jpeg()), tiff_format(),
                         webp_format()};
#endif
#ifdef CLFILTER_HEIF
        list.push_back(with_heif_reader(heic_without_codec()));
        list.push_back(with_avif_writer(with_heif_reader(avif_without_codec())));
#else
        list.insert(list.end(), {heic_without_codec(), avif_without_codec()});
#endif
        std::ranges::move(pnm_formats(), std::back_inserter(list));
        list.insert(list.end(), {pfm_format(), npy_format(), bmp_format()});
#ifdef CLFILTER_STB_ONLY
        list.insert(list.end(), {gif_format(), pdf_without_codec()});
#else
        list.insert(list.end(), {with_gif_writer(gif_format()), pdf_format()});
#endif
        list.push_back(tga_format());
        return list;
    }();
    return all;
}

const FileFormat* format_with(const std::string& extension) {
    for (const FileFormat& format : formats())
        if (std::count(format.extensions.begin(), format.extensions.end(), extension) != 0)
            return &format;
    return nullptr;
}

std::string lack_of(const FileFormat& format) {
    return fmt::format("this build, made {}, has no {} codec",
                       format.name == "HEIC" || format.name == "AVIF" ? "without libheif"
                                                                      : "with CLFILTER_STB_ONLY",
                       format.name);
}

std::optional<std::string> why_unwritable(std::string_view extension) {
    const std::string lower = lower_case(extension);
    if (const FileFormat* format = format_with(lower))
        return format->reader ? format->name + " can be read, but not written" : lack_of(*format);
    if (const auto name = foreign_format_with(lower))
        return *name + " cannot be written";
    if (lower == "svg" || lower == "ico" || lower == "eps")
        return fmt::format("a .{} file cannot be written", lower);
    return std::nullopt;
}

} // namespace

const FileFormat& format_of(InputFile& file) {
    if (file.head().empty())
        file.fail("the file is empty");
    if (const auto name = foreign_format(file.head()))
        refuse_format(file, *name);
    for (const FileFormat& format : formats()) {
        if (format.is_document || !format.recognizes(file.head()))
            continue;
        if (!format.reader)
            file.fail(lack_of(format));
        return format;
    }
    file.fail(fmt::format("not a {} image", one_of(format_names(false))));
}

std::vector<std::string> format_names(bool written) {
    std::vector<std::string> names;
    const FileFormat* previous = nullptr;
    for (const FileFormat& format : formats()) {
        // Variants of one format, such as PGM and PPM, are recognized together.
        const bool is_variant = previous && previous->recognizes == format.recognizes;
        if (!is_variant && (written ? format.writer != nullptr : format.reader != nullptr))
            names.push_back(format.name);
        previous = &format;
    }
    return names;
}

const FileFormat* writable_format(std::string_view extension) {
    const FileFormat* format = format_with(lower_case(extension));
    return format && format->writer ? format : nullptr;
}

bool is_only_read(std::string_view extension) {
    const FileFormat* format = format_with(lower_case(extension));
    return format && format->reader && !format->writer;
}

std::string format_refusal(std::string_view extension) {
    const auto reason = why_unwritable(extension);
    return fmt::format("must be {}, not {}{}", one_of(writable_extensions()), quote(extension),
                       reason ? ": " + *reason : "");
}

std::vector<std::string> writable_extensions() {
    std::vector<std::string> known;
    for (const FileFormat& format : formats())
        if (format.writer)
            known.push_back(format.extensions.front());
    return known;
}

const FileFormat& output_format(const std::string& path) {
    if (const FileFormat* format = writable_format(extension_of(path)))
        return *format;
    std::vector<std::string> known = writable_extensions();
    for (std::string& name : known)
        name.insert(0, ".");
    throw Error(Fault::usage, About{printable(path)}, "{}",
                why_unwritable(extension_of(path))
                    .value_or("the name does not tell a format that can be written"))
        .with_hint("end it in {}", one_of(known));
}

std::string extension_of(std::string_view path) {
    const std::string_view name = path.substr(name_start(path));
    const std::size_t dot = name.rfind('.');
    return dot == std::string_view::npos || dot == 0 ? "" : lower_case(name.substr(dot + 1));
}

bool has_image_extension(std::string_view path) {
    const std::string extension = extension_of(path);
    const FileFormat* format = format_with(extension);
    return (format && !format->is_document) || foreign_format_with(extension);
}

Image load_image(const std::string& path) {
    Reporter silent;
    ImageReader reader(path, {}, silent);
    reader.expect_one_page();
    Image image(reader.extent());
    reader.read(image.rows());
    return image;
}

void save_image(const std::string& path, const Image& image, const Metadata& metadata,
                const WriteOptions& options) {
    Reporter silent;
    ImageWriter writer(path, output_format(path), options, silent);
    writer.begin_page(image.extent(), metadata);
    writer.write(image.rows());
    writer.end_page();
    writer.commit();
}

} // namespace clfilter
