#include "base/bytes.hpp"
#include "codec/bmp/bmp.hpp"
#include "codec/bmp/channels.hpp"
#include "codec/bmp/runs.hpp"
#include "codec/formats.hpp"
#include "codec/stored_rows.hpp"

#include <algorithm>
#include <bit>

namespace clfilter {
namespace {

class BmpReader : public RowReader {
public:
    BmpReader(InputFile& file, BmpHeader header, const ReadOptions& options)
        : file_(file), header_(std::move(header)),
          stored_(file, header_.data, header_.row_bytes(), header_.pitch()) {
        metadata_ = std::move(header_.metadata);
        std::uint64_t size = header_.pitch() * header_.height;
        if (header_.coding == BmpHeader::Coding::runs)
            size = runs_.emplace(file, header_).end() - header_.data;
        else if (!options.lenient &&
                 header_.data + size - header_.pitch() + header_.row_bytes() > file.size())
            file.fail_truncated();
        header_.parts.add(header_.data, size);
        header_.parts.account_for_rest(file, metadata_);
        extent_ = {header_.width, header_.height,
                   header_.palette.empty() ? direct_format()
                                           : palette_format(options.codes.are_labels)};
        constexpr std::size_t tables = 512 * kibibyte;
        memory_ = (runs_ ? runs_->memory() : stored_.memory()) +
                  sizeof(std::uint32_t) * extent_.width +
                  (extent_.format.sample == Sample::u16 ? tables : 0);
    }

    void give_codes() override {
        gives_indices_ = true;
        extent_.format.channels = 1;
    }

    void read(Rows rows) override {
        for (int i = 0; i < rows.count; ++i, ++rows_done_)
            read_row(header_.top_down ? rows_done_ : extent_.height - 1 - rows_done_, rows[i]);
    }

private:
    PixelFormat palette_format(bool are_labels) {
        bool grey = true;
        bool bilevel = header_.bits == 1;
        for (const auto& [red, green, blue] : header_.palette) {
            grey &= red == green && red == blue;
            bilevel &= red == 0 || red == 255;
        }
        // A profile for colour would not fit grey pixels.
        grey &= metadata_.icc.empty() || metadata_.icc.compare(16, 4, "GRAY") == 0;
        metadata_.bilevel = grey && bilevel;
        // Grey is written with a palette in which each index is its own shade.
        bool is_ramp = grey && header_.bits == 8;
        for (std::size_t i = 0; i < header_.palette.size(); ++i)
            is_ramp &= header_.palette[i][0] == i;
        metadata_.has_palette = !metadata_.bilevel && !is_ramp;
        // What runs skip is black, and gets the first index.
        const bool begins_black = header_.palette[0] == std::array<std::uint8_t, 3>{};
        if ((metadata_.has_palette || (metadata_.bilevel && !begins_black)) &&
            (!runs_ || begins_black || are_labels)) {
            codes_ = {.highest = header_.bits < 8 ? (1 << header_.bits) - 1 : 0};
            for (const auto& [red, green, blue] : header_.palette)
                codes_->add_colour(red, green, blue);
            codes_->palette.resize(
                std::min<std::size_t>(header_.palette.size(), codes_->white() + 1));
        }
        return {grey ? 1 : 3, Sample::u8};
    }

    PixelFormat direct_format() {
        if (header_.bits == 64)
            return {4, Sample::u16};
        if (header_.guessed_alpha && !has_alpha_bits())
            header_.masks[3] = 0;
        int widest = 0;
        for (const std::uint32_t mask : header_.masks)
            widest = std::max(widest, std::popcount(mask));
        if (widest > 16)
            add_loss(metadata_,
                     {.what = fmt::format("all but 16 bits of a channel of {}", widest)});
        const PixelFormat format{header_.masks[3] != 0 ? 4 : 3, integer_sample(widest)};
        if (widest < format.bits())
            metadata_.bits = widest;
        for (int c = 0; c < format.channels; ++c)
            fields_.emplace_back(header_.masks.at(c), format.bits());
        return format;
    }

    /// The spare bits are the highest of a pixel.
    bool has_alpha_bits() {
        const std::size_t size = header_.bits / 8;
        const std::uint32_t mask = header_.masks[3] >> (header_.bits - 8);
        for (int y = 0; y < header_.height; ++y) {
            if (header_.data + (y + 1) * header_.pitch() > file_.size())
                break;
            const std::uint8_t* row = bytes_of(stored_[y]);
            for (std::size_t at = size - 1, end = header_.row_bytes(); at < end; at += size)
                if ((row[at] & mask) != 0)
                    return true;
        }
        return false;
    }

    void read_row(int y, std::span<std::uint8_t> row) {
        if (header_.bits == 64) {
            if (!convert_linear_pixels(stored_[y], row))
                add_loss(metadata_, {.what = "the values below black or above white"});
        } else if (!runs_ && has_usual_bytes()) {
            swap_red_and_blue(bytes_of(stored_[y]), row);
        } else {
            pixels_.resize(extent_.width);
            if (runs_)
                runs_->decode(y, pixels_);
            else
                unpack(stored_[y]);
            if (header_.palette.empty())
                split_fields(row);
            else
                look_up(row);
        }
    }

    [[nodiscard]] bool has_usual_bytes() const {
        const auto [red, green, blue, alpha] = header_.masks;
        return header_.bits >= 24 && red == 0xFF0000 && green == 0xFF00 && blue == 0xFF &&
               (alpha == 0 || alpha == 0xFF000000);
    }

    void swap_red_and_blue(const std::uint8_t* from, std::span<std::uint8_t> row) const {
        const int step = header_.bits / 8;
        const int channels = extent_.format.channels;
        for (std::size_t at = 0; at < row.size(); at += channels, from += step) {
            row[at] = from[2];
            row[at + 1] = from[1];
            row[at + 2] = from[0];
            if (channels == 4)
                row[at + 3] = from[3];
        }
    }

    void unpack(std::string_view stored) {
        const std::size_t bits = header_.bits;
        for (std::size_t x = 0; x < pixels_.size(); ++x)
            pixels_[x] = bits > 8 ? little_endian(stored, x * bits / 8, bits / 8)
                                  : bytes_of(stored)[x * bits / 8] >> (8 - bits - x * bits % 8) &
                                        ((1U << bits) - 1);
    }

    void split_fields(std::span<std::uint8_t> row) const {
        std::uint8_t* to = row.data();
        for (const std::uint32_t pixel : pixels_) {
            for (const BitField& field : fields_) {
                const std::uint16_t sample = runs_ && pixel == BmpRuns::skipped ? 0 : field(pixel);
                if (extent_.format.sample == Sample::u8)
                    *to = static_cast<std::uint8_t>(sample);
                else
                    std::memcpy(to, &sample, sizeof sample);
                to += extent_.format.sample_bytes();
            }
        }
    }

    void look_up(std::span<std::uint8_t> row) const {
        constexpr std::array<std::uint8_t, 3> black{};
        std::uint8_t* to = row.data();
        for (const std::uint32_t index : pixels_) {
            if (index >= header_.palette.size() && index != BmpRuns::skipped)
                file_.fail("damaged BMP: a pixel has a colour that is not in the palette");
            const auto& colour = index == BmpRuns::skipped ? black : header_.palette[index];
            *to++ = gives_indices_ && index != BmpRuns::skipped ? static_cast<std::uint8_t>(index)
                                                                : colour[0];
            if (extent_.format.channels == 3) {
                *to++ = colour[1];
                *to++ = colour[2];
            }
        }
    }

    InputFile& file_;
    BmpHeader header_;
    StoredRows stored_;
    std::optional<BmpRuns> runs_;
    std::vector<BitField> fields_;
    std::vector<std::uint32_t> pixels_; ///< A row's indices, or its packed colours.
    bool gives_indices_ = false;
    int rows_done_ = 0;
};

/// A BMP whose pixels are a whole PNG or JPEG file.
class EmbeddedReader : public RowReader {
public:
    EmbeddedReader(InputFile& file, BmpHeader header, const ReadOptions& options)
        : inner_file_(file, header.data, header.data_size != 0 ? header.data_size : file.size()) {
        if (!inner_file_.head().starts_with("\x89PNG") &&
            !inner_file_.head().starts_with("\xFF\xD8\xFF"))
            file.fail("damaged BMP: it lacks the PNG or JPEG that its header announces");
        header.parts.add(header.data, inner_file_.size());
        header.parts.account_for_rest(file, header.metadata);
        inner_ = format_of(inner_file_).reader(inner_file_, options);
        if (inner_->pages() > 1)
            refuse_several_pictures(file);
        extent_ = inner_->extent();
        metadata_ = inner_->metadata();
        if (!metadata_.density)
            metadata_.density = header.metadata.density;
        if (metadata_.icc.empty())
            metadata_.icc = header.metadata.icc;
        take_losses(header.metadata);
        memory_ = inner_->memory();
    }

    void read(Rows rows) override {
        inner_->read(rows);
        take_losses(inner_->metadata());
        damage_ = inner_->damage();
    }

private:
    void take_losses(const Metadata& other) {
        for (const Loss& loss : other.losses)
            add_loss(metadata_, loss);
    }

    InputFile inner_file_;
    std::unique_ptr<RowReader> inner_;
};

} // namespace

std::unique_ptr<RowReader> open_bmp(InputFile& file, const ReadOptions& options) {
    BmpHeader header = read_bmp_header(file, options.limits);
    if (header.coding == BmpHeader::Coding::embedded)
        return std::make_unique<EmbeddedReader>(file, std::move(header), options);
    return std::make_unique<BmpReader>(file, std::move(header), options);
}

} // namespace clfilter
