#include "base/bytes.hpp"
#include "codec/file_parts.hpp"
#include "codec/stb.hpp"
#include "codec/stored_rows.hpp"
#include "codec/tga/header.hpp"
#include "codec/tga/tga.hpp"

#include <algorithm>

namespace clfilter {
namespace {

using Colour = std::array<std::uint8_t, 4>; ///< Red, green, blue, and the attribute bits as alpha.

class TgaReader : public RowReader {
public:
    TgaReader(InputFile& file, const ReadOptions& options)
        : file_(file), header_(read_tga_header(file, metadata_)),
          pixel_bytes_(divide_up(header_.bits, 8)),
          row_bytes_(header_.bits == 1 ? divide_up(header_.width, 8)
                                       : header_.width * pixel_bytes_),
          plain_(file, header_.data, row_bytes_, row_bytes_),
          grey_(header_.colour_bits <= 8 ||
                (header_.kind == TgaHeader::Kind::grey && header_.bits == 16)) {
        extent_ = {header_.width, header_.height, {grey_ ? 1 : 3, Sample::u8}};
        options.limits.check_size(file.name(), extent_);
        const std::uint64_t end =
            header_.runs ? index_runs() : header_.data + row_bytes_ * header_.height;
        if (end > file.size())
            file.fail_truncated();
        const TgaAlpha stated = read_tga_trailer(file, header_, end, metadata_);
        if (has_alpha(stated))
            ++extent_.format.channels;
        premultiplied_ = stated == TgaAlpha::premultiplied && extent_.format.has_alpha();
        metadata_.bilevel = header_.bits == 1;
        metadata_.has_palette = header_.kind == TgaHeader::Kind::indexed;
        if (metadata_.has_palette && header_.bits == 8 && !premultiplied_)
            take_palette();
        if (header_.kind == TgaHeader::Kind::colour && header_.bits <= 16)
            metadata_.bits = 5;
        memory_ = plain_.memory() + header_.palette.size() + sizeof(Start) * starts_.size() +
                  2 * sizeof(Colour) * header_.width;
    }

    void give_codes() override {
        gives_indices_ = true;
        extent_.format.channels = 1;
    }

    void read(Rows rows) override {
        const int channels = extent_.format.channels;
        for (int i = 0; i < rows.count; ++i, ++rows_done_) {
            decode(header_.top_down ? rows_done_ : extent_.height - 1 - rows_done_);
            if (header_.right_to_left)
                std::ranges::reverse(colours_);
            std::uint8_t* to = rows[i].data();
            for (Colour colour : colours_) {
                for (int c = 0; premultiplied_ && colour[3] != 0 && c < 3; ++c)
                    colour[c] = static_cast<std::uint8_t>(
                        std::min((colour[c] * 255 + colour[3] / 2) / colour[3], 255));
                if (channels == 2)
                    colour[1] = colour[3];
                for (int c = 0; c < channels; ++c)
                    *to++ = colour[c];
            }
        }
    }

private:
    /// The packet in which a row begins, since packets may run across rows.
    struct Start {
        std::uint64_t offset;
        int earlier_pixels;
    };
    struct Packet {
        int count;
        bool repeats;

        explicit Packet(int first_byte)
            : count((first_byte & 127) + 1), repeats(first_byte > 127) {}
    };

    void take_palette() {
        const std::size_t entry_bytes = divide_up(header_.colour_bits, 8);
        Codes& codes = codes_.emplace();
        for (std::size_t index = 0; index <= 255; ++index) {
            const std::size_t at =
                (std::max(index, header_.first_index) - header_.first_index) * entry_bytes;
            if (at + entry_bytes > header_.palette.size())
                break;
            const Colour colour = colour_at(bytes_of(header_.palette) + at);
            codes.add_colour(colour[0], colour[grey_ ? 0 : 1], colour[grey_ ? 0 : 2],
                             extent_.format.has_alpha() ? colour[3] : 255);
        }
    }

    /// Notes where each of up to 65,535 rows begins, and returns the end of the last.
    std::uint64_t index_runs() {
        const std::uint64_t width = header_.width;
        Cursor cursor(file_, header_.data);
        starts_.reserve(header_.height);
        for (std::uint64_t done = 0; done < extent_.pixels();) {
            const std::uint64_t offset = cursor.offset();
            const Packet packet(cursor.byte());
            cursor.skip(pixel_bytes_ * (packet.repeats ? 1 : packet.count));
            while (starts_.size() * width < std::min(done + packet.count, extent_.pixels()))
                starts_.push_back({offset, static_cast<int>(starts_.size() * width - done)});
            done += packet.count;
            if (done > extent_.pixels())
                add_loss(metadata_, {Loss::Kind::damage, "a run passes the end of the image"});
        }
        return cursor.offset();
    }

    std::string_view expand_runs(int y) {
        expanded_.resize(row_bytes_);
        Cursor cursor(file_, starts_[y].offset);
        int earlier = starts_[y].earlier_pixels;
        for (std::size_t at = 0; at < row_bytes_; earlier = 0) {
            const Packet packet(cursor.byte());
            const std::size_t size =
                std::min((packet.count - earlier) * pixel_bytes_, row_bytes_ - at);
            if (!packet.repeats)
                cursor.skip(earlier * pixel_bytes_);
            cursor.read(&expanded_[at], packet.repeats ? pixel_bytes_ : size);
            for (std::size_t i = pixel_bytes_; packet.repeats && i < size; ++i)
                expanded_[at + i] = expanded_[at + i - pixel_bytes_];
            at += size;
        }
        return expanded_;
    }

    /// Puts stored row `y` into `colours_`.
    void decode(int y) {
        const std::string_view stored = header_.runs ? expand_runs(y) : plain_[y];
        const std::size_t entry_bytes = divide_up(header_.colour_bits, 8);
        colours_.resize(header_.width);
        for (std::size_t x = 0; x < colours_.size(); ++x) {
            if (header_.bits == 1) {
                colours_[x].fill((stored[x / 8] << x % 8 & 0x80) != 0 ? 255 : 0);
            } else if (header_.kind == TgaHeader::Kind::indexed) {
                const std::size_t entry =
                    little_endian(stored, x * pixel_bytes_, pixel_bytes_) - header_.first_index;
                if (entry >= header_.palette.size() / entry_bytes)
                    file_.fail("damaged TGA: a pixel has a colour that is not in the palette");
                colours_[x] = colour_at(bytes_of(header_.palette) + entry * entry_bytes);
                if (gives_indices_)
                    colours_[x][0] = bytes_of(stored)[x];
            } else {
                colours_[x] = colour_at(bytes_of(stored) + x * pixel_bytes_);
            }
        }
    }

    [[nodiscard]] Colour colour_at(const std::uint8_t* bytes) const {
        const int bits = header_.colour_bits;
        if (bits >= 24)
            return {bytes[2], bytes[1], bytes[0], bits == 32 ? bytes[3] : std::uint8_t{}};
        if (grey_)
            return {bytes[0], 0, 0, bits == 16 ? bytes[1] : std::uint8_t{}};
        const int packed = bytes[0] | bytes[1] << 8;
        const auto field = [&](int shift, int largest) {
            return static_cast<std::uint8_t>((packed >> shift & largest) * 255 / largest);
        };
        return {field(10, 31), field(5, 31), field(0, 31), field(15, 1)};
    }

    /// The attribute that all pixels have, or nothing if they differ.
    std::optional<int> common_attribute() {
        std::optional<int> common;
        for (int y = 0; y < header_.height; ++y) {
            decode(y);
            common = common.value_or(colours_[0][3]);
            if (std::ranges::any_of(colours_, [&](Colour c) { return c[3] != common; }))
                return std::nullopt;
        }
        return common;
    }

    /// Writers fill in the header's count of attribute bits carelessly, so the pixels have a say.
    bool has_alpha(TgaAlpha stated) {
        if ((header_.colour_bits != 16 && header_.colour_bits != 32) ||
            stated == TgaAlpha::ignorable)
            return false;
        if (stated == TgaAlpha::straight || stated == TgaAlpha::premultiplied)
            return true;
        const bool claimed = header_.attribute_bits > 0;
        if (stated == TgaAlpha::other_data || (stated == TgaAlpha::absent && !claimed)) {
            if (!common_attribute())
                add_loss(metadata_, {.what = "a further channel that is not alpha"});
            return false;
        }
        if (header_.colour_bits == 16 && !grey_)
            return claimed && !common_attribute();
        return (claimed && stated == TgaAlpha::unstated) || common_attribute() != 0;
    }

    InputFile& file_;
    TgaHeader header_;
    std::size_t pixel_bytes_;
    std::size_t row_bytes_;
    StoredRows plain_;
    bool grey_;
    bool premultiplied_ = false;
    bool gives_indices_ = false;
    std::vector<Start> starts_;
    std::string expanded_;
    std::vector<Colour> colours_;
    int rows_done_ = 0;
};

} // namespace

FileFormat tga_format() {
    FileFormat format = stb_tga();
    format.recognizes = is_tga;
    format.reader = make_reader<TgaReader>;
    format.writer = open_tga_writer;
    format.holds_codes = [](const Codes& codes, PixelFormat) { return codes.has_small_palette(); };
    return format;
}

} // namespace clfilter
