#include "codec/png/animation.hpp"

#include "base/bytes.hpp"
#include "codec/png/checksums.hpp"
#include "codec/stb.hpp"
#include "image/draw.hpp"

namespace clfilter {
namespace {

class AnimationReader : public WholeImageReader {
public:
    AnimationReader(InputFile& file, PngHeader header, Metadata metadata)
        : file_(file), header_(std::move(header)) {
        extent_ = header_.extent.with({4, header_.extent.format.sample});
        metadata_ = std::move(metadata);
        pages_ = header_.frames;
        set_timings(std::move(header_.timings), header_.plays);
        memory_ = 6 * extent_.pixels() * extent_.format.pixel_bytes() + 6 * header_.largest_frame;
    }

private:
    void release() override { canvas_ = passing_ = {}; }

    void rewind() override {
        next_ = 0;
        offset_ = png_signature.size();
    }

    ConstRows decode() override {
        if (next_ == 0) {
            check_png_image_data(file_, header_);
            canvas_ = Image(extent_);
        }
        std::string control;
        std::string data;
        for (ChunkPlace chunk = chunk_at(file_, offset_); !chunk.type.empty();
             offset_ = chunk.end(), chunk = chunk_at(file_, offset_)) {
            if (chunk.type == "fcTL" || chunk.type == "IEND") {
                if (!control.empty())
                    show(control, data, next_ == page());
                if (!control.empty() && next_++ == page())
                    return (passing_.width() > 0 ? passing_ : canvas_).rows();
                control = file_.bytes_at(chunk.data, chunk.size);
                data.clear();
            } else if (chunk.type == "IDAT" || (chunk.type == "fdAT" && chunk.size > 4)) {
                const std::size_t sequence_number = chunk.type == "fdAT" ? 4 : 0;
                data += file_.bytes_at(chunk.data + sequence_number, chunk.size - sequence_number);
            }
        }
        file_.fail("damaged PNG: the frame is missing");
    }

    /// Draws a frame and disposes of it as its `control` chunk asks. A `wanted` one that does not
    /// stay is drawn on a copy of the canvas.
    void show(const std::string& control, const std::string& data, bool wanted) {
        const auto field = [&](std::size_t at) {
            return side_from_header(big_endian(control, at, 4));
        };
        const Extent area{field(4), field(8), extent_.format};
        const int left = field(12);
        const int top = field(16);
        if (control.size() != 26 || left > extent_.width - area.width ||
            top > extent_.height - area.height)
            file_.fail("damaged PNG: a frame lies outside the image");
        if (data.empty() || area.pixels() == 0)
            file_.fail("damaged PNG: a frame is empty");
        const bool clears = control[24] == 1;
        const bool stays = !clears && control[24] != 2;
        passing_ = wanted && !stays ? canvas_ : Image();
        if (wanted || stays)
            draw(stays ? canvas_ : passing_,
                 decode_with_stb(file_, still_image(control, data), area), left, top,
                 control[25] == 1);
        if (clears)
            draw(canvas_, Image(area), left, top, false);
    }

    /// A frame as a PNG file of its own.
    std::string still_image(const std::string& control, const std::string& data) {
        std::string png(png_signature);
        for (const ChunkPlace& chunk : header_.others) {
            if (chunk.type == "IHDR")
                png += png_chunk("IHDR", control.substr(4, 8) + file_.bytes_at(chunk.data + 8, 5));
            else if (chunk.type == "PLTE" || chunk.type == "tRNS")
                png += png_chunk(chunk.type, file_.bytes_at(chunk.data, chunk.size));
        }
        return png + png_chunk("IDAT", data) + png_chunk("IEND", "");
    }

    InputFile& file_;
    PngHeader header_;
    int next_ = 0;
    std::uint64_t offset_ = png_signature.size(); ///< Where the search for that frame begins.
    Image canvas_;
    Image passing_;
};

} // namespace

std::unique_ptr<RowReader> open_png_animation(InputFile& file, PngHeader header,
                                              Metadata metadata) {
    return std::make_unique<AnimationReader>(file, std::move(header), std::move(metadata));
}

} // namespace clfilter
