#include "codec/jpeg/band_decoder.hpp"

#include "base/bytes.hpp"
#include "codec/error_trap.hpp"
#include "codec/jpeg/library.hpp"
#include "codec/jpeg/markers.hpp"

#include <numeric>
#include <utility>

namespace clfilter {
namespace {

/// More would outrun the cutting.
constexpr int most_threads = 6;
/// A scan is held whole, so a longer one is left to stream.
constexpr std::uint64_t longest_scan = 32 * mebibyte;
/// Each restart costs about as much as decoding a few MCUs.
constexpr int shortest_interval = 16;

/// Fills `band` from row `skipped` of `file` on. libjpeg must have nothing to say of it.
void decode(const std::string& file, int skipped, Image& band) {
    ErrorTrap trap;
    jpeg_error_mgr errors{};
    libjpeg::State<jpeg_decompress_struct> info;
    info.err = jpeg_std_error(&errors);
    info.client_data = &trap;
    errors.error_exit = [](j_common_ptr failed) {
        libjpeg::coder_of<ErrorTrap>(failed).callback([] { throw ScanCutter::Irregular(); });
    };
    errors.emit_message = [](j_common_ptr warned, int level) {
        if (level < 0)
            warned->err->error_exit(warned);
    };
    trap.run([&] {
        jpeg_create_decompress(&info);
        jpeg_mem_src(&info, bytes_of(file), static_cast<unsigned long>(file.size()));
        jpeg_read_header(&info, TRUE);
        jpeg_start_decompress(&info);
        for (int y = -skipped; y < band.height(); ++y) {
            JSAMPROW row = band.rows()[std::max(y, 0)].data();
            jpeg_read_scanlines(&info, &row, 1);
        }
    });
}

/// Where `header_of` puts the height.
constexpr std::size_t height_offset = 7;

/// The frame's header, the tables and the scan's header, as libjpeg has understood a file's.
std::string header_of(const JpegCoding& coding) {
    const auto two = [](std::size_t number) { return number_bytes(number, 2, Endian::big); };
    const auto one = [](std::size_t number) { return static_cast<char>(number); };
    const std::size_t count = coding.components.size();
    std::string frame = '\x08' + two(coding.extent.height) + two(coding.extent.width) + one(count);
    std::string steps;
    std::string codes;
    std::string scan(1, one(count));
    for (std::size_t c = 0; c < count; ++c) {
        const JpegCoding::Component& component = coding.components[c];
        frame += {one(c + 1), one(16 * component.across + component.down), one(c)};
        scan += {one(c + 1), one(17 * c)};
        steps += one(16 + c);
        // The zigzag goes up the even diagonals, and down the odd ones.
        for (int diagonal = 0; diagonal < 15; ++diagonal)
            for (int k = std::max(diagonal - 7, 0); k <= std::min(diagonal, 7); ++k)
                steps += two(component.steps.at(diagonal % 2 == 0 ? 8 * (diagonal - k) + k
                                                                  : 8 * k + diagonal - k));
        for (std::size_t k = 0; k < 2; ++k) {
            const HuffmanTable& table = component.tables.at(k);
            codes += one(16 * k + c) + std::string(text_of(table.counts));
            codes += text_of(table.symbols)
                         .substr(0, std::accumulate(table.counts.begin(), table.counts.end(), 0U));
        }
    }
    return two(0xFF00 | marker::start_of_image) + jpeg_segment(0xC1, "", frame) +
           jpeg_segment(0xDB, "", steps) + jpeg_segment(0xC4, "", codes) +
           jpeg_segment(marker::start_of_scan, scan, std::string{0, 63, 0});
}

} // namespace

bool BandDecoder::pays(const JpegScan& scan, int threads) {
    const JpegCoding& coding = scan.coding;
    // It takes half as much again in all, and the encoder needs cores too.
    return threads >= most_threads && coding.extent.height >= 4 * band_rows_of(coding.extent) &&
           scan.end - scan.begin <= longest_scan &&
           (coding.restart_interval == 0 || coding.restart_interval >= shortest_interval) &&
           ScanCutter::can_cut(coding);
}

std::size_t BandDecoder::memory(const JpegScan& scan) {
    // The scan as it is read, without its zeros, and twice in the bands; libjpeg's rows; and a
    // stretch for each restart.
    const Extent& extent = scan.coding.extent;
    return 4 * (scan.end - scan.begin) +
           (most_threads + 2) * (band_rows_of(extent) + 64) * extent.row_bytes() +
           extent.pixels() / 8;
}

BandDecoder::BandDecoder(const JpegScan& scan, int band_rows)
    : extent_(scan.coding.extent), mcu_height_(scan.coding.mcu_height()), band_rows_(band_rows),
      header_(header_of(scan.coding)), cutter_(scan) {}

void BandDecoder::submit(Image spare) {
    const int top = submitted_rows_;
    submitted_rows_ = std::min(top + band_rows_, extent_.height);
    const int first = std::max(top - mcu_height_, 0);
    const int end = std::min(submitted_rows_ + mcu_height_, extent_.height);
    const auto work = [this, top, first, end, rows = submitted_rows_ - top](
                          const std::vector<ScanCutter::Stretch>& stretches, Image band) {
        std::string file = header_ + cutter_.scan_of(stretches) + "\xFF\xD9";
        file.replace(height_offset, 2, number_bytes(end - first, 2, Endian::big));
        if (band.height() != rows)
            band = Image({extent_.width, rows, extent_.format});
        decode(file, top - first, band);
        return band;
    };
    pending_.push_back(
        std::async(work, cutter_.stretches_of(first / mcu_height_, divide_up(end, mcu_height_)),
                   std::move(spare)));
}

void BandDecoder::read(Rows rows) {
    bands_.read(rows, [this](Image used) {
        while (std::ssize(pending_) <= most_threads && submitted_rows_ < extent_.height)
            submit(std::exchange(used, {}));
        Image band = pending_.front().get();
        pending_.pop_front();
        return band;
    });
}

} // namespace clfilter
