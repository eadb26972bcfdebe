#include "codec/jpeg/segments.hpp"

#include "base/bytes.hpp"
#include "codec/exif.hpp"
#include "codec/jpeg/markers.hpp"
#include "codec/jpeg/metadata.hpp"
#include "codec/metadata_size.hpp"
#include "codec/trailing_data.hpp"

#include <algorithm>

namespace clfilter {
namespace {

constexpr int hierarchy = 0xDE;
constexpr int jpeg_ls_frame = 0xF7;

bool is_frame(int code) {
    return (code >= 0xC0 && code <= 0xCF && code != 0xC4 && code != 0xC8 && code != 0xCC) ||
           code == hierarchy || code == jpeg_ls_frame;
}

void refuse_unsupported(const InputFile& file, int code, std::string_view frame) {
    const auto refuse = [&](std::string_view kind) {
        file.fail(fmt::format("it is a {}, which is not supported", kind));
    };
    if (code == jpeg_ls_frame)
        refuse("JPEG-LS file");
    if ((code & 3) == 3)
        refuse("lossless JPEG");
    if ((code & 4) != 0)
        refuse("hierarchical JPEG");
    if (frame.size() < 6)
        file.fail("damaged JPEG: its frame header is too short");
    if (const std::uint32_t bits = big_endian(frame, 0, 1); bits != 8)
        refuse(fmt::format("{}-bit JPEG", bits));
    if (big_endian(frame, 1, 2) == 0)
        refuse("JPEG whose header gives no height");
    if (const std::uint32_t count = big_endian(frame, 5, 1); count == 2 || count > 4)
        refuse(fmt::format("JPEG of {} channels, and not grey, RGB or CMYK", count));
}

void take_frame(JpegHeader& header, std::string_view frame) {
    const auto byte = [&](std::size_t at) { return static_cast<int>(big_endian(frame, at, 1)); };
    header.extent = {static_cast<int>(big_endian(frame, 3, 2)),
                     static_cast<int>(big_endian(frame, 1, 2)),
                     {byte(5) == 1 ? 1 : 3, Sample::u8}};
    const auto ratio = [](int luma, int chroma) {
        return std::clamp(luma / std::max(chroma, 1), 1, 4);
    };
    const std::array factors{ratio(byte(7) >> 4, byte(10) >> 4),
                             ratio(byte(7) & 15, byte(10) & 15)};
    header.suits_jfif &= byte(5) != 4 && byte(6) != 'R';
    if (byte(5) == 4)
        header.metadata.losses.push_back(cmyk_inks);
    // An interleaved scan has room for 10 blocks, of which chroma takes two.
    if (byte(5) >= 3 && factors[0] * factors[1] <= 8)
        header.metadata.subsampling = factors;
}

} // namespace

JpegHeader read_jpeg_header(InputFile& file, const Limits& limits) {
    JpegHeader header{.metadata = {.lossy = true}};
    JpegMetadataReader segments(header.metadata);
    MetadataAllowance allowance(file, limits);
    MarkerWalk walk(file, 0);
    bool scanned = false;
    bool has_three_channels = false;
    int code = 0;
    while ((code = walk.next()) != 0 && !(scanned && code == marker::end_of_image)) {
        if (code == marker::start_of_scan) {
            scanned = true;
        } else if (code == marker::start_of_image && scanned) {
            // Damage may look like this marker too, and the decoder will find that.
            if (begins_picture(file.bytes_at(walk.offset() - 2, 3)))
                refuse_several_pictures(file);
        } else if (is_frame(code) && !scanned) {
            if (file.bytes_at(walk.offset() - 1, 1).empty())
                file.fail_truncated();
            refuse_unsupported(file, code, walk.data());
            take_frame(header, walk.data());
            has_three_channels = big_endian(walk.data(), 5, 1) == 3;
            header.metadata.progressive = (code & 3) == 2;
            limits.check_size(file.name(), header.extent);
        } else if (marker::is_metadata(code)) {
            if (code == marker::app14 && walk.data().starts_with("Adobe"))
                header.suits_jfif &= big_endian(walk.data(), 11, 1) == 1;
            if (std::string data = walk.data(); allowance.take(data.size(), header.metadata))
                segments.take({code, std::move(data)});
        }
    }
    if (!scanned)
        file.fail_truncated();
    segments.finish();
    if (has_three_channels)
        take_exif_colour_space(header.metadata);
    if (code == marker::end_of_image) {
        header.end = walk.offset() - 2;
        account_for_trailer(file, walk.offset(), segments.picture_index(), header);
    }
    return header;
}

} // namespace clfilter
