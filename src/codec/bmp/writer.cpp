#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "codec/bmp/bmp.hpp"
#include "codec/bmp/header.hpp"
#include "image/convert.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

constexpr std::size_t plain_header_size = 40;
/// The forms of the header that can give alpha a mask, and also hold a profile.
constexpr std::size_t masked_header_size = 108;
constexpr std::size_t profiled_header_size = 124;
constexpr std::size_t block_size = 256 * kibibyte;

/// Grey has one too, in which each index is its own shade.
std::vector<std::uint64_t> palette_of(const Page& page) {
    std::vector<std::uint64_t> palette;
    if (page.has_palette())
        for (const Codes::Colour& colour : page.metadata.codes->palette)
            palette.push_back((colour[0] >> 8) << 16 | (colour[1] >> 8) << 8 | colour[2] >> 8);
    else if (page.extent.format.channels == 1)
        for (std::uint64_t level = 0; level <= 255; level += page.bilevel ? 255 : 1)
            palette.push_back(level * 0x010101);
    return palette;
}

class BmpWriter : public RowWriter {
public:
    BmpWriter(AtomicFile& file, const Page& page)
        : file_(file), channels_(page.extent.format.channels), bilevel_(page.bilevel),
          bits_(page.bits() == 1   ? 1
                : page.bits() <= 4 ? 4
                                   : 8 * channels_),
          pitch_(divide_up<std::size_t>(page.extent.width * bits_, 32) * 4) {
        const std::vector<std::uint64_t> palette = palette_of(page);
        const int levels = static_cast<int>(palette.size());
        const std::string& profile = page.metadata.icc;
        const std::size_t header_size = !profile.empty() ? profiled_header_size
                                        : channels_ == 4 ? masked_header_size
                                                         : plain_header_size;
        const std::size_t start = bmp_file_header_size + header_size + 4 * levels;
        next_end_ = start + pitch_ * page.extent.height;
        if (next_end_ + profile.size() > UINT32_MAX)
            file.fail("BMP holds at most 4 GiB", "use PNG or TIFF");
        const auto& density = page.metadata.density;
        const Density dots = density && density->per_inch ? *density : Density{};

        std::string header = "BM";
        const auto add = [&](std::initializer_list<std::uint64_t> words) {
            for (const std::uint64_t word : words)
                header += number_bytes(word, 4, Endian::little);
        };
        const auto word = [](double value) {
            return static_cast<std::uint64_t>(std::llround(std::min<double>(value, INT32_MAX)));
        };
        constexpr std::uint64_t one_plane = 1;
        constexpr std::uint64_t bit_fields = 3;
        add({next_end_ + profile.size(), 0, start, header_size, word(page.extent.width),
             word(page.extent.height), one_plane | word(bits_) << 16,
             channels_ == 4 ? bit_fields : 0, next_end_ - start, word(dots.x / metres_an_inch),
             word(dots.y / metres_an_inch), word(levels), 0});
        add({0xFF0000, 0xFF00, 0xFF, channels_ == 4 ? 0xFF000000 : 0,
             big_endian(profile.empty() ? "sRGB" : "MBED", 0, 4)});
        header.resize(bmp_file_header_size + masked_header_size);
        constexpr std::uint64_t perceptual_intent = 4;
        add({perceptual_intent, next_end_ - bmp_file_header_size, profile.size()});
        header.resize(bmp_file_header_size + header_size);
        for (const std::uint64_t colour : palette)
            add({colour});
        file.write(header);
        if (!profile.empty())
            file.write_at(next_end_, profile);
    }

    void write(ConstRows rows) override {
        const int step = static_cast<int>(divide_up(block_size, pitch_));
        for (int y = 0; y < rows.count; y += step)
            write_block(rows.slice(y, std::min(step, rows.count - y)));
    }

private:
    /// The bottom row comes first in the file, so each block goes before the last one.
    void write_block(ConstRows rows) {
        block_.resize(pitch_ * rows.count);
        for (int y = 0; y < rows.count; ++y) {
            std::uint8_t* to = &block_[pitch_ * (rows.count - 1 - y)];
            if (bilevel_)
                pack_bits(rows[y], to, true);
            else if (bits_ < 8)
                pack_numbers(rows[y], Sample::u8, bits_, to);
            else
                std::memcpy(to, rows[y].data(), rows.row_bytes);
            for (std::size_t at = 0; channels_ > 1 && at < rows.row_bytes; at += channels_)
                std::swap(to[at], to[at + 2]);
        }
        next_end_ -= block_.size();
        file_.write_at(next_end_, text_of(block_));
    }

    AtomicFile& file_;
    int channels_;
    bool bilevel_;
    int bits_;
    std::size_t pitch_;
    std::uint64_t next_end_ = 0;
    std::vector<std::uint8_t> block_;
};

} // namespace

FileFormat bmp_format() {
    return {.name = "BMP",
            .extensions = {"bmp", "dib"},
            .recognizes = [](std::string_view head) { return bmp_info_offset(head).has_value(); },
            .reader = open_bmp,
            .writer = make_writer<BmpWriter>,
            // A BMP has alpha only beside three colours.
            .stores =
                [](PixelFormat format) {
                    return PixelFormat{format.has_alpha() ? 4 : format.channels, Sample::u8};
                },
            .bilevel = FileFormat::Bilevel::on_request,
            .holds_profile = true,
            .holds = {.density = true},
            .holds_codes =
                [](const Codes& codes, PixelFormat) {
                    return codes.has_small_palette() && !codes.has_transparency();
                },
            .writer_memory =
                [](const Extent& extent, const WriteOptions&) {
                    return 2 * (block_size + 4 * static_cast<std::size_t>(extent.width));
                }};
}

} // namespace clfilter
