#include "codec/formats.hpp"

#include "base/text.hpp"
#include "codec/jpeg.hpp"
#include "codec/png.hpp"
#include "codec/stb.hpp"
#include "image/convert.hpp"

#include <algorithm>
#include <filesystem>

namespace clfilter {
namespace {

/// The first entry that fits is used, so the streaming codecs stand ahead of stb.
const std::vector<FileFormat>& formats() {
    static const std::vector<FileFormat> all{
#ifndef CLFILTER_STB_ONLY
        streaming_png(stb_png()),
        streaming_jpeg(stb_jpeg()),
#endif
        stb_png(),
        stb_jpeg(),
        stb_bmp(),
        stb_gif(),
        stb_pnm(),
        stb_tga(),
    };
    return all;
}

class ConvertingWriter : public RowWriter {
public:
    ConvertingWriter(std::unique_ptr<RowWriter> writer, const Extent& given, PixelFormat stored)
        : writer_(std::move(writer)), given_(given.format), row_({given.width, 1, stored}) {}

    void write(ConstRows rows) override {
        for (int y = 0; y < rows.count; ++y) {
            convert_rows(rows.slice(y, 1), given_, row_.rows(), row_.format());
            writer_->write(row_.rows());
        }
    }
    void finish() override { writer_->finish(); }

private:
    std::unique_ptr<RowWriter> writer_;
    PixelFormat given_;
    Image row_;
};

void warn_of_losses(const FileFormat& format, PixelFormat given, PixelFormat stored,
                    Reporter& reporter) {
    if (given.has_alpha() && !stored.has_alpha())
        reporter.warning(format.name + " output has no alpha: transparent pixels go onto white");
    if (given.depth > stored.depth)
        reporter.warning(format.name + " output has 8 bits a sample: 16-bit values are rounded");
}

} // namespace

std::unique_ptr<RowReader> open_reader(InputFile& file) {
    if (file.head().empty())
        file.fail("the file is empty");
    for (const FileFormat& format : formats()) {
        if (!format.recognizes(file.head()))
            continue;
        auto reader = format.reader(file);
        const Extent& extent = reader->extent();
        if (std::min(extent.width, extent.height) < 1)
            file.fail("the image has no pixels");
        if (std::max(extent.width, extent.height) > longest_side)
            file.fail(fmt::format("{}x{} is past the limit of {} pixels a side", extent.width,
                                  extent.height, longest_side));
        return reader;
    }
    file.fail("not a PNG, JPEG, BMP, GIF, PNM or TGA image");
}

const FileFormat& output_format(const std::string& path) {
    const std::string extension = lower_case(std::filesystem::path(path).extension().native());
    std::vector<std::string> known;
    for (const FileFormat& format : formats()) {
        for (const std::string& name : format.extensions) {
            if (format.writer && extension == "." + name)
                return format;
            if (format.writer && std::count(known.begin(), known.end(), "." + name) == 0)
                known.push_back("." + name);
        }
    }
    throw Error(Fault::usage,
                "{}: the name does not tell a format that can be written; end it in {}",
                printable(path), one_of(known));
}

std::unique_ptr<RowWriter> open_writer(AtomicFile& file, const FileFormat& format,
                                       const Extent& extent, const WriteOptions& options,
                                       Reporter& reporter) {
    if (std::max(extent.width, extent.height) > format.longest_side)
        throw Error(
            Fault::file, "{}: cannot write {}x{}: {} holds at most {} pixels a side; use PNG",
            printable(file.path()), extent.width, extent.height, format.name, format.longest_side);
    const PixelFormat stored = format.stores(extent.format);
    auto writer = format.writer(file, extent.with(stored), options);
    if (stored == extent.format)
        return writer;
    warn_of_losses(format, extent.format, stored, reporter);
    return std::make_unique<ConvertingWriter>(std::move(writer), extent, stored);
}

Image load_image(const std::string& path) {
    InputFile file(path);
    const auto reader = open_reader(file);
    Image image(reader->extent());
    reader->read(image.rows());
    return image;
}

void save_image(const std::string& path, const Image& image) {
    const FileFormat& format = output_format(path);
    AtomicFile file(path);
    Reporter silent;
    const auto writer = open_writer(file, format, image.extent(), {}, silent);
    writer->write(image.rows());
    writer->finish();
    file.commit();
}

} // namespace clfilter
