#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/pnm/pnm.hpp"
#include "image/convert.hpp"

#include <algorithm>
#include <array>

namespace clfilter {
namespace {

constexpr std::size_t block_size = 256 * kibibyte;

std::string comment_lines(const Metadata& metadata) {
    constexpr std::size_t longest = 250; // Netpbm reads no longer line in a PAM.
    std::string lines;
    for (std::string comment : metadata.comments) {
        std::ranges::replace_if(
            comment, [](char c) { return c == '\r' || c == 0; }, '\n');
        for (const std::string_view line : split(comment, '\n'))
            for (std::size_t at = 0; at < line.size(); at += longest)
                lines += fmt::format("# {}\n", line.substr(at, longest));
    }
    return lines;
}

template <bool pam>
class PnmWriter : public RowWriter {
public:
    PnmWriter(AtomicFile& file, const Page& page)
        : file_(file), bilevel_(page.bilevel), depth_(page.extent.format.bits()) {
        constexpr std::array tuples{"GRAYSCALE", "GRAYSCALE_ALPHA", "RGB", "RGB_ALPHA"};
        const auto [width, height, format] = page.extent;
        const int white = page.metadata.codes ? page.metadata.codes->white() : format.maximum();
        const int kind = pam ? 7 : bilevel_ ? 4 : format.channels == 1 ? 5 : 6;
        file.write(fmt::format("P{}\n{}", kind, comment_lines(page.metadata)));
        if (pam)
            file.write(
                fmt::format("WIDTH {}\nHEIGHT {}\nDEPTH {}\nMAXVAL {}\nTUPLTYPE {}\nENDHDR\n",
                            width, height, format.channels, white, tuples.at(format.channels - 1)));
        else if (bilevel_)
            file.write(fmt::format("{} {}\n", width, height));
        else
            file.write(fmt::format("{} {}\n{}\n", width, height, white));
    }

    void write(ConstRows rows) override {
        const int step = static_cast<int>(divide_up(block_size, rows.row_bytes));
        for (int y = 0; y < rows.count; y += step)
            write_block(rows.slice(y, std::min(step, rows.count - y)));
    }

private:
    void write_block(ConstRows rows) {
        const std::size_t pitch =
            bilevel_ ? divide_up<std::size_t>(rows.row_bytes, 8) : rows.row_bytes;
        block_.resize(pitch * rows.count);
        for (int y = 0; y < rows.count; ++y) {
            if (bilevel_)
                pack_bits(rows[y], &block_[y * pitch], false);
            else
                std::memcpy(&block_[y * pitch], rows[y].data(), pitch);
        }
        if (depth_ == 16)
            swap_big_endian(block_);
        file_.write(text_of(block_));
    }

    AtomicFile& file_;
    bool bilevel_;
    int depth_;
    std::vector<std::uint8_t> block_;
};

template <int channels>
PixelFormat with_channels(PixelFormat format) {
    return {channels, format.sample};
}

PixelFormat without_alpha(PixelFormat format) {
    return {format.colours(), format.sample};
}

bool holds_any_white(const Codes& codes, PixelFormat /*picture*/) {
    return codes.highest > 0 && codes.palette.empty() && !codes.is_inverted;
}

} // namespace

std::vector<FileFormat> pnm_formats() {
    using enum FileFormat::Bilevel;
    const auto variant = [](const char* name, const char* extension, FileFormat::Bilevel bilevel,
                            PixelFormat (*stores)(PixelFormat)) {
        return FileFormat{.name = name,
                          .extensions = {extension},
                          .recognizes = is_pnm,
                          .reader = open_pnm,
                          .writer = make_writer<PnmWriter<false>>,
                          .stores = stores,
                          .bilevel = bilevel,
                          .holds = {.comments = true},
                          .holds_codes = bilevel == always ? nullptr : holds_any_white,
                          .writer_memory = [](const Extent& extent, const WriteOptions&) {
                              return 2 * (block_size + std::size_t{8} * extent.width);
                          }};
    };
    FileFormat pam = variant("PAM", "pam", never, [](PixelFormat any) { return any; });
    pam.writer = make_writer<PnmWriter<true>>;
    return {variant("PNM", "pnm", on_request, without_alpha),
            variant("PBM", "pbm", always, with_channels<1>),
            variant("PGM", "pgm", never, with_channels<1>),
            variant("PPM", "ppm", never, with_channels<3>), pam};
}

} // namespace clfilter
