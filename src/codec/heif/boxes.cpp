#include "base/bytes.hpp"
#include "base/text.hpp"
#include "codec/heif/heif.hpp"
#include "codec/trailing_data.hpp"

#include <algorithm>

namespace clfilter {
namespace {

bool is_avif(std::string_view head) {
    return has_brand(head, "avif") || has_brand(head, "avis");
}

/// AVIF files carry the general brands too.
bool is_heic(std::string_view head) {
    constexpr std::array brands{"heic", "heix", "heim", "heis", "hevc", "hevx", "mif1", "msf1"};
    return !is_avif(head) &&
           std::ranges::any_of(brands, [&](const char* brand) { return has_brand(head, brand); });
}

/// What a box holds that is no part of the still picture; empty for padding.
std::string content_of(std::string_view type) {
    if (type == "moov")
        return "the frames of its sequence";
    if (type == "mpvd")
        return "the video that follows the image";
    if (type == "sefd")
        return "the camera's records that follow the image";
    return type == "free" || type == "skip" ? "" : "the box " + quote(type);
}

} // namespace

FileFormat heic_without_codec() {
    return {.name = "HEIC", .extensions = {"heic", "heif", "hif"}, .recognizes = is_heic};
}

FileFormat avif_without_codec() {
    return {.name = "AVIF", .extensions = {"avif"}, .recognizes = is_avif};
}

bool has_brand(std::string_view head, std::string_view brand) {
    if (head.size() < 8 || head.substr(4, 4) != "ftyp")
        return false;
    const std::string_view box = head.substr(0, big_endian(head, 0, 4));
    for (std::size_t at = 8; at < box.size(); at += 4)
        if (box.substr(at, 4) == brand)
            return true;
    return false;
}

HeifBoxes survey_boxes(InputFile& file) {
    constexpr int most_boxes = 4096;
    const std::uint64_t length = file.size();
    HeifBoxes boxes;
    bool has_data = false;
    std::uint64_t at = 0;
    for (int count = 0; at < length; ++count) {
        if (count == most_boxes)
            file.fail(fmt::format("it has more than {} boxes", most_boxes));
        const std::string header = file.bytes_at(at, 16);
        const std::string type = header.size() < 8 ? "" : header.substr(4, 4);
        const std::uint32_t stated = big_endian(header, 0, 4);
        const std::uint64_t size = stated == 0   ? length - at
                                   : stated == 1 ? number_at(header, 8, 8, Endian::big)
                                                 : stated;
        const bool is_needed = type == "ftyp" || type == "meta" || type == "mdat";
        const bool is_box = size >= 8 && size <= length - at && !type.empty() &&
                            std::ranges::all_of(type, [](char c) { return c >= ' ' && c <= '~'; });
        if (!is_box && (is_needed || !boxes.has_picture || !has_data))
            file.fail_truncated();
        if (!is_box || (type == "ftyp" && at > 0))
            break;
        at += size;
        boxes.has_picture |= type == "meta";
        has_data |= type == "mdat";
        if (is_needed)
            boxes.end = at;
        else if (const std::string what = content_of(type); !what.empty())
            boxes.losses.push_back({.what = what});
    }
    if (boxes.losses.empty() && !boxes.has_picture)
        file.fail_truncated();
    if (const auto rest = check_trailing_data(file, at))
        boxes.losses.push_back(*rest);
    return boxes;
}

} // namespace clfilter
