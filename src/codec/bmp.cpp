#include "codec/bmp.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "codec/stb.hpp"
#include "image/convert.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

constexpr std::size_t file_header_size = 14;
constexpr std::size_t plain_header_size = 40;
/// The form of the header that can give alpha a mask.
constexpr std::size_t masked_header_size = 108;
constexpr double metres_an_inch = 0.0254;

bool has_grey_palette(std::string_view head, std::size_t header_size, std::size_t entry_size) {
    const std::size_t end = std::min<std::size_t>(little_endian(head, 10, 4), head.size());
    for (std::size_t at = file_header_size + header_size; at + entry_size <= end; at += entry_size)
        if (head[at] != head[at + 1] || head[at] != head[at + 2])
            return false;
    return true;
}

/// For the run-length codings, which stb lacks and ImageMagick writes by default, and for palettes
/// under OS/2's short header, whose last colours stb leaves out.
class PaletteReader : public WholeImageReader {
public:
    PaletteReader(InputFile& file, const Extent& extent, Metadata metadata, std::size_t header_size,
                  std::size_t bits)
        : file_(file), run_length_(header_size >= plain_header_size),
          entry_size_(run_length_ ? 4 : 3), bits_(bits),
          palette_(file.bytes_at(file_header_size + header_size, entry_size_ << bits)) {
        palette_.resize(entry_size_ << bits);
        extent_ = extent;
        metadata_ = std::move(metadata);
        memory_ = extent.pixels() * extent.format.channels;
    }

private:
    /// What follows a count of 0. Any higher value is the length of a literal run.
    enum Escape { end_of_row, end_of_image, jump };

    ConstRows decode() override {
        image_ = Image(extent_);
        Cursor cursor(file_, little_endian(file_.head(), 10, 4));
        if (run_length_)
            decode_runs(cursor);
        else
            for (; y_ < extent_.height; next_row())
                put_literal(cursor, extent_.width, 4);
        return image_.rows();
    }

    void decode_runs(Cursor& cursor) {
        for (;;) {
            const int count = cursor.byte();
            const int value = cursor.byte();
            if (count > 0) {
                put(count, std::string(count, static_cast<char>(value)));
            } else if (value == end_of_image) {
                return;
            } else if (value == end_of_row) {
                next_row();
            } else if (value == jump) {
                x_ += cursor.byte();
                y_ += cursor.byte();
            } else {
                put_literal(cursor, value, 2);
            }
        }
    }

    void next_row() {
        x_ = 0;
        ++y_;
    }

    void put_literal(Cursor& cursor, std::size_t count, std::size_t alignment) {
        put(count, cursor.bytes(divide_up(count * bits_, 8 * alignment) * alignment));
    }

    /// Some writers pad their rows, so what falls outside is dropped.
    void put(std::size_t count, std::string_view indices) {
        for (std::size_t i = 0; i < count && x_ < extent_.width && y_ < extent_.height; ++i, ++x_) {
            const std::size_t bit = i * bits_;
            const std::size_t index =
                bytes_of(indices)[bit / 8] >> (8 - bits_ - bit % 8) & ((1U << bits_) - 1);
            for (int c = 0; c < extent_.format.channels; ++c)
                image_.set(static_cast<int>(x_), static_cast<int>(extent_.height - 1 - y_), c,
                           bytes_of(palette_)[entry_size_ * index + 2 - c]);
        }
    }

    InputFile& file_;
    bool run_length_;
    std::size_t entry_size_;
    std::size_t bits_;
    std::string palette_;
    Image image_;
    std::int64_t x_ = 0;
    std::int64_t y_ = 0; ///< From the bottom.
};

std::unique_ptr<RowReader> open_bmp(InputFile& file, const ReadOptions& /*options*/) {
    const std::string_view head = file.head();
    const std::size_t header_size = little_endian(head, file_header_size, 4);
    const bool ancient = header_size < plain_header_size;
    const std::size_t bits = little_endian(head, ancient ? 24 : 28, 2);
    const std::uint32_t coding = ancient ? 0 : little_endian(head, 30, 4);
    const bool run_length = (coding == 1 && bits == 8) || (coding == 2 && bits == 4);
    Extent extent = run_length ? Extent{side_from_header(little_endian(head, 18, 4)),
                                        side_from_header(little_endian(head, 22, 4)),
                                        {3, 8}}
                               : extent_by_stb(file);
    if (bits <= 8 && has_grey_palette(head, header_size, ancient ? 3 : 4))
        extent.format.channels = 1;
    Metadata metadata;
    const Density density{std::round(little_endian(head, 38, 4) * metres_an_inch),
                          std::round(little_endian(head, 42, 4) * metres_an_inch)};
    if (!ancient && density.x > 0 && density.y > 0)
        metadata.density = density;
    if (run_length || (ancient && (bits == 1 || bits == 4 || bits == 8)))
        return std::make_unique<PaletteReader>(file, extent, metadata, header_size, bits);
    return open_with_stb(file, extent, metadata, extent.pixels() * bits / 8);
}

class BmpWriter : public RowWriter {
public:
    BmpWriter(AtomicFile& file, const Page& page)
        : file_(file), channels_(page.extent.format.channels),
          bits_(page.bilevel ? 1 : 8 * channels_),
          pitch_(divide_up<std::size_t>(page.extent.width * bits_, 32) * 4) {
        const int levels = channels_ == 1 ? 1 << bits_ : 0;
        const std::size_t header_size = channels_ == 4 ? masked_header_size : plain_header_size;
        const std::size_t start = file_header_size + header_size + 4 * levels;
        next_end_ = start + pitch_ * page.extent.height;
        if (next_end_ > UINT32_MAX)
            file.fail("BMP holds at most 4 GiB; use PNG or TIFF");
        const auto& density = page.metadata.density;
        const Density dots = density && density->per_inch ? *density : Density{};

        std::string header = "BM";
        const auto add = [&](std::initializer_list<std::uint64_t> words) {
            for (const std::uint64_t word : words)
                header += number_bytes(word, 4, Endian::little);
        };
        const auto word = [](double value) {
            return static_cast<std::uint64_t>(std::llround(value));
        };
        constexpr std::uint64_t one_plane = 1;
        constexpr std::uint64_t bit_fields = 3;
        add({next_end_, 0, start, header_size, word(page.extent.width), word(page.extent.height),
             one_plane | word(bits_) << 16, channels_ == 4 ? bit_fields : 0, next_end_ - start,
             word(dots.x / metres_an_inch), word(dots.y / metres_an_inch), word(levels), 0});
        if (channels_ == 4)
            add({0xFF0000, 0xFF00, 0xFF, 0xFF000000, big_endian("sRGB", 0, 4)});
        header.resize(file_header_size + header_size);
        for (int level = 0; level < levels; ++level)
            add({word(level * 255.0 / (levels - 1)) * 0x010101});
        file.write(header);
    }

    /// The bottom row comes first in the file, so each strip goes before the last one.
    void write(ConstRows rows) override {
        strip_.resize(pitch_ * rows.count);
        for (int y = 0; y < rows.count; ++y) {
            std::uint8_t* to = &strip_[pitch_ * (rows.count - 1 - y)];
            if (bits_ == 1)
                pack_bits(rows[y], to, true);
            else
                std::memcpy(to, rows[y].data(), rows.row_bytes);
            for (std::size_t at = 0; channels_ > 1 && at < rows.row_bytes; at += channels_)
                std::swap(to[at], to[at + 2]);
        }
        next_end_ -= strip_.size();
        file_.write_at(next_end_, text_of(strip_));
    }

    void finish() override {}

private:
    AtomicFile& file_;
    int channels_;
    int bits_;
    std::size_t pitch_;
    std::uint64_t next_end_ = 0;
    std::vector<std::uint8_t> strip_;
};

} // namespace

FileFormat bmp_format() {
    return {.name = "BMP",
            .extensions = {"bmp", "dib"},
            .recognizes = [](std::string_view head) { return head.starts_with("BM"); },
            .reader = open_bmp,
            .writer = make_writer<BmpWriter>,
            // A BMP has alpha only beside three colours.
            .stores =
                [](PixelFormat format) {
                    return PixelFormat{format.has_alpha() ? 4 : format.channels, 8};
                },
            .bilevel = FileFormat::Bilevel::on_request};
}

} // namespace clfilter
