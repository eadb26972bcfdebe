#include "codec/frames.hpp"

#include "base/bytes.hpp"
#include "base/controls.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/pfm.hpp"
#include "codec/png/chunks.hpp"
#include "codec/pnm/header.hpp"
#include "codec/pnm/pnm.hpp"
#include "codec/trailing_data.hpp"

#include <algorithm>
#include <bit>

namespace clfilter {
namespace {

/// Nothing if all of the file belongs to its first picture.
using Measured = std::optional<FramePicture>;

void check_size(const InputFile& file, const Limits& limits, std::uint32_t width,
                std::uint32_t height) {
    limits.check_size(file.name(), {side_from_header(width), side_from_header(height)});
}

/// Nothing marks the end of plain samples, so a frame that was cut short takes in the next one's
/// start. In a longer stream the bytes that are left over tell that, and here the header does.
FramePicture raw_picture(InputFile& file, std::uint64_t end, bool is_first) {
    constexpr std::size_t longest_start = 16;
    FramePicture picture{.size = end, .is_raw = true};
    if (is_first && file.may_go_past(end)) {
        std::string start = file.bytes_at(0, std::min<std::uint64_t>(end, longest_start));
        start.resize(std::min(start.find('\n', 3), start.size()));
        picture.repeats_header = file.find(start, 1, end).has_value();
    }
    return picture;
}

Measured measure_pnm(InputFile& file, const Limits& limits, bool is_first) {
    PnmScanner scanner(file);
    const PnmHeader header = scanner.header();
    limits.check_size(file.name(), header.extent);
    if (header.is_text())
        return std::nullopt;
    return raw_picture(file,
                       scanner.cursor().offset() + header.stored_row_bytes() * header.extent.height,
                       is_first);
}

std::uint64_t end_of_png(InputFile& file, const Limits& limits) {
    constexpr std::size_t framing = 12;
    std::uint64_t previous = 1;
    for (std::uint64_t at = png_signature.size();;) {
        const std::string head = file.bytes_at(at, 8);
        const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
        // A frame that was cut short ends where the next begins.
        if (head.size() < 8 || !std::all_of(head.begin() + 4, head.end(), is_letter))
            return file.find(png_signature, previous, at + head.size() + png_signature.size())
                .value_or(at + head.size());
        if (head.ends_with("IHDR")) {
            const std::string sides = file.bytes_at(at + 8, 8);
            check_size(file, limits, big_endian(sides, 0, 4), big_endian(sides, 4, 4));
        }
        previous = std::exchange(at, at + framing + big_endian(head, 0, 4));
        if (head.ends_with("IEND"))
            return at;
    }
}

/// The picture at the start of `file`.
Measured measure(InputFile& file, const Limits& limits, bool is_first) {
    const std::string signature = file.bytes_at(0, frame_signature_size);
    if (!begins_frame(signature))
        return std::nullopt;
    if (is_pnm(signature))
        return measure_pnm(file, limits, is_first);
    if (is_pfm(signature))
        return raw_picture(file, end_of_pfm(file, limits), is_first);
    if (signature != jpeg_signature)
        return FramePicture{.size = end_of_png(file, limits)};
    JpegOutline outline = outline_at(file, 0);
    if (outline.pixels() > 0)
        check_size(file, limits, outline.width, outline.height);
    return FramePicture{end_of_jpeg(file, 0), std::move(outline)};
}

} // namespace

FrameReader::FrameReader(const std::string& path, const ReadOptions& options, Reporter& reporter)
    : rest_(std::in_place, path, options.limits.spool_bytes()), name_(rest_->name()),
      options_(options), reporter_(reporter) {}

std::optional<InputFile> FrameReader::next(const std::function<void()>& notice) {
    if (!rest_)
        return std::nullopt;
    rest_->while_waiting(notice);
    if (++number_ > 1 && !find_next()) {
        rest_.reset();
        return std::nullopt;
    }
    if (options_.page != 0 || !begins_frame(rest_->bytes_at(0, frame_signature_size)))
        return std::exchange(rest_, std::nullopt);
    last_.emplace(); // From here on, errors have a frame's number.
    Measured picture = measure(*rest_, options_.limits, number_ == 1);
    if (!picture)
        return std::exchange(rest_, std::nullopt);
    last_ = std::move(picture);
    last_size_ = last_->size;
    if (last_->is_photo()) {
        gap_ = gap_after(*rest_, last_size_, *last_);
        last_size_ = std::exchange(gap_->begin, 0);
        gap_->end -= last_size_;
    }
    return rest_->take_front(last_size_);
}

bool FrameReader::find_next() {
    const FrameGap gap = gap_ ? *std::exchange(gap_, std::nullopt) : gap_after(*rest_, 0, *last_);
    const Spacing spacing{last_size_ + gap.begin, gap.end - gap.begin};
    const bool is_lone = number_ == 2 && !gap.has_next;
    if (gap.end > 0) {
        InputFile dropped = rest_->take_front(gap.end);
        if (is_lost_frame(gap, spacing))
            dropped.fail(
                gap.is_blank
                    ? counted(spacing.gap, "blank byte") + " stand where a picture should be"
                    : "something else stands where a picture should begin",
                is_lone ? fmt::format("if it is meant to be one picture, use {} 1", Control::page)
                        : "");
        // A small frame may have been where there is less room than a like one needs.
        const bool may_hide_frame =
            is_lone ? last_->could_fill(spacing.gap) && spacing.gap > 64 * kibibyte
                    : spacing.gap >= kibibyte && !is_regular(gap, spacing);
        if (gap.begin > 0 || !gap.is_blank || may_hide_frame)
            reporter_.loss(
                is_lone ? trailing_loss(dropped, 0)
                        : Loss{.what = "the bytes between its frames, which are no picture"});
    }
    earlier_ = spacing;
    had_stray_bytes_ |= !gap.is_blank;
    if (gap.has_next && !begins_frame(rest_->bytes_at(0, frame_signature_size)))
        rest_->fail("only PNG, JPEG, PNM and PFM pictures can follow one another");
    return gap.has_next;
}

bool FrameReader::is_regular(const FrameGap& gap, Spacing spacing) {
    // Writers fill up to a round size, or to that of a buffer, or put the same between all frames.
    const std::uint64_t stride = spacing.frame + spacing.gap;
    std::optional<Spacing> other = earlier_;
    if (const Measured picture =
            !other && gap.has_next ? measure(*rest_, options_.limits, false) : std::nullopt) {
        const FrameGap later = gap_after(*rest_, picture->size, *picture);
        other = {later.begin, later.end - later.begin};
    }
    if (other && (other->gap == spacing.gap || other->frame + other->gap == stride))
        return true;
    const bool holds_filled_frame =
        other && other->gap > 0 && other->frame + other->gap <= spacing.gap;
    return gap.is_blank && spacing.gap < std::uint64_t{1} << std::countr_zero(stride) &&
           !holds_filled_frame;
}

bool FrameReader::is_lost_frame(const FrameGap& gap, Spacing spacing) {
    const bool is_lone = number_ == 2 && !gap.has_next;
    if (spacing.gap == 0)
        return false;
    if (gap.remains == FrameGap::Remains::header || last_->repeats_header ||
        spacing.gap % spacing.frame == 0)
        return true;
    if (gap.is_blank)
        return !is_lone && last_->could_fill(spacing.gap) && !is_regular(gap, spacing);
    if (gap.remains == FrameGap::Remains::ending)
        return !is_regular(gap, spacing);
    if (is_lone || last_->is_photo())
        return false;
    // Bytes that are left over after plain samples show that these were not where they seemed.
    if (last_->is_raw)
        return true;
    return !had_stray_bytes_ &&
           (!gap.has_next || (last_->could_fill(spacing.gap) && !is_regular(gap, spacing)));
}

Error numbered(const Error& error, std::string_view noun, int number) {
    Error::Parts parts = error.parts();
    if (number > 0 && parts.fault == Fault::file)
        parts.message += fmt::format(" ({} {})", noun, number);
    return Error(parts);
}

} // namespace clfilter
