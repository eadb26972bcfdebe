#include "codec/pnm.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "image/convert.hpp"

#include <algorithm>
#include <array>
#include <climits>

namespace clfilter {
namespace {

bool is_blank(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

bool is_pnm(std::string_view head) {
    return head.size() > 2 && head[0] == 'P' && head[1] >= '1' && head[1] <= '7' &&
           (is_blank(head[2]) || head[2] == '#');
}

class PnmReader : public RowReader {
public:
    PnmReader(InputFile& file, const ReadOptions& options) : file_(file), cursor_(file) {
        read_header();
        options.limits.check_size(file.name(), extent_);
        // A binary file may hold several images, one after another.
        while (skip_image()) {
            read_header();
            ++pages_;
        }
        cursor_ = Cursor(file);
        read_header();
    }

    void turn_to(int page) override {
        cursor_ = Cursor(file_);
        read_header();
        for (int i = 0; i < page && skip_image(); ++i)
            read_header();
    }

    void read(Rows rows) override {
        for (int y = 0; y < rows.count; ++y) {
            if (is_text())
                fill(rows[y], [&](int) { return kind_ == '1' ? 1 - number(1) : number(); });
            else
                read_binary(rows[y]);
        }
    }

private:
    [[nodiscard]] bool is_text() const { return kind_ <= '3'; }
    [[nodiscard]] std::size_t stored_row_bytes() const {
        return kind_ == '4' ? divide_up(extent_.width, 8) : extent_.row_bytes();
    }

    void read_header() {
        kind_ = cursor_.bytes(2)[1];
        extent_.format.channels = kind_ == '3' || kind_ == '6' ? 3 : 1;
        if (kind_ == '7') {
            read_pam_fields();
        } else {
            extent_.width = number();
            extent_.height = number();
            white_ = kind_ == '1' || kind_ == '4' ? 1 : number();
        }
        if (white_ < 1 || white_ > 65535 || extent_.format.channels < 1 ||
            extent_.format.channels > 4)
            file_.fail("damaged PNM: its maximum value or its count of channels is out of range");
        extent_.format.depth = white_ > 255 ? 16 : 8;
        if (!is_text())
            end_header();
    }

    /// One blank ends a header. A program that wrote its lines for Windows ends it with two, which
    /// only the file's length can tell from a first sample of 10.
    void end_header() {
        if (cursor_.byte() == '\r' && cursor_.peek() == '\n' &&
            file_.size() == cursor_.offset() + 1 + stored_row_bytes() * extent_.height)
            cursor_.skip(1);
    }

    void read_pam_fields() {
        const std::array<std::pair<std::string_view, int*>, 4> fields{
            {{"WIDTH", &extent_.width},
             {"HEIGHT", &extent_.height},
             {"DEPTH", &extent_.format.channels},
             {"MAXVAL", &white_}}};
        for (std::string name; (name = word()) != "ENDHDR";) {
            if (name.starts_with("CMYK"))
                file_.fail("CMYK PAM files are not supported; convert it to RGB first");
            for (const auto& [known, value] : fields)
                if (name == known)
                    *value = number();
        }
    }

    /// Moves past this image. True if another follows.
    bool skip_image() {
        if (is_text() || std::max(extent_.width, extent_.height) > longest_side)
            return false;
        cursor_.skip(stored_row_bytes() * extent_.height);
        while (is_blank(cursor_.peek()))
            cursor_.skip(1);
        return is_pnm(file_.bytes_at(cursor_.offset(), 3));
    }

    void skip_blanks() {
        for (bool comment = false; comment || is_blank(cursor_.peek()) || cursor_.peek() == '#';) {
            const int c = cursor_.byte();
            comment = c == '#' || (comment && c != '\n' && c != '\r');
        }
        if (cursor_.peek() < 0)
            file_.fail_truncated();
    }

    std::string word() {
        constexpr std::size_t longest = 64;
        skip_blanks();
        std::string text;
        while (!is_blank(cursor_.peek()) && text.size() < longest)
            text += static_cast<char>(cursor_.byte());
        return text;
    }

    int number(int most_digits = INT_MAX) {
        skip_blanks();
        int value = 0;
        int digits = 0;
        for (; digits < most_digits && cursor_.peek() >= '0' && cursor_.peek() <= '9'; ++digits)
            value = side_from_header(value * std::uint64_t{10} + (cursor_.byte() - '0'));
        if (digits == 0)
            file_.fail("damaged PNM: something else stands where a number should");
        return value;
    }

    void read_binary(std::span<std::uint8_t> row) {
        if (white_ == extent_.format.maximum()) {
            cursor_.read(row.data(), row.size());
            if (extent_.format.depth == 16)
                swap_big_endian(row);
            return;
        }
        const std::string stored = cursor_.bytes(stored_row_bytes());
        const int size = extent_.format.sample_bytes();
        fill(row, [&](int i) {
            return kind_ == '4' ? ~stored[i / 8] >> (7 - i % 8) & 1
                                : static_cast<int>(big_endian(stored, i * size, size));
        });
    }

    /// Stretches each `sample(index)` from the file's own range to the whole of its depth.
    template <typename Sample>
    void fill(std::span<std::uint8_t> row, Sample sample) {
        const std::uint32_t maximum = extent_.format.maximum();
        for (int i = 0; i < extent_.row_samples(); ++i) {
            const int stored = sample(i);
            if (stored < 0 || stored > white_)
                file_.fail("damaged PNM: a sample is larger than the file's maximum value");
            const auto value = static_cast<std::uint16_t>((stored * maximum + white_ / 2) / white_);
            if (maximum == 255)
                row[i] = static_cast<std::uint8_t>(value);
            else
                std::memcpy(&row[2 * i], &value, sizeof value);
        }
    }

    InputFile& file_;
    Cursor cursor_;
    char kind_ = 0;
    int white_ = 0;
};

template <bool pam>
class PnmWriter : public RowWriter {
public:
    PnmWriter(AtomicFile& file, const Page& page)
        : file_(file), bilevel_(page.bilevel), depth_(page.extent.format.depth) {
        constexpr std::array tuples{"GRAYSCALE", "GRAYSCALE_ALPHA", "RGB", "RGB_ALPHA"};
        const auto [width, height, format] = page.extent;
        if (pam)
            file.write(fmt::format(
                "P7\nWIDTH {}\nHEIGHT {}\nDEPTH {}\nMAXVAL {}\nTUPLTYPE {}\nENDHDR\n", width,
                height, format.channels, format.maximum(), tuples.at(format.channels - 1)));
        else if (bilevel_)
            file.write(fmt::format("P4\n{} {}\n", width, height));
        else
            file.write(fmt::format("P{}\n{} {}\n{}\n", format.channels == 1 ? 5 : 6, width, height,
                                   format.maximum()));
    }

    void write(ConstRows rows) override {
        const std::size_t pitch =
            bilevel_ ? divide_up<std::size_t>(rows.row_bytes, 8) : rows.row_bytes;
        strip_.resize(pitch * rows.count);
        for (int y = 0; y < rows.count; ++y) {
            if (bilevel_)
                pack_bits(rows[y], &strip_[y * pitch], false);
            else
                std::memcpy(&strip_[y * pitch], rows[y].data(), pitch);
        }
        if (depth_ == 16)
            swap_big_endian(strip_);
        file_.write(text_of(strip_));
    }

    void finish() override {}

private:
    AtomicFile& file_;
    bool bilevel_;
    int depth_;
    std::vector<std::uint8_t> strip_;
};

} // namespace

std::vector<FileFormat> pnm_formats() {
    using enum FileFormat::Bilevel;
    const auto variant = [](const char* name, const char* extension, FileFormat::Bilevel bilevel,
                            PixelFormat (*stores)(PixelFormat)) {
        return FileFormat{.name = name,
                          .extensions = {extension},
                          .recognizes = is_pnm,
                          .reader = make_reader<PnmReader>,
                          .writer = make_writer<PnmWriter<false>>,
                          .stores = stores,
                          .bilevel = bilevel};
    };
    FileFormat pam = variant("PAM", "pam", never, [](PixelFormat any) { return any; });
    pam.writer = make_writer<PnmWriter<true>>;
    return {variant("PNM", "pnm", on_request,
                    [](PixelFormat f) {
                        return PixelFormat{f.colours(), f.depth};
                    }),
            variant("PBM", "pbm", always,
                    [](PixelFormat) {
                        return PixelFormat{1, 8};
                    }),
            variant("PGM", "pgm", never,
                    [](PixelFormat f) {
                        return PixelFormat{1, f.depth};
                    }),
            variant("PPM", "ppm", never,
                    [](PixelFormat f) {
                        return PixelFormat{3, f.depth};
                    }),
            pam};
}

} // namespace clfilter
