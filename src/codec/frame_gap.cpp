#include "codec/frame_gap.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/exif.hpp"
#include "codec/file_parts.hpp"
#include "codec/jpeg/markers.hpp"
#include "codec/pfm.hpp"
#include "codec/png/chunks.hpp"
#include "codec/pnm/pnm.hpp"

#include <array>

namespace clfilter {
namespace {

using namespace std::string_view_literals;

/// Something that can be recognized among unknown bytes.
struct Landmark {
    enum class Kind { end_of_file, picture, video, record_index, header };

    Kind kind = Kind::end_of_file;
    std::uint64_t offset = 0;
};

constexpr std::size_t landmark_size = 12;

// Three bytes of a signature turn up by chance in every video, so these tests ask for more.

bool is_surely_jpeg(InputFile& file, std::uint64_t offset, std::string_view bytes) {
    const auto code = static_cast<int>(big_endian(bytes, 3, 1));
    return bytes.starts_with(jpeg_signature) &&
           (marker::is_metadata(code) || code == 0xDB || code == 0xDD ||
            (code >= 0xC0 && code <= 0xC4)) &&
           big_endian(file.bytes_at(offset + 4 + big_endian(bytes, 4, 2), 2), 0, 2) >= 0xFFC0;
}

bool is_surely_raw(std::string_view bytes) {
    if (!is_pnm(bytes) && !is_pfm(bytes))
        return false;
    const std::string_view fields = bytes.substr(frame_signature_size);
    return fields.starts_with("WIDTH ") ||
           (fields.size() >= 4 && fields[0] > '0' && fields[0] <= '9' &&
            fields.substr(0, 4).find_first_not_of("0123456789 \n") == std::string_view::npos);
}

/// A table of quantizers, the start of a scan, or a PNG's first chunk.
bool is_part_of_header(std::string_view bytes) {
    constexpr std::array marks{"\xFF\xDB\0\x43\0"sv, "\xFF\xDB\0\x84\0"sv, "\xFF\xDA\0\x0C\x03"sv,
                               "\xFF\xDA\0\x08\x01"sv, "\0\0\0\x0DIHDR"sv};
    return std::ranges::any_of(marks, [&](auto mark) { return bytes.starts_with(mark); });
}

std::optional<Landmark::Kind> landmark_kind(InputFile& file, std::uint64_t offset,
                                            std::string_view bytes) {
    using Kind = Landmark::Kind;
    switch (bytes[0]) {
    case '\xFF':
        if (is_surely_jpeg(file, offset, bytes))
            return Kind::picture;
        break;
    case '\x89':
    case 'P':
        return bytes.starts_with(png_signature) || is_surely_raw(bytes)
                   ? std::optional(Kind::picture)
                   : std::nullopt;
    case 'S':
        return bytes.starts_with("SEFH") ? std::optional(Kind::record_index) : std::nullopt;
    case '\0':
        if (big_endian(bytes, 0, 4) < 256 && big_endian(bytes, 4, 4) == big_endian("ftyp", 0, 4))
            return begins_heif(bytes) ? Kind::picture : Kind::video;
        break;
    default:
        return std::nullopt;
    }
    return is_part_of_header(bytes) ? std::optional(Kind::header) : std::nullopt;
}

Landmark next_landmark(InputFile& file, std::uint64_t offset) {
    for (;;) {
        const std::string block = file.ready_bytes_at(offset, landmark_size, 16 * kibibyte);
        if (block.empty())
            return {Landmark::Kind::end_of_file, file.size()};
        const std::size_t count =
            block.size() < landmark_size ? block.size() : block.size() - landmark_size + 1;
        for (std::size_t i = 0; i < count; ++i, ++offset)
            if (const auto kind =
                    landmark_kind(file, offset, std::string_view(block).substr(i, landmark_size)))
                return {*kind, offset};
    }
}

/// Samsung's phones put records behind a photo, of which some are pictures or videos. Only the
/// index that follows them tells how long they are.
struct RecordIndex {
    std::uint64_t first_record = 0;
    std::uint64_t end = 0;
};

std::optional<RecordIndex> record_index_at(InputFile& file, std::uint64_t offset) {
    constexpr std::size_t entry_size = 12;
    constexpr std::uint32_t most_records = 1000;
    const std::uint32_t count = little_endian(file.bytes_at(offset, entry_size), 8, 4);
    if (count > most_records)
        return std::nullopt;
    const std::string index = file.bytes_at(offset, entry_size * (count + 1) + 8);
    if (!index.ends_with("SEFT"))
        return std::nullopt;
    std::uint64_t distance = 0;
    for (std::size_t i = 1; i <= count; ++i)
        distance = std::max<std::uint64_t>(distance, little_endian(index, i * entry_size + 4, 4));
    return RecordIndex{offset - std::min(distance, offset), offset + index.size()};
}

/// Whether the first bytes past some padding are those of a record: a type, and a name with its
/// length.
bool begins_record(std::string_view bytes) {
    for (std::size_t at = 0; at <= 2; ++at) {
        const std::uint32_t length = little_endian(bytes, at, 4);
        const std::string_view name = bytes.substr(std::min(at + 4, bytes.size()), 4);
        if (length >= 4 && length < 64 && name.size() == 4 &&
            std::ranges::all_of(name, [](char c) { return c >= '0' && c <= 'z'; }))
            return true;
    }
    return false;
}

std::optional<std::uint64_t> end_of_records(InputFile& file, std::uint64_t start) {
    for (auto at = file.find("SEFH", start); at; at = file.find("SEFH", *at + 1))
        if (const auto index = record_index_at(file, *at))
            return index->first_record <= start ? std::optional(index->end) : std::nullopt;
    return std::nullopt;
}

/// Whether nothing but padding lies between `offset` and a picture, a record or the file's end.
bool is_boundary(InputFile& file, std::uint64_t offset) {
    const auto start = past_padding(file, offset);
    if (!start)
        return true;
    const std::string head = file.bytes_at(*start, landmark_size);
    return begins_frame(head) || begins_record(head) || head.starts_with("SEFH");
}

/// The last box of a video that was cut short would reach into the next frames, so it counts only
/// if it ends where something else begins.
std::uint64_t end_of_video(InputFile& file, std::uint64_t start) {
    constexpr std::array types{"ftyp"sv, "moov"sv, "mdat"sv, "free"sv, "skip"sv,
                               "wide"sv, "uuid"sv, "meta"sv, "udta"sv, "moof"sv,
                               "mfra"sv, "sidx"sv, "styp"sv, "sefd"sv};
    constexpr std::size_t heading = 8;
    std::uint64_t last = start;
    std::uint64_t at = start;
    for (std::string head; (head = file.bytes_at(at, heading)).size() == heading &&
                           std::ranges::count(types, std::string_view(head).substr(4)) > 0;) {
        std::uint64_t size = big_endian(head, 0, 4);
        if (size == 1)
            size = number_at(file.bytes_at(at + heading, 8), 0, 8, Endian::big);
        last = at;
        if (size < heading || size > std::uint64_t{1} << 48 ||
            file.bytes_at(at + size - 1, 1).empty())
            return last + heading;
        at += size;
    }
    return at > last && is_boundary(file, at) ? at : last + heading;
}

constexpr std::size_t note_size = 16;

/// Whether `note` holds `size` as a 32-bit number, which may count the note itself too.
bool states_size(std::string_view note, std::uint64_t size) {
    for (std::size_t at = 0; at + 4 <= note.size(); ++at)
        if (big_endian(note, at, 4) - size <= note_size ||
            little_endian(note, at, 4) - size <= note_size)
            return true;
    return false;
}

class GapWalk {
public:
    GapWalk(InputFile& file, std::uint64_t offset, const FramePicture& picture)
        : file_(file), picture_(picture), gap_{.begin = offset}, at_(offset) {
        if (picture.jpeg)
            further_.emplace(*picture.jpeg);
    }

    FrameGap run() {
        for (;;) {
            const Landmark mark = gap_.is_blank ? past_blanks() : next_landmark(file_, at_);
            at_ = mark.offset + 1;
            if (mark.kind == Landmark::Kind::header) {
                has_header_ = true;
                continue;
            }
            const std::optional<std::uint64_t> end = end_of_part(mark);
            if (!end && mark.kind == Landmark::Kind::record_index)
                continue;
            const FrameGap::Remains remains = remains_before(mark.offset);
            if (end && remains == FrameGap::Remains::none) {
                begin_at(*end);
            } else if (end) {
                at_ = *end;
                gap_.remains = remains;
            } else {
                gap_.end = std::max(mark.offset, gap_.begin);
                gap_.has_next = mark.kind == Landmark::Kind::picture;
                gap_.remains = remains;
                return gap_;
            }
        }
    }

private:
    void begin_at(std::uint64_t offset) {
        gap_ = {.begin = at_ = offset};
        has_header_ = false;
    }

    Landmark past_blanks() {
        for (;;) {
            const auto start = past_padding(file_, at_);
            if (!start)
                return {Landmark::Kind::end_of_file, file_.size()};
            const std::string signature = file_.bytes_at(*start, frame_signature_size);
            if (begins_frame(signature))
                return {Landmark::Kind::picture, *start};
            if (signature.starts_with("\xFF\xD9")) { // Some writers close a JPEG twice.
                at_ = *start + 2;
                continue;
            }
            if (signature.starts_with('\xFF') &&
                begins_frame(file_.bytes_at(*start + 1, frame_signature_size)))
                return {Landmark::Kind::picture, *start + 1}; // That was padding, and no marker.
            const std::string head = file_.bytes_at(*start, 32);
            if (has_image_signature(head))
                return {Landmark::Kind::picture, *start};
            has_header_ = head.starts_with(jpeg_signature.substr(0, 2)) ||
                          head.starts_with(png_signature.substr(0, 2));
            if (const auto end =
                    begins_record(head) ? end_of_records(file_, *start) : std::nullopt) {
                begin_at(*end);
                continue;
            }
            gap_.is_blank = false;
            return next_landmark(file_, at_);
        }
    }

    /// Nothing unless `mark` begins or ends something that belongs to the picture.
    std::optional<std::uint64_t> end_of_part(const Landmark& mark) {
        if (mark.kind == Landmark::Kind::video)
            return end_of_video(file_, mark.offset);
        if (mark.kind == Landmark::Kind::record_index) {
            const auto index = record_index_at(file_, mark.offset);
            return index ? std::optional(index->end) : std::nullopt;
        }
        if (mark.kind != Landmark::Kind::picture || !picture_.is_photo() ||
            file_.bytes_at(mark.offset, jpeg_signature.size()) != jpeg_signature)
            return std::nullopt;
        const JpegOutline other = outline_at(file_, mark.offset);
        if (further_->take(file_, mark.offset, other))
            return end_of_jpeg(file_, mark.offset);
        // A small picture is a part of a maker's own data if that surrounds it, or gives its size.
        if (!other.exif.empty() || other.pixels() >= picture_.jpeg->pixels())
            return std::nullopt;
        const std::uint64_t end = end_of_jpeg(file_, mark.offset);
        const bool is_followed = !is_boundary(file_, end);
        const std::uint64_t size = end - mark.offset;
        const std::uint64_t before = std::min<std::uint64_t>(mark.offset - gap_.begin, note_size);
        const bool is_part = (is_followed && !gap_.is_blank) ||
                             states_size(file_.bytes_at(mark.offset - before, before), size) ||
                             (is_followed && states_size(file_.bytes_at(end, note_size), size));
        return is_part ? std::optional(end) : std::nullopt;
    }

    FrameGap::Remains remains_before(std::uint64_t end) {
        if (gap_.is_blank || end <= gap_.begin)
            return FrameGap::Remains::none;
        const bool is_large = picture_.could_fill(end - gap_.begin);
        // Some cameras spoil the signature of their preview on purpose.
        if (has_header_ && (is_large || !picture_.jpeg || !has_makers_note(picture_.jpeg->exif)))
            return FrameGap::Remains::header;
        return is_large && has_ending(end) ? FrameGap::Remains::ending : gap_.remains;
    }

    /// Whether the gap ends as a picture does, or begins with a long stretch of a JPEG's scan.
    bool has_ending(std::uint64_t end) {
        const std::uint64_t size = std::min<std::uint64_t>(end - gap_.begin, 64);
        std::string tail = file_.bytes_at(end - size, size);
        tail.erase(tail.find_last_not_of("\0\r\n"sv) + 1);
        if (tail.ends_with("\xFF\xD9") || tail.ends_with("IEND\xAE\x42\x60\x82"))
            return true;
        InputFile gap(file_, gap_.begin, end - gap_.begin);
        MarkerWalk walk(gap, 0);
        return picture_.jpeg && walk.next() == marker::end_of_image &&
               picture_.could_fill(walk.offset());
    }

    InputFile& file_;
    const FramePicture& picture_;
    std::optional<FurtherPictures> further_;
    FrameGap gap_;
    std::uint64_t at_;
    bool has_header_ = false;
};

} // namespace

bool begins_frame(std::string_view bytes) {
    return is_pnm(bytes) || is_pfm(bytes) || bytes.starts_with(jpeg_signature) ||
           bytes.starts_with(png_signature.substr(0, frame_signature_size));
}

FrameGap gap_after(InputFile& file, std::uint64_t offset, const FramePicture& picture) {
    return GapWalk(file, offset, picture).run();
}

} // namespace clfilter
