#include "base/hash.hpp"
#include "base/sizes.hpp"
#include "codec/deflate/deflate.hpp"
#include "codec/formats.hpp"
#include "codec/pdf/document.hpp"
#include "codec/pdf/pdf.hpp"
#include "codec/pdf/picture_coders.hpp"
#include "codec/png/row_coder.hpp"
#include "image/convert.hpp"

#include <cmath>
#include <map>

namespace clfilter {
namespace {

using pdf::Coder;
using pdf::Document;

constexpr double points_an_inch = 72;
constexpr double assumed_dots_an_inch = 96;
/// In points. Readers take no larger page, unless its unit is larger too.
constexpr double longest_page = 14400;
constexpr std::size_t held_alpha = mebibyte;

std::array<double, 2> points_of(const Page& page) {
    Density density = page.metadata.density.value_or(Density{1, 1, false});
    if (!(density.x > 0 && density.y > 0))
        density = {1, 1, false};
    if (!density.per_inch)
        density = {assumed_dots_an_inch, assumed_dots_an_inch * density.y / density.x};
    // A file that counts in metres has 299.9994 for 300.
    const auto meant = [](double dots) {
        return std::abs(dots - std::round(dots)) < 0.013 && dots > 1 ? std::round(dots) : dots;
    };
    return {page.extent.width * points_an_inch / meant(density.x),
            page.extent.height * points_an_inch / meant(density.y)};
}

class PdfWriter : public RowWriter {
public:
    PdfWriter(AtomicFile& file, const Page& page, WriteOptions options)
        : file_(file), document_(file), options_(std::move(options)),
          pages_object_(document_.reserve()) {
        PdfWriter::add(page);
    }

    void add(const Page& page) override {
        page_ = page;
        const PixelFormat format = page.extent.format;
        colour_ = page.extent.with_channels(format.colours());
        picture_ = document_.reserve();
        if (format.has_alpha()) {
            mask_ = document_.reserve();
            alpha_ = pdf::deflate_coder(
                colour_.with_channels(1), options_, [this](std::string_view bytes) {
                    if (!coded_alpha_.append(bytes))
                        file_.fail("cannot keep its alpha in a temporary file: " + system_cause());
                });
        }
    }

    void write(ConstRows rows) override {
        for (; alpha_ && rows.count > 0; rows = rows.slice(1, rows.count - 1))
            write_apart(rows[0]);
        write_colour(rows);
    }

    void finish() override {
        if (!coder_)
            begin_picture(true);
        std::exchange(coder_, nullptr)->finish();
        document_.end_stream();
        if (alpha_)
            put_mask();
        const auto [width, height] = points_of(page_);
        const double unit = std::ceil(std::max(width, height) / longest_page);
        const auto number = [](double value) { return fmt::format("{:.6f}", value); };
        const std::string across = number(width / unit);
        const std::string down = number(height / unit);
        const auto contents =
            document_.put_stream("", fmt::format("{} 0 0 {} 0 0 cm /Picture Do", across, down));
        const auto page = document_.reserve();
        document_.put(
            page,
            fmt::format("<< /Type /Page /Parent {} 0 R /MediaBox [0 0 {} {}]{} /Contents {} 0 R "
                        "/Resources << /XObject << /Picture {} 0 R >> >> >>",
                        pages_object_, across, down, unit > 1 ? " /UserUnit " + number(unit) : "",
                        contents, picture_));
        kids_ += fmt::format("{} 0 R\n", page);
        ++pages_;
    }

    void close() override {
        document_.put(pages_object_,
                      fmt::format("<< /Type /Pages /Count {} /Kids [\n{}] >>", pages_, kids_));
        const auto catalog = document_.reserve();
        document_.put(catalog, fmt::format("<< /Type /Catalog /Pages {} 0 R >>", pages_object_));
        document_.close(catalog);
    }

private:
    void write_apart(std::span<const std::uint8_t> row) {
        const std::size_t sample = colour_.format.sample_bytes();
        const std::size_t pixel = colour_.format.pixel_bytes();
        Image colour({colour_.width, 1, colour_.format});
        Image alpha(colour.extent().with_channels(1));
        for (std::size_t x = 0; !row.empty(); ++x, row = row.subspan(pixel + sample)) {
            std::ranges::copy(row.first(pixel), &colour.bytes()[x * pixel]);
            std::ranges::copy(row.subspan(pixel, sample), &alpha.bytes()[x * sample]);
        }
        alpha_->write(alpha.rows());
        write_colour(colour.rows());
    }

    /// Rows wait, at a bit a pixel, for as long as the page may turn out to be black and white.
    void write_colour(ConstRows rows) {
        const auto is_extreme = [](std::uint8_t sample) { return sample == 0 || sample == 255; };
        const std::size_t packed = divide_up(colour_.width, 8);
        for (; !coder_ && rows.count > 0; rows = rows.slice(1, rows.count - 1)) {
            if (colour_.format != PixelFormat{1, Sample::u8} ||
                !(page_.bilevel || std::ranges::all_of(rows[0], is_extreme))) {
                begin_picture(false);
                break;
            }
            waiting_.resize(waiting_.size() + packed);
            pack_bits(rows[0], &waiting_[waiting_.size() - packed], true);
        }
        if (rows.count > 0)
            coder_->write(rows);
    }

    void begin_picture(bool is_bilevel) {
        const Coder::Write write = std::bind_front(&Document::write, &document_);
        const bool is_lossy =
            (options_.quality || page_.metadata.lossy) &&
            std::max(colour_.width, colour_.height) <= writable_format("jpg")->longest_side;
        coder_ = is_bilevel ? pdf::fax_coder(colour_, write)
                 : is_lossy ? pdf::jpeg_coder(colour_, page_.metadata, options_, write)
                            : pdf::deflate_coder(colour_, options_, write);
        if (is_lossy && colour_.format.sample == Sample::u16)
            lose({Loss::Kind::coding, "all but 8 bits of each sample, as it is coded as JPEG"});
        document_.begin_stream(picture_, entries_of(*coder_, colour_space(is_bilevel)) +
                                             (alpha_ ? fmt::format(" /SMask {} 0 R", mask_) : ""));
        Image row({colour_.width, 1, {1, Sample::u8}});
        const Bytes waiting = std::exchange(waiting_, {});
        for (std::size_t at = 0; at < waiting.size(); at += divide_up(colour_.width, 8)) {
            for (int x = 0; x < colour_.width; ++x)
                row.bytes()[x] = (waiting[at + x / 8] << x % 8 & 0x80) != 0 ? 255 : 0;
            coder_->write(row.rows());
        }
    }

    [[nodiscard]] std::string entries_of(const Coder& coder, const std::string& space) const {
        return fmt::format("/Type /XObject /Subtype /Image /Width {} /Height {} /ColorSpace {} {}",
                           colour_.width, colour_.height, space, coder.entries());
    }

    std::string colour_space(bool is_bilevel) {
        const std::string& profile = page_.metadata.icc;
        if (profile.empty() || is_bilevel)
            return colour_.format.channels == 1 ? "/DeviceGray" : "/DeviceRGB";
        const auto [known, is_new] = profiles_.try_emplace(digest(profile));
        if (is_new)
            known->second = document_.put_stream(
                fmt::format("/N {} /Filter /FlateDecode", colour_.format.channels),
                deflate_whole(profile));
        return fmt::format("[/ICCBased {} 0 R]", known->second);
    }

    void put_mask() {
        alpha_->finish();
        document_.begin_stream(mask_, entries_of(*std::exchange(alpha_, nullptr), "/DeviceGray"));
        const Spool coded = std::exchange(coded_alpha_, Spool(held_alpha));
        std::string block(64 * kibibyte, '\0');
        for (std::uint64_t at = 0; at < coded.size(); at += block.size()) {
            block.resize(std::min<std::uint64_t>(block.size(), coded.size() - at));
            if (coded.read_at(at, block.data(), block.size()) != std::ssize(block))
                file_.fail("cannot read its alpha from a temporary file: " + system_cause());
            document_.write(block);
        }
        document_.end_stream();
    }

    AtomicFile& file_;
    Document document_;
    WriteOptions options_;
    Document::Object pages_object_;
    std::string kids_;
    int pages_ = 0;
    std::map<std::string, Document::Object> profiles_; ///< By their digests.

    Page page_;
    Extent colour_; ///< The page without its alpha.
    Document::Object picture_ = 0;
    Document::Object mask_ = 0;
    Bytes waiting_;
    Spool coded_alpha_{held_alpha};
    std::unique_ptr<Coder> coder_;
    std::unique_ptr<Coder> alpha_;
};

} // namespace

FileFormat pdf_format() {
    FileFormat format = pdf_without_codec();
    format.writer = make_writer<PdfWriter>;
    format.bilevel = FileFormat::Bilevel::on_request;
    format.holds_pages = format.holds_profile = format.takes_quality = format.takes_subsampling =
        true;
    format.holds = {.density = true};
    // The rows that wait double as they grow.
    format.writer_memory = [](const Extent& extent, const WriteOptions& options) {
        return (extent.format.has_alpha() ? 2 : 1) * PngRowCoder::memory(extent, options) +
               held_alpha + 48 * extent.row_bytes() +
               (extent.format.colours() == 1 ? 3 * extent.pixels() / 8 : 0);
    };
    return format;
}

} // namespace clfilter
