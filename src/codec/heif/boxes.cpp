#include "codec/heif/boxes.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/trailing_data.hpp"

namespace clfilter::heif {
namespace {

/// What a box holds that is no part of the still picture.
Loss loss_of_box(InputFile& file, std::string_view type, Stretch body) {
    if (type == "moov")
        return {.what = "the frames of its sequence"};
    // Samsung puts a motion photo's video first among its records.
    const std::uint64_t searched = std::min<std::uint64_t>(body.size, 64 * kibibyte);
    if (type == "mpvd" || contains(file.bytes_at(body.offset, searched), "ftyp"))
        return video_loss;
    if (type == "sefd") // Longer records hold a depth map, or the picture before an edit.
        return body.size <= 2 * kibibyte ? camera_records_loss
                                         : Loss{.what = camera_records_loss.what};
    return {Loss::Kind::metadata, "the box " + quote(type)};
}

} // namespace

void fail_damaged(const InputFile& file, std::string_view cause) {
    file.fail(fmt::format("it is damaged: {}", cause));
}

void fail_unsupported(const InputFile& file, std::string_view what) {
    file.fail(fmt::format("{} is not supported", what));
}

std::string_view BoxReader::bytes(std::uint64_t size) {
    if (size > rest_.size())
        fail_damaged(file_, fmt::format("its box {} is too short", quote(type_)));
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
}

std::string_view BoxReader::text() {
    const std::string_view taken = bytes(std::min(rest_.find('\0'), rest_.size()));
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
    return taken;
}

std::optional<Box> BoxReader::child() {
    if (rest_.size() < 8)
        return std::nullopt;
    const std::uint32_t size = number(4);
    const std::string_view type = bytes(4);
    // A size below that of the header wraps around, and is then too long.
    return Box{type, bytes(size == 0   ? left()
                           : size == 1 ? wide_number(8) - 16
                                       : std::uint64_t{size} - 8)};
}

Outline outline_of(InputFile& file) {
    constexpr int most_boxes = 4096;
    const std::uint64_t length = file.size();
    Outline outline;
    for (int count = 0; outline.end < length; ++count) {
        if (count == most_boxes)
            file.fail(fmt::format("it has more than {} boxes", most_boxes));
        const std::uint64_t at = outline.end;
        const std::string header = file.bytes_at(at, 16);
        const std::string type = header.size() < 8 ? "" : header.substr(4, 4);
        const std::uint32_t stated = big_endian(header, 0, 4);
        const std::uint64_t size = stated == 0   ? length - at
                                   : stated == 1 ? number_at(header, 8, 8, Endian::big)
                                                 : stated;
        const std::uint64_t skipped = stated == 1 ? 16 : 8;
        const bool is_box = size >= skipped && size <= length - at && !type.empty() &&
                            std::ranges::all_of(type, [](char c) { return c >= ' ' && c <= '~'; });
        if (!is_box && (type == "mdat" || (!outline.meta && !outline.has_sequence)))
            file.fail_truncated();
        if (!is_box || (type == "ftyp" && at > 0))
            break;
        const Stretch body{at + skipped, size - skipped};
        outline.end = body.end();
        outline.has_sequence |= type == "moov";
        if (type == "ftyp")
            outline.brands = body;
        else if (type == "meta" && !outline.meta)
            outline.meta = body;
        else if (type == "mdat")
            outline.data.push_back(body);
        else if (type == "mini")
            fail_unsupported(file, "a file with the short header 'mini'");
        else if (!is_among(type, {"free", "skip", "etyp"}))
            outline.losses.push_back(loss_of_box(file, type, body));
    }
    return outline;
}

} // namespace clfilter::heif
