#include "codec/gif/blocks.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "codec/file_parts.hpp"

namespace clfilter {
namespace {

constexpr int most_frames = 1'000'000;

enum Label { plain_text = 0x01, graphic_control = 0xF9, comment = 0xFE, application = 0xFF };

int number(std::string_view bytes, std::size_t at) {
    return static_cast<int>(little_endian(bytes, at, 2));
}

} // namespace

GifBlocks::GifBlocks(InputFile& file, Metadata* metadata)
    : file_(file), cursor_(file), metadata_(metadata) {
    const std::string header = cursor_.bytes(13);
    screen_ = {number(header, 6), number(header, 8)};
    palette_ = read_palette(bytes_of(header)[10]);
    if (palette_.empty()) // The two colours that the format recommends for a file that has none.
        palette_.assign("\0\0\0\xFF\xFF\xFF", 6);
    const int aspect = bytes_of(header)[12]; // A pixel is (aspect + 15) / 64 times as wide as high.
    if (metadata && aspect != 0 && aspect + 15 != 64)
        metadata->density = Density{64, aspect + 15.0, false};
}

std::string GifBlocks::read_palette(int flags) {
    return cursor_.bytes((flags & 0x80) != 0 ? 6 << (flags & 7) : 0);
}

std::optional<GifFrame> GifBlocks::next_frame() {
    GifFrame frame;
    bool announced = false;
    while (cursor_.peek() >= 0) {
        const int kind = cursor_.byte();
        if (kind == ',') {
            read_frame(frame);
            return frame;
        }
        if (kind == ';') {
            // In a stream, FFmpeg puts a trailer behind every frame.
            if (file_.bytes_at(cursor_.offset(), 3) == "!\xF9\x04")
                continue;
            if (metadata_)
                account_for_trailer(file_, cursor_.offset(), *metadata_);
            return std::nullopt;
        }
        if (kind == '!' && cursor_.peek() == graphic_control) {
            read_control(frame);
            announced = true;
        } else if (kind == '!') {
            read_extension(cursor_.byte());
        } else if (kind != 0) {
            if (has_image_signature(file_.bytes_at(cursor_.offset() - 1, 32)))
                refuse_several_pictures(file_);
            file_.fail("damaged GIF: a block is of no known kind");
        }
    }
    check_open_end(announced);
    return std::nullopt;
}

/// Some writers leave out the trailer, so its absence alone is no fault.
void GifBlocks::check_open_end(bool frame_announced) {
    if (frames_ == 0 || frame_announced || (cut_in_frame_ && frames_ > 1))
        file_.fail_truncated();
    if (plays_ != 1 && frames_ == 1)
        lose(Loss::Kind::damage, "it is an animation, but breaks off after its first frame");
}

void GifBlocks::read_frame(GifFrame& frame) {
    if (++frames_ > most_frames)
        file_.fail("a GIF may have at most 1,000,000 frames");
    const std::string fields = cursor_.bytes(9);
    frame.left = number(fields, 0);
    frame.top = number(fields, 2);
    frame.width = number(fields, 4);
    frame.height = number(fields, 6);
    frame.interlaced = (fields[8] & 0x40) != 0;
    frame.palette = read_palette(bytes_of(fields)[8]);
    if (frame.palette.empty())
        frame.palette = palette_;
    frame.data = cursor_.offset();
    if ((frame.width == 0 || frame.height == 0) && cursor_.peek() == ';')
        return; // It has no pixels, and no data for them either.
    cursor_.skip(1);
    while (cursor_.peek() > 0)
        cursor_.skip(cursor_.byte());
    cut_in_frame_ = cursor_.peek() < 0;
    cursor_.skip(1);
}

void GifBlocks::read_control(GifFrame& frame) {
    cursor_.skip(1);
    const std::string fields = read_chain(255).value_or("");
    if (fields.size() < 4)
        return;
    frame.transparent = (fields[0] & 1) != 0 ? bytes_of(fields)[3] : -1;
    frame.timing.numerator = number(fields, 1);
    const int disposal = fields[0] >> 2 & 7;
    frame.disposal = disposal == 2   ? GifFrame::Disposal::clear
                     : disposal == 3 ? GifFrame::Disposal::restore
                                     : GifFrame::Disposal::keep;
}

void GifBlocks::read_extension(int label) {
    if (!metadata_) {
        read_chain(0);
    } else if (label == application && cursor_.peek() > 0) {
        read_application();
    } else if (label == comment) {
        if (const auto text = read_chain(largest_carried_part))
            add_comment(*metadata_, *text);
        else
            lose(Loss::Kind::metadata, "a comment that is larger than 16 MiB");
    } else if (!read_chain(0)) {
        lose(Loss::Kind::content, label == plain_text
                                      ? "the text that is to be drawn over the picture"
                                      : fmt::format("an extension of unknown kind {}", label));
    }
}

void GifBlocks::read_application() {
    const std::string name = cursor_.bytes(cursor_.byte());
    // XMP is not cut into blocks. A ramp of bytes behind it leads any walk to the chain's end.
    const bool is_xmp = name == "XMP DataXMP";
    const bool is_profile = name == "ICCRGBG1012";
    const auto data = read_chain(is_xmp || is_profile ? largest_carried_part : 255, is_xmp);
    if (name == "NETSCAPE2.0" || name == "ANIMEXTS1.0") {
        // It counts the times after the first.
        if (const int repeats = number(data.value_or(""), 1); data && data->starts_with('\1'))
            plays_ = repeats == 0 ? 0 : repeats + 1;
        return;
    }
    if (data && is_xmp && metadata_->xmp.empty())
        metadata_->xmp = data->substr(0, data->rfind("\x01\xFF\xFE"));
    else if (data && is_profile && metadata_->icc.empty())
        metadata_->icc = *data;
    else if (name == "MGK8BIM0000" || name == "MGKIPTC0000")
        lose(Loss::Kind::metadata, "the captions and Photoshop data that ImageMagick stored");
    else if (name != "ImageMagick" || !data ||
             !(data->starts_with("gamma=0.45") || *data == "gamma=0")) // As sRGB's, or unknown.
        lose(Loss::Kind::content, "the application data " + quote(name.substr(0, 11)));
}

std::optional<std::string> GifBlocks::read_chain(std::size_t limit, bool with_sizes) {
    std::string data;
    std::uint64_t total = 0;
    while (const int size = cursor_.byte()) {
        total += size;
        if (total > limit) {
            cursor_.skip(size);
            continue;
        }
        if (with_sizes) {
            data += static_cast<char>(size);
            ++total;
        }
        data += cursor_.bytes(size);
    }
    return total <= limit ? std::optional(std::move(data)) : std::nullopt;
}

void GifBlocks::lose(Loss::Kind kind, std::string what) {
    if (metadata_)
        add_loss(*metadata_, {kind, std::move(what)});
}

} // namespace clfilter
