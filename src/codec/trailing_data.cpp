#include "codec/trailing_data.hpp"

#include "base/controls.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/file_parts.hpp"
#include "codec/png/chunks.hpp"
#include "codec/webp/webp.hpp"

#include <algorithm>

namespace clfilter {

using namespace std::string_view_literals;

bool is_padding(InputFile& file, std::uint64_t begin, std::uint64_t end, std::string_view fillers) {
    constexpr std::uint64_t step = 64 * kibibyte;
    for (std::uint64_t at = begin; at < end; at += step)
        if (file.bytes_at(at, std::min(end - at, step)).find_first_not_of(fillers) != fillers.npos)
            return false;
    return true;
}

std::optional<std::uint64_t> past_padding(InputFile& file, std::uint64_t offset) {
    for (std::uint64_t at = offset;;) {
        const std::string bytes = file.ready_bytes_at(at, 1, 16 * kibibyte);
        if (bytes.empty())
            return std::nullopt;
        const std::size_t found = bytes.find_first_not_of("\0\xFF\r\n \x1A"sv);
        if (found == std::string::npos) {
            at += bytes.size();
            continue;
        }
        at += found;
        // A JPEG marker begins with what looks like padding.
        return at > offset && file.bytes_at(at - 1, 1) == "\xFF" ? at - 1 : at;
    }
}

bool begins_heif(std::string_view bytes) {
    constexpr std::array brands{"ftypheic"sv, "ftypheix"sv, "ftypmif1"sv, "ftypavif"sv,
                                "ftypavis"sv, "ftypmsf1"sv, "ftyphevc"sv};
    // The zeros of its first box's size may have been passed over as padding.
    return std::ranges::any_of(brands,
                               [&](auto brand) { return contains(bytes.substr(0, 12), brand); });
}

bool begins_picture(std::string_view bytes) {
    return bytes.starts_with("\xFF\xD8\xFF") || bytes.starts_with(png_signature) ||
           is_webp(bytes) || bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a") ||
           begins_heif(bytes);
}

bool begins_again(InputFile& file, std::uint64_t from, std::uint64_t to) {
    // In most formats these bytes include the picture's size, and none of its pixels.
    const std::size_t size = file.head().starts_with(png_signature) ? 24 : 18;
    return file.find(file.head().substr(0, size), std::max<std::uint64_t>(from, 1), to).has_value();
}

void refuse_several_pictures(const InputFile& file) {
    file.fail(
        "it holds several pictures, one after another",
        fmt::format("if they are PNG, JPEG, PNM or PFM, apply takes them all with {}, {} or {} -",
                    Control::split, Control::join, Control::output));
}

Loss trailing_loss(InputFile& file, std::uint64_t offset) {
    if (contains(file.bytes_at(offset, 4 * kibibyte), "ftyp"))
        return video_loss;
    return {.what = fmt::format("the trailing data, {} after the image",
                                counted(file.size() - offset, "byte"))};
}

std::optional<Loss> check_trailing_data(InputFile& file, std::uint64_t offset) {
    const auto start = past_padding(file, offset);
    if (!start)
        return std::nullopt;
    if (has_image_signature(file.bytes_at(*start, 32)) || begins_again(file, offset))
        refuse_several_pictures(file);
    return trailing_loss(file, offset);
}

} // namespace clfilter
