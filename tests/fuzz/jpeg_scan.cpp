// A JPEG, as far as the host prepares it for the device. The kernels trust what is checked here.

#include "base/sizes.hpp"
#include "codec/image_reader.hpp"
#include "device_codec/jpeg/device_jpeg.hpp"
#include "device_codec/jpeg/scan.hpp"
#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {
namespace {

using namespace device_jpeg;

void check_decoder(const Decoder& decoder) {
    for (const unsigned quick : decoder.quick)
        require(quick >> 8 <= QUICK_BITS, "a quick code is short");
    for (int length = QUICK_BITS + 1; length <= 16; ++length) {
        const int first = decoder.limits[length - 1] >> (16 - length);
        const int end = decoder.limits[length] >> (16 - length);
        require(first == end ||
                    (first + decoder.offsets[length] >= 0 && end + decoder.offsets[length] <= 256),
                "each long code has a symbol");
    }
}

} // namespace

void run(std::string_view input) {
    if (!input.starts_with("\xFF\xD8"))
        return;
    const MemoryFile file(input);
    Reporter silent;
    const ImageReader reader(file.path(), {.limits = {1 << 20, 64 * mebibyte}}, silent);
    const auto found = reader.coded_pixels<JpegScan>();
    if (!found || !device_decodes(*found))
        return;
    const int piece_bytes = 4 << input.size() % 6;
    const ScanUpload upload(*found, piece_bytes, 8);
    Bytes bytes(upload.bytes());
    try {
        upload.fill(bytes);
    } catch (const NeedsHostDecoder&) {
        return;
    }

    const auto& scan = *reinterpret_cast<const Scan*>(bytes.data());
    const auto* pieces = reinterpret_cast<const Piece*>(&bytes[sizeof scan]);
    require(scan.pieces >= 1 && scan.pieces <= upload.capacity(), "the pieces have room");
    for (int i = 0; i < scan.pieces; ++i) {
        require(pieces[i + 1].start - pieces[i].start - 1 < 8U * piece_bytes,
                "a piece is short, but not empty");
        const unsigned guess = pieces[i].guess;
        require(guess == NO_STATE || ((guess & 255) < 32 && guess >> 16 < 64 &&
                                      static_cast<int>(guess >> 8 & 255) < scan.frame.slot_count),
                "a guess is a state");
        require(pieces[i].first <= i && pieces[pieces[i].first].interval == pieces[i].interval,
                "a piece knows its interval's first");
        require(std::int64_t{pieces[i].interval} * scan.interval_blocks < scan.frame.blocks,
                "an interval has blocks");
    }
    require(scan.bits_at + pieces[scan.pieces].start / 8 + 16 <= bytes.size(),
            "a reader has room to load ahead");
    for (const auto& component : scan.decoders.of)
        for (const Decoder& decoder : component)
            check_decoder(decoder);
}

} // namespace clfilter::fuzz
