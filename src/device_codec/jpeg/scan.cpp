#include "device_codec/jpeg/scan.hpp"

#include "base/sizes.hpp"
#include "codec/jpeg/coded_bits.hpp"
#include "device_codec/jpeg/device_jpeg.hpp"
#include "device_codec/jpeg/flat.hpp"

#include <algorithm>

namespace clfilter::device_jpeg {
namespace {

/// A reader loads this far past its last code.
constexpr std::size_t read_ahead_bytes = 16;

void require(bool is_sound) {
    if (!is_sound)
        throw NeedsHostDecoder(NeedsHostDecoder::Cause::damage);
}

void fill_decoder(Decoder& decoder, const HuffmanTable& table, bool is_dc) {
    std::ranges::copy(table.symbols, decoder.symbols);
    require(table.for_each_code([&](int code, int length, int index) {
        const int symbol = table.symbols[index];
        require(!is_dc || symbol <= 15);
        decoder.limits[length] = (code + 1) << (16 - length);
        decoder.offsets[length] = index - code;
        if (const int spare = QUICK_BITS - length; spare >= 0)
            std::fill_n(&decoder.quick[code << spare], 1 << spare, length << 8 | symbol);
    }));
    for (int length = 1; length <= 16; ++length)
        decoder.limits[length] = std::max(decoder.limits[length], decoder.limits[length - 1]);
}

} // namespace

ScanUpload::ScanUpload(JpegScan scan, int piece_bytes, int reach)
    : scan_(std::move(scan)), frame_(frame_of(scan_.coding, scan_.shrinking)),
      piece_bytes_(piece_bytes), reach_(reach),
      interval_blocks_(scan_.coding.restart_interval > 0
                           ? scan_.coding.restart_interval * frame_.slot_count
                           : frame_.blocks),
      intervals_(divide_up(frame_.blocks, interval_blocks_)),
      capacity_(static_cast<int>((scan_.end - scan_.begin) / piece_bytes) + intervals_) {}

std::size_t ScanUpload::bits_at() const {
    return sizeof(Scan) + (capacity_ + 1) * sizeof(Piece);
}

std::size_t ScanUpload::bytes() const {
    return bits_at() + round_up<std::size_t>(scan_.end - scan_.begin, 4) + read_ahead_bytes;
}

void ScanUpload::fill(std::span<std::uint8_t> upload) const {
    Scan& scan = *new (upload.data()) Scan{.frame = frame_,
                                           .decoders = {.zigzag = {ZIGZAG}},
                                           .interval_blocks = interval_blocks_,
                                           .bits_at = static_cast<int>(bits_at())};
    for (std::size_t c = 0; c < scan_.coding.components.size(); ++c)
        for (std::size_t k = 0; k < 2; ++k)
            fill_decoder(scan.decoders.of[c][k], scan_.coding.components[c].tables[k], k == 0);

    const auto bits = upload.subspan(bits_at(), scan_.end - scan_.begin);
    require(scan_.file->read_at(scan_.begin, bits.data(), bits.size()) == bits.size());
    const FlatCodes flat(codebook_of(scan_.coding));
    int doubtful = 0; // The pieces in a row that look flat, but do not tell their state.
    const auto put = [&](std::size_t start, int interval, int first) {
        std::uint64_t word = 0;
        std::memcpy(&word, &upload[bits_at() + start], sizeof word);
        const auto match = flat.match(in_coded_order(word));
        doubtful = match && !match->is_certain && scan.pieces != first ? doubtful + 1 : 0;
        if (doubtful > reach_)
            throw NeedsHostDecoder(NeedsHostDecoder::Cause::unsynchronized);
        const Piece piece{static_cast<unsigned>(8 * start), interval, first,
                          match && match->is_certain ? match->state : NO_STATE};
        std::memcpy(&upload[sizeof(Scan) + scan.pieces * sizeof piece], &piece, sizeof piece);
    };
    int interval = 0;
    std::size_t begin = 0;
    const bool has_sound_markers = unstuff(bits, [&](std::size_t end) {
        if (begin == end || interval == intervals_)
            return false;
        const int first = scan.pieces;
        for (std::size_t start = begin; start < end; start += piece_bytes_, ++scan.pieces)
            put(start, interval, first);
        begin = end;
        ++interval;
        return true;
    });
    require(has_sound_markers && interval == intervals_);
    put(begin, interval, scan.pieces);
}

Codebook codebook_of(const JpegCoding& coding) {
    Codebook book{.frame = frame_of(coding)};
    for (std::size_t c = 0; c < coding.components.size(); ++c) {
        for (std::size_t k = 0; k < 2; ++k) {
            const HuffmanTable& table = coding.components[c].tables[k];
            require(table.for_each_code([&](int code, int length, int index) {
                book.codes[c][k][table.symbols[index]] = code << 8 | length;
            }));
        }
    }
    return book;
}

} // namespace clfilter::device_jpeg
