#include "codec/jpeg/band_encoder.hpp"

#include "base/sizes.hpp"

#include <algorithm>
#include <utility>

namespace clfilter {
namespace {

/// More would outrun any decoder.
constexpr int most_encoders = 8;
constexpr int tallest_mcu = 32;

} // namespace

bool BandEncoder::pays(const Extent& extent, int threads) {
    // The decoder and a lone encoder keep two cores busy already, and bands cost a tenth more.
    return threads > 2 && extent.height >= 2 * band_rows_of(extent);
}

std::size_t BandEncoder::memory(const Extent& extent, int threads) {
    // The pixels, and twice their codes, which for noise at quality 100 are half as large again.
    // Beside the bands at work, one is being filled or joined.
    constexpr std::size_t copies = 5;
    return pays(extent, threads) ? (std::min(threads, most_encoders) + 1) * copies *
                                       (band_rows_of(extent) + tallest_mcu) * extent.row_bytes()
                                 : 0;
}

BandEncoder::BandEncoder(JpegCoding coding, int threads, Encode encode, Write write)
    : coding_(std::move(coding)), threads_(std::min(threads, most_encoders)),
      encode_(std::move(encode)), write_(std::move(write)), walker_(coding_),
      mcu_width_(coding_.mcu_width()), mcu_height_(coding_.mcu_height()),
      band_rows_(band_rows_of(coding_.extent)) {}

template <typename Byte>
BasicRows<Byte> BandEncoder::corner_of(BasicRows<Byte> rows) const {
    const int top = (rows.count - 1) / mcu_height_ * mcu_height_;
    const int left = (coding_.extent.width - 1) / mcu_width_ * mcu_width_;
    const auto pixels = rows[top].subspan(std::size_t{1} * left * coding_.extent.format.channels);
    return {pixels.data(), rows.pitch, pixels.size(), rows.count - top};
}

CodedBits BandEncoder::bits_of(ConstRows rows) const {
    const PixelFormat format = coding_.extent.format;
    return CodedBits(
        encode_({static_cast<int>(rows.row_bytes) / format.channels, rows.count, format}, rows));
}

std::size_t BandEncoder::after_mcus(const CodedBits& bits, int count) const {
    std::size_t position = 0;
    McuWalker::Dcs unused;
    for (int mcu = 0; mcu < count; ++mcu)
        if (!walker_.pass(bits, position, unused))
            throw std::logic_error("the JPEG encoder wrote a code that its tables lack");
    return position;
}

BandEncoder::Band BandEncoder::encode(Image pixels, int rows, bool is_first) const {
    const ConstRows own = pixels.rows().slice(mcu_height_, rows);
    CodedBits bits =
        bits_of(is_first ? own : ConstRows(pixels.rows().slice(0, mcu_height_ + rows)));
    const std::size_t begin =
        is_first ? 0 : after_mcus(bits, divide_up(coding_.extent.width, mcu_width_));
    // The ones that fill up the last byte hide how many belong to the last code. Every code has a
    // zero, so that can be counted in the last MCU alone, without reading through the whole band.
    const CodedBits corner = bits_of(corner_of(own));
    const std::size_t end =
        bits.after_last_zero() + (after_mcus(corner, 1) - corner.after_last_zero());
    return {std::move(pixels), std::move(bits), begin, end};
}

Image BandEncoder::blank() {
    if (spare_.empty()) {
        Image pixels({coding_.extent.width, mcu_height_ + band_rows_, coding_.extent.format});
        std::ranges::fill(pixels.bytes().first(mcu_height_ * coding_.extent.row_bytes()), 128);
        return pixels;
    }
    Image pixels = std::move(spare_.back());
    spare_.pop_back();
    return pixels;
}

void BandEncoder::write(ConstRows rows) {
    if (rows_done_ == 0)
        next_ = blank();
    for (int y = 0; y < rows.count;) {
        const int count = std::min(rows.count - y, band_rows_ - filled_);
        copy_rows(rows.slice(y, count), next_.rows().slice(mcu_height_ + filled_, count));
        y += count;
        filled_ += count;
        rows_done_ += count;
        if (filled_ == band_rows_ || rows_done_ == coding_.extent.height)
            submit();
    }
}

void BandEncoder::submit() {
    const bool is_last = rows_done_ == coding_.extent.height;
    Image full = std::exchange(next_, is_last ? Image() : blank());
    if (!is_last)
        copy_rows(corner_of(full.rows()), corner_of(next_.rows().slice(0, mcu_height_)));
    pending_.push_back(std::async(std::launch::async, &BandEncoder::encode, this, std::move(full),
                                  filled_, rows_done_ == filled_));
    filled_ = 0;
    while (std::ssize(pending_) > (is_last ? 0 : threads_))
        write_oldest();
    if (is_last)
        write_(joiner_.finish());
}

void BandEncoder::write_oldest() {
    Band band = pending_.front().get();
    pending_.pop_front();
    write_(joiner_.append(band.bits, band.begin, band.end));
    spare_.push_back(std::move(band.pixels));
}

} // namespace clfilter
