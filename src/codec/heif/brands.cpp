#include "base/bytes.hpp"
#include "codec/heif/heif.hpp"

#include <algorithm>

namespace clfilter {
namespace {

bool is_avif(std::string_view head) {
    return has_brand(head, "avif") || has_brand(head, "avis");
}

/// AVIF files carry the general brands too.
bool is_heic(std::string_view head) {
    constexpr std::array brands{"heic", "heix", "heim", "heis", "hevc",
                                "hevx", "mif1", "mif2", "msf1"};
    return !is_avif(head) &&
           std::ranges::any_of(brands, [&](const char* brand) { return has_brand(head, brand); });
}

} // namespace

bool has_brand(std::string_view head, std::string_view brand) {
    if (head.size() < 8 || head.substr(4, 4) != "ftyp")
        return false;
    const std::string_view box = head.substr(0, big_endian(head, 0, 4));
    for (std::size_t at = 8; at < box.size(); at += 4)
        if (box.substr(at, 4) == brand)
            return true;
    return false;
}

FileFormat heic_without_codec() {
    return {.name = "HEIC", .extensions = {"heic", "heif", "hif"}, .recognizes = is_heic};
}

FileFormat avif_without_codec() {
    return {.name = "AVIF", .extensions = {"avif"}, .recognizes = is_avif};
}

} // namespace clfilter
