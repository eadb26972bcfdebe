#include "codec/gif.hpp"

#include "base/bytes.hpp"
#include "codec/stb.hpp"
#include "image/convert.hpp"
#include "image/draw.hpp"

namespace clfilter {
namespace {

constexpr PixelFormat rgba{4, 8};
constexpr std::size_t screen_size = 13;

struct Frame {
    std::string control;  ///< The 4 bytes of its graphic control extension.
    std::string position; ///< Its image descriptor: left, top, width, height and flags.
    std::uint64_t data = 0;
    std::uint64_t end = 0;

    [[nodiscard]] int field(int index) const {
        return static_cast<int>(little_endian(position, 2 * index, 2));
    }
    [[nodiscard]] Extent area() const { return {field(2), field(3), rgba}; }
    [[nodiscard]] bool has_transparency() const { return (control[0] & 1) != 0; }
    [[nodiscard]] bool clears() const { return (control[0] >> 2 & 7) == 2; }
    [[nodiscard]] bool restores() const { return (control[0] >> 2 & 7) == 3; }
};

std::size_t palette_size(char flags) {
    return (flags & 0x80) != 0 ? 6 << (flags & 7) : 0;
}

void skip_blocks(Cursor& cursor) {
    while (const int size = cursor.byte())
        cursor.skip(size);
}

class GifReader : public WholeImageReader {
public:
    GifReader(InputFile& file, const ReadOptions& options) : file_(file) {
        Cursor cursor(file);
        screen_ = cursor.bytes(screen_size);
        palette_ = cursor.bytes(palette_size(screen_[10]));
        extent_ = {static_cast<int>(little_endian(screen_, 6, 2)),
                   static_cast<int>(little_endian(screen_, 8, 2))};
        options.limits.check_size(file.name(), extent_);
        find_frames(cursor);
        pages_ = static_cast<int>(frames_.size());
        const Frame& first = frames_.front();
        // As browsers do, for files whose screen is smaller than their picture.
        extent_.width = std::max(extent_.width, first.field(0) + first.area().width);
        extent_.height = std::max(extent_.height, first.field(1) + first.area().height);
        bool opaque = !first.has_transparency() && first.area() == extent_;
        std::size_t largest = 0;
        for (const Frame& frame : frames_) {
            opaque &= !frame.clears() && !frame.restores();
            largest = std::max(largest, frame.area().pixels());
        }
        extent_.format.channels = opaque ? 3 : 4;
        memory_ = file.size() + 8 * extent_.pixels() + 13 * largest;
    }

    void turn_to(int page) override { wanted_ = page; }

private:
    void find_frames(Cursor& cursor) {
        Frame frame{std::string(4, '\0')};
        for (int kind = 0; (kind = cursor.byte()) != ';';) {
            if (kind == '!') {
                if (cursor.byte() == 0xF9 && cursor.peek() == 4)
                    frame.control = cursor.bytes(5).substr(1);
                skip_blocks(cursor);
            } else if (kind == ',') {
                frame.position = cursor.bytes(9);
                frame.data = cursor.offset();
                cursor.skip(palette_size(frame.position[8]) + 1);
                skip_blocks(cursor);
                frame.end = cursor.offset();
                frames_.push_back(std::exchange(frame, {std::string(4, '\0')}));
            } else if (kind != 0) {
                file_.fail("damaged GIF: a block is of no known kind");
            }
        }
        if (frames_.empty())
            file_.fail("damaged GIF: it has no frame");
    }

    /// A frame as a GIF file of its own.
    std::string still_image(const Frame& frame) {
        const std::string size = frame.position.substr(4, 4);
        return "GIF89a" + size + screen_[10] + std::string(2, '\0') + palette_ + "!\xF9\x04" +
               frame.control + '\0' + ',' + std::string(4, '\0') + size + frame.position[8] +
               file_.bytes_at(frame.data, frame.end - frame.data) + ';';
    }

    ConstRows decode() override {
        canvas_ = Image(extent_.with(rgba));
        for (int index = 0; index <= wanted_; ++index) {
            const Frame& frame = frames_[index];
            if (frame.area().pixels() == 0)
                continue;
            if (index == wanted_ || (!frame.clears() && !frame.restores()))
                draw(canvas_, decode_with_stb(file_, still_image(frame), frame.area()),
                     frame.field(0), frame.field(1), true);
            else if (frame.clears())
                draw(canvas_, Image(frame.area()), frame.field(0), frame.field(1), false);
        }
        if (extent_.format != rgba)
            canvas_ = converted(canvas_, extent_.format);
        return canvas_.rows();
    }

    InputFile& file_;
    std::string screen_;
    std::string palette_;
    std::vector<Frame> frames_;
    int wanted_ = 0;
    Image canvas_;
};

} // namespace

FileFormat gif_format() {
    return {.name = "GIF",
            .extensions = {"gif"},
            .recognizes = [](std::string_view head) { return head.starts_with("GIF8"); },
            .reader = make_reader<GifReader>};
}

} // namespace clfilter
