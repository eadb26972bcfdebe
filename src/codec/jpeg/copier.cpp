#include "codec/jpeg/copier.hpp"

#include "codec/copying.hpp"
#include "codec/exif.hpp"
#include "codec/jpeg/markers.hpp"
#include "codec/jpeg/picture_index.hpp"
#include "codec/jpeg/segments.hpp"

namespace clfilter {
namespace {

/// The application segments that a decoder needs.
struct CodingSegments {
    explicit CodingSegments(InputFile& file) {
        constexpr std::size_t adobe_size = 12;
        MarkerWalk walk(file, 0);
        for (int code = 0; (code = walk.next()) != 0 && code != marker::start_of_scan;) {
            const std::string data = walk.data();
            has_jfif |= code == marker::app0 && data.starts_with(jpeg_prefix::jfif);
            if (code == marker::app14 && data.starts_with("Adobe"))
                adobe = {{code, data.substr(0, adobe_size)}};
            if (code == marker::app2 && data.starts_with(jpeg_prefix::gain_map))
                gain_map = {{code, data}};
            if (code == marker::app2 && data.starts_with(jpeg_prefix::mpf))
                index = PictureIndex(data.substr(jpeg_prefix::mpf.size()),
                                     walk.offset() - data.size() + jpeg_prefix::mpf.size());
        }
    }

    bool has_jfif = false;
    std::optional<JpegSegment> adobe;    ///< It says whether the channels are YCbCr.
    std::optional<JpegSegment> gain_map; ///< ISO 21496's numbers.
    PictureIndex index;
};

/// Strips the `header`'s metadata, and gives all that precedes the tables of the picture's copy.
std::string stripped_preamble(JpegHeader& header, const CodingSegments& segments,
                              const WriteOptions& options, bool keeps_further_pictures) {
    Metadata& kept = header.metadata;
    kept = metadata_for_copy(
        kept, options,
        {.keeps_further_pictures = keeps_further_pictures, .jpeg_room = jpeg_xmp_room});
    // JFIF would overrule what says that the channels are RGB or CMYK.
    const bool needs_density = options.strip && kept.density;
    const bool has_jfif = segments.has_jfif || (needs_density && header.suits_jfif);
    if (needs_density && !has_jfif)
        set_exif_density(kept.exif, *kept.density);
    if (segments.adobe)
        kept.jpeg_segments.push_back(*segments.adobe);
    if (segments.gain_map && keeps_further_pictures)
        kept.jpeg_segments.push_back(*segments.gain_map);
    drop_what_jpeg_cannot_hold(kept);
    return jpeg_preamble(kept, has_jfif);
}

/// Calls `take(offset, size)` for each segment that is no metadata, and for each scan's data.
template <typename Take>
void for_each_coded_part(InputFile& file, Take take) {
    MarkerWalk walk(file, 0);
    std::optional<std::uint64_t> scan;
    for (int code = 0; (code = walk.next()) != 0;) {
        if (scan)
            take(*scan, walk.start() - *scan);
        if (code == marker::end_of_image)
            return;
        if (!marker::is_metadata(code))
            take(walk.start(), walk.offset() - walk.start());
        scan = code == marker::start_of_scan ? std::optional(walk.offset()) : std::nullopt;
    }
    if (scan && *scan < file.size())
        take(*scan, file.size() - *scan);
}

struct FurtherPicture {
    PictureIndex::Entry entry;
    std::string preamble;
    std::uint64_t size = 0; ///< Of the whole copy.
};

/// None unless each that the index lists, but for previews, is a JPEG that loses nothing.
std::vector<FurtherPicture> further_pictures(InputFile& file, const PictureIndex& index,
                                             const WriteOptions& options) {
    std::vector<FurtherPicture> pictures;
    for (const PictureIndex::Entry& entry : index.further) {
        if (entry.is_preview())
            continue;
        if (entry.offset + entry.size > file.size() || file.bytes_at(entry.offset, 2) != "\xFF\xD8")
            return {};
        InputFile part(file, entry.offset, entry.size);
        try {
            JpegHeader header = read_jpeg_header(part);
            pictures.push_back(
                {entry, stripped_preamble(header, CodingSegments(part), options, true)});
            FurtherPicture& picture = pictures.back();
            if (!header.metadata.losses.empty())
                return {};
            picture.size = picture.preamble.size() + end_of_image_bytes.size();
            for_each_coded_part(part,
                                [&](std::uint64_t, std::uint64_t size) { picture.size += size; });
        } catch (const Error&) {
            return {};
        }
    }
    return pictures;
}

} // namespace

void copy_jpeg_scans(InputFile& file, AtomicFile& to, const WriteOptions& /*options*/) {
    for_each_coded_part(file, [&](std::uint64_t offset, std::uint64_t size) {
        copy_bytes(file, offset, size, to);
    });
    to.write(end_of_image_bytes);
}

std::vector<Loss> copy_jpeg(InputFile& file, AtomicFile& to, const WriteOptions& options,
                            ScanCopier scans) {
    JpegHeader header = read_jpeg_header(file);
    const CodingSegments segments(file);
    Metadata& metadata = header.metadata;
    std::vector<FurtherPicture> further;
    if (!options.strip)
        further = further_pictures(file, segments.index, options);
    if (!further.empty() && !set_xmp_gain_map_size(metadata.xmp, further.front().size))
        further.clear();
    if (!further.empty())
        std::erase_if(metadata.losses, is_listed_picture);

    to.write(stripped_preamble(header, segments, options, !further.empty()));
    std::vector<PictureIndex::Entry> entries{segments.index.first};
    for (const FurtherPicture& picture : further)
        entries.push_back({picture.entry.kind, picture.size});
    const std::uint64_t index_place = to.size();
    if (!further.empty())
        to.write(picture_index_segment(entries, index_place));
    scans(file, to, options);
    if (!further.empty()) {
        entries.front().size = to.size();
        to.write_at(index_place, picture_index_segment(entries, index_place));
    }
    for (const FurtherPicture& picture : further) {
        InputFile part(file, picture.entry.offset, picture.entry.size);
        to.write(picture.preamble);
        copy_jpeg_scans(part, to, options);
    }
    to.write(jpeg_trailer(metadata));
    return metadata.losses;
}

} // namespace clfilter
