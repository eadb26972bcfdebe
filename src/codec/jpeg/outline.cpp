#include "codec/jpeg/outline.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/exif.hpp"
#include "codec/jpeg/markers.hpp"
#include "codec/trailing_data.hpp"

#include <algorithm>

namespace clfilter {
namespace {

std::size_t occurrences(std::string_view text, std::string_view word) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string_view::npos; ++at)
        ++count;
    return count;
}

/// The items of Google's container, the first picture among them.
std::size_t contained_pictures(std::string_view xmp) {
    return occurrences(xmp, "Mime=\"image/") + occurrences(xmp, "Mime='image/") +
           occurrences(xmp, "Mime>image/");
}

std::size_t announced_pictures(const JpegOutline& photo) {
    const std::size_t contained = contained_pictures(photo.xmp);
    const std::size_t named = contained > 0                       ? contained - 1
                              : names_further_pictures(photo.xmp) ? 1
                                                                  : 0;
    return std::min(std::max(photo.listed.size(), named), PictureIndex::most_pictures);
}

void take_segment(JpegOutline& outline, int code, std::string_view data) {
    if (code >= 0xC0 && code <= 0xCB && code != 0xC4 && code != 0xC8) {
        outline.height = big_endian(data, 1, 2);
        outline.width = big_endian(data, 3, 2);
    } else if (code == marker::app1 && data.starts_with(exif_prefix) && outline.exif.empty()) {
        outline.exif = data.substr(exif_prefix.size());
    } else if (data.starts_with(jpeg_prefix::xmp) ||
               (data.starts_with(jpeg_prefix::extended_xmp) && contains(data, ":Length"))) {
        if (outline.xmp.size() < 256 * kibibyte)
            outline.xmp += data;
        outline.is_gain_map |= contains(data, "hdrgm") || contains(data, "HDRGainMap");
    } else if (data.starts_with(jpeg_prefix::mpf)) {
        outline.has_index = true;
        outline.listed = PictureIndex(data.substr(jpeg_prefix::mpf.size())).further;
    }
    outline.is_gain_map |= data.starts_with(jpeg_prefix::gain_map);
    outline.is_from_program |= code == marker::comment || data.starts_with(jpeg_prefix::jfif);
}

/// A frame that was cut short in the segment from `begin` to `end` leaves the next frame's start
/// in it, and no marker behind it. A thumbnail, by contrast, ends within its segment.
std::optional<std::uint64_t> start_inside(InputFile& file, std::uint64_t begin, std::uint64_t end) {
    const std::string bytes = file.bytes_at(begin, end - begin + 2);
    const std::size_t at = bytes.find(jpeg_signature, bytes.rfind("\xFF\xD9") + 1);
    return at == std::string::npos ? std::nullopt : std::optional(begin + at);
}

} // namespace

bool names_further_pictures(std::string_view xmp) {
    return contains(xmp, "hdrgm") || contains(xmp, "/container/") || contains(xmp, "/photos/dd/");
}

bool JpegOutline::is_photo() const {
    return !exif.empty() || has_index || is_gain_map || names_further_pictures(xmp) ||
           contains(xmp, "/photos/1.0/camera/");
}

JpegOutline outline_at(InputFile& file, std::uint64_t start) {
    JpegOutline outline;
    MarkerWalk walk(file, start);
    for (int code = 0; (code = walk.next()) != 0 &&
                       (code < marker::start_of_image || code > marker::start_of_scan);)
        take_segment(outline, code, walk.data());
    return outline;
}

std::uint64_t end_of_jpeg(InputFile& file, std::uint64_t start) {
    MarkerWalk walk(file, start);
    for (int code = 0; code != marker::end_of_image;) {
        const std::uint64_t before = walk.offset();
        code = walk.next();
        if (code == 0)
            return file.size();
        if (code == marker::start_of_image)
            return walk.offset() - 2;
        if (code != marker::start_of_scan && code != marker::end_of_image &&
            file.bytes_at(walk.offset(), 1) != "\xFF")
            if (const auto next = start_inside(
                    file, std::max(before, walk.offset() - walk.data().size() - 2), walk.offset()))
                return *next;
    }
    return walk.offset();
}

bool FurtherPictures::take(InputFile& file, std::uint64_t start, const JpegOutline& picture) {
    if (!photo_.is_photo() || !picture.listed.empty() || contains(picture.xmp, "/container/"))
        return false;
    const bool is_smaller = picture.pixels() < photo_.pixels();
    const std::size_t announced = announced_pictures(photo_);
    bool belongs = false;
    if (taken_ < announced) {
        const bool is_bare = picture.exif.empty() && picture.xmp.empty();
        belongs = taken_ > 0 || picture.has_index ||
                  (picture.is_gain_map && (is_smaller || picture.xmp != photo_.xmp)) ||
                  (is_bare && photo_.listed.empty()) ||
                  (is_bare && is_smaller && !picture.is_from_program) ||
                  has_stated_size(file, start);
    } else if (taken_ == 0) {
        belongs = is_smaller && picture.exif.empty() && is_unlisted_part(file, start, picture);
    }
    taken_ += belongs ? 1 : 0;
    return belongs;
}

bool FurtherPictures::has_stated_size(InputFile& file, std::uint64_t start) const {
    constexpr std::uint64_t longest_heading = 256;
    const std::uint64_t size = end_of_jpeg(file, start) - start;
    for (const char* form : {"Length=\"{}\"", "Length='{}'", "Length>{}<"})
        if (contains(photo_.xmp, fmt::format(fmt::runtime(form), size)))
            return true;
    // The stated size may include a heading of the camera's own, or padding.
    const std::uint64_t stated = photo_.listed.empty() ? 0 : photo_.listed[0].size;
    if (stated < size)
        return false;
    const std::string rest =
        file.bytes_at(start + size, std::min<std::uint64_t>(stated - size, 64 * kibibyte));
    return stated - size <= std::min(longest_heading, size / 64) ||
           (rest.size() == stated - size && is_padding(file, start + size, start + stated));
}

/// Cameras that are older than the multi-picture index point to a preview from the maker's note.
bool FurtherPictures::is_unlisted_part(InputFile& file, std::uint64_t start,
                                       const JpegOutline& picture) const {
    if (picture.is_gain_map || !has_makers_note(photo_.exif))
        return picture.is_gain_map;
    const std::uint64_t size = end_of_jpeg(file, start) - start;
    return !picture.is_from_program || contains(photo_.exif, number_bytes(size, 4, Endian::big)) ||
           contains(photo_.exif, number_bytes(size, 4, Endian::little));
}

} // namespace clfilter
