#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/exif.hpp"
#include "codec/frame_gap.hpp"
#include "codec/jpeg/markers.hpp"
#include "codec/jpeg/outline.hpp"
#include "codec/jpeg/segments.hpp"
#include "codec/metadata_size.hpp"
#include "codec/thumbnails.hpp"
#include "codec/trailing_data.hpp"

namespace clfilter {
namespace {

/// Cameras that are older than the multi-picture index point to a preview from the maker's note.
bool may_be_announced(const JpegOutline& picture, const JpegHeader& header) {
    const Metadata& metadata = header.metadata;
    return picture.is_gain_map || names_further_pictures(metadata.xmp) ||
           (picture.exif.empty() && picture.pixels() < header.extent.pixels() &&
            has_makers_note(metadata.exif));
}

/// Samsung's phones end each photo with a few records, such as the time, and an index that counts
/// back from the end of the file. Those stay true anywhere, unless one is a picture or a video.
bool carry_records(InputFile& file, std::uint64_t offset, Metadata& metadata) {
#ifdef CLFILTER_STB_ONLY
    constexpr std::size_t longest = 0; // That writer appends nothing.
#else
    constexpr std::size_t longest = 2 * kibibyte;
#endif
    std::string bytes = file.bytes_at(offset, longest + 1);
    const std::size_t index_size = std::size_t{8} + little_endian(bytes, bytes.size() - 8, 4);
    if (bytes.size() > longest || !bytes.ends_with("SEFT") || index_size > bytes.size() ||
        bytes.compare(bytes.size() - index_size, 4, "SEFH") != 0 || holds_jpeg(bytes) ||
        contains(bytes, "ftyp") || contains(bytes, "MotionPhoto"))
        return false;
    metadata.jpeg_segments.push_back({marker::end_of_image, std::move(bytes)});
    return true;
}

/// Whether another JPEG follows the records, the video or the stray bytes behind the first, which
/// ends at `end`. A photo may keep any picture among data of its maker's own.
bool hides_frame(InputFile& file, std::uint64_t end) {
    const JpegOutline first = outline_at(file, 0);
    const FrameGap gap = gap_after(file, end, {end, first});
    return file.bytes_at(gap.end, jpeg_signature.size()) == jpeg_signature &&
           (gap.is_blank ||
            (!first.is_photo() && outline_at(file, gap.end).pixels() == first.pixels()));
}

} // namespace

void account_for_trailer(InputFile& file, std::uint64_t offset, std::string_view picture_index,
                         JpegHeader& header) {
    // Some cameras put a short heading of their own before a listed picture.
    constexpr std::size_t longest_heading = 256;
    Metadata& metadata = header.metadata;
    const std::uint64_t end = offset;
    const auto index = PictureIndex(picture_index).further;
    for (std::size_t i = 0;; ++i) {
        const auto start = past_padding(file, offset);
        if (!start || carry_records(file, offset, metadata))
            return;
        if (file.bytes_at(*start, 2) == end_of_image_bytes && !past_padding(file, *start + 2))
            return; // Some writers close the file twice.
        const bool listed = i < index.size();
        const bool is_preview = listed && index[i].is_preview();
        const std::string head = file.bytes_at(*start, longest_heading);
        const std::size_t heading = head.find(jpeg_signature);
        if (i == PictureIndex::most_pictures || heading == std::string::npos ||
            (heading > 0 && !listed)) {
            if ((i == 0 && begins_picture(head)) || hides_frame(file, end))
                refuse_several_pictures(file);
            add_loss(metadata, trailing_loss(file, offset));
            return;
        }
        const JpegOutline picture = outline_at(file, *start + heading);
        if (!listed && !may_be_announced(picture, header))
            refuse_several_pictures(file);
        if (picture.is_gain_map || (contains(metadata.xmp, "hdrgm") && !is_preview))
            add_loss(metadata, gain_map_loss);
        else if (!is_preview)
            add_loss(metadata, further_pictures_loss);
        offset = end_of_jpeg(file, *start + heading);
    }
}

} // namespace clfilter
