#include "codec/pfm.hpp"

#include "base/bytes.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "codec/file_parts.hpp"
#include "codec/stored_rows.hpp"

#include <cmath>

namespace clfilter {
namespace {

constexpr std::size_t longest_pfm_header = 256;

struct Header {
    Extent extent;
    double scale = 0; ///< Negative for little-endian numbers.
    std::uint64_t size = 0;

    [[nodiscard]] std::uint64_t end() const { return size + extent.row_bytes() * extent.height; }
};

Header read_header(InputFile& file, const Limits& limits) {
    Cursor cursor(file);
    const auto word = [&] {
        std::string text;
        for (int c = 0; !is_blank(c = cursor.byte()) || text.empty();) {
            if (cursor.offset() > longest_pfm_header)
                file.fail(fmt::format("damaged PFM: its header is longer than {} bytes",
                                      longest_pfm_header));
            if (!is_blank(c))
                text += static_cast<char>(c);
        }
        return text;
    };
    const auto side = [&] {
        const std::int64_t value = parse_integer(word()).value_or(-1);
        if (value < 0)
            file.fail("damaged PFM: something else stands where its size should");
        return side_from_header(value);
    };
    const PixelFormat format{word() == "PF" ? 3 : 1, Sample::f32};
    Header header{{side(), side(), format}, parse_real(word()).value_or(0), cursor.offset()};
    if (!std::isnormal(header.scale))
        file.fail("damaged PFM: its scale must be a number other than 0");
    limits.check_size(file.name(), header.extent);
    // As in a PNM, only the length can tell the end of a Windows line from the first sample.
    if (file.bytes_at(header.size - 1, 2) == "\r\n" && file.size() == header.end() + 1)
        ++header.size;
    return header;
}

class PfmReader : public RowReader {
public:
    PfmReader(InputFile& file, const ReadOptions& options)
        : header_(read_header(file, options.limits)),
          rows_(file, header_.size, header_.extent.row_bytes(), header_.extent.row_bytes()),
          rows_left_(header_.extent.height) {
        extent_ = header_.extent;
        memory_ = rows_.memory();
        metadata_.number = Scalar::f32;
        if (std::abs(header_.scale) != 1)
            add_loss(metadata_, {.what = fmt::format("its scale of {}", std::abs(header_.scale))});
        account_for_trailer(file, header_.end(), metadata_);
    }

    void read(Rows rows) override {
        for (int y = 0; y < rows.count; ++y) {
            std::memcpy(rows[y].data(), rows_[--rows_left_].data(), rows.row_bytes);
            if (header_.scale > 0)
                swap_byte_order(rows[y], sizeof(float));
        }
    }

private:
    Header header_;
    StoredRows rows_;
    int rows_left_;
};

class PfmWriter : public RowWriter {
public:
    PfmWriter(AtomicFile& file, const Page& page) : file_(file) {
        const auto [width, height, format] = page.extent;
        file.write(
            fmt::format("P{}\n{} {}\n-1.0\n", format.channels == 3 ? 'F' : 'f', width, height));
        offset_ = file.size() + page.row_bytes() * height;
    }

    void write(ConstRows rows) override {
        for (int y = 0; y < rows.count; ++y)
            file_.write_at(offset_ -= rows.row_bytes, text_of(rows[y]));
    }

private:
    AtomicFile& file_;
    std::uint64_t offset_ = 0; ///< Of the row that was written last.
};

} // namespace

bool is_pfm(std::string_view head) {
    return head.size() > 2 && (head.starts_with("PF") || head.starts_with("Pf")) &&
           is_blank(head[2]);
}

std::uint64_t end_of_pfm(InputFile& file, const Limits& limits) {
    return read_header(file, limits).end();
}

FileFormat pfm_format() {
    return {.name = "PFM",
            .extensions = {"pfm"},
            .recognizes = is_pfm,
            .reader = make_reader<PfmReader>,
            .writer = make_writer<PfmWriter>,
            .stores =
                [](PixelFormat given) {
                    return PixelFormat{given.colours(), Sample::f32};
                },
            .numbers = FileFormat::Numbers::floats,
            .is_for_numbers = true};
}

} // namespace clfilter
