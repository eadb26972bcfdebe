#include "base/bytes.hpp"
#include "base/text.hpp"
#include "codec/file_parts.hpp"
#include "codec/pnm/header.hpp"
#include "codec/pnm/pnm.hpp"
#include "image/convert.hpp"

#include <algorithm>

namespace clfilter {
namespace {

class PnmReader : public RowReader {
public:
    PnmReader(InputFile& file, const ReadOptions& options)
        : file_(file), scanner_(file), header_(scanner_.header()) {
        options.limits.check_size(file.name(), header_.extent);
        // A binary file may hold several images, one after another.
        while (skip_image())
            ++pages_;
        if (is_skippable())
            account_for_trailer(file, end_, trailer_);
        PnmReader::turn_to(0);
    }

    void turn_to(int page) override {
        scanner_ = PnmScanner(file_);
        header_ = scanner_.header();
        for (int i = 0; i < page; ++i)
            skip_image();
        extent_ = header_.extent;
        metadata_ = header_.metadata;
        codes_.reset();
        if (header_.white != extent_.format.maximum())
            codes_ = {scalar_for(extent_.format.sample), header_.white};
        for (const Loss& loss : trailer_.losses)
            add_loss(metadata_, loss);
        memory_ = header_.stored_row_bytes();
        rows_done_ = 0;
    }

    void read(Rows rows) override {
        for (int y = 0; y < rows.count; ++y) {
            if (header_.kind == '1')
                fill(rows[y], [&](int) { return 1 - scanner_.number(1); });
            else if (header_.is_text())
                fill(rows[y], [&](int) { return scanner_.number(); });
            else
                read_binary(rows[y]);
        }
        rows_done_ += rows.count;
        if (header_.is_text() && rows_done_ == extent_.height) {
            scanner_.skip_blanks();
            if (scanner_.passed_comment())
                add_loss(metadata_, {Loss::Kind::metadata, "the comments among its samples"});
            account_for_trailer(file_, scanner_.cursor().offset(), metadata_);
        }
    }

private:
    [[nodiscard]] bool is_skippable() const {
        return !header_.is_text() &&
               std::max(header_.extent.width, header_.extent.height) <= longest_side;
    }

    /// Moves past this image. If another follows, reads its header and returns true.
    bool skip_image() {
        if (!is_skippable())
            return false;
        Cursor& cursor = scanner_.cursor();
        cursor.skip(header_.stored_row_bytes() * header_.extent.height);
        end_ = cursor.offset();
        while (is_blank(cursor.peek()))
            cursor.skip(1);
        if (!is_pnm(file_.bytes_at(cursor.offset(), 3)))
            return false;
        header_ = scanner_.header();
        return true;
    }

    void read_binary(std::span<std::uint8_t> row) {
        const int channels = extent_.format.channels;
        if (header_.white == extent_.format.maximum() && header_.planes == channels) {
            scanner_.cursor().read(row.data(), row.size());
            if (extent_.format.sample == Sample::u16)
                swap_big_endian(row);
            return;
        }
        const std::string stored = scanner_.cursor().bytes(header_.stored_row_bytes());
        const std::size_t size = extent_.format.sample_bytes();
        fill(row, [&](int i) {
            if (header_.kind == '4')
                return ~stored[i / 8] >> (7 - i % 8) & 1;
            const int at = i / channels * header_.planes + i % channels;
            return static_cast<int>(big_endian(stored, at * size, size));
        });
    }

    /// Stretches each `sample(index)` from the file's own range to the whole of its depth.
    template <typename Sample>
    void fill(std::span<std::uint8_t> row, Sample sample) {
        const std::uint32_t maximum = extent_.format.maximum();
        const int white = header_.white;
        for (int i = 0; i < extent_.row_samples(); ++i) {
            const int stored = sample(i);
            if (stored < 0 || stored > white)
                file_.fail("damaged PNM: a sample is larger than the file's maximum value");
            const auto value = static_cast<std::uint16_t>((stored * maximum + white / 2) / white);
            if (maximum == 255)
                row[i] = static_cast<std::uint8_t>(value);
            else
                std::memcpy(&row[2 * i], &value, sizeof value);
        }
    }

    InputFile& file_;
    PnmScanner scanner_;
    PnmHeader header_;
    std::uint64_t end_ = 0; ///< Of the image that was skipped last.
    Metadata trailer_;      ///< The loss of what follows the last image.
    int rows_done_ = 0;
};

} // namespace

std::unique_ptr<RowReader> open_pnm(InputFile& file, const ReadOptions& options) {
    return std::make_unique<PnmReader>(file, options);
}

} // namespace clfilter
