#include "base/bytes.hpp"
#include "codec/gif/blocks.hpp"
#include "codec/gif/gif.hpp"
#include "codec/gif/lzw.hpp"
#include "codec/metadata_size.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// The first row and the step of each pass over a frame.
std::vector<std::array<int, 2>> passes_of(const GifFrame& frame) {
    if (frame.interlaced)
        return {{0, 8}, {4, 8}, {2, 4}, {1, 2}};
    return {{0, 1}};
}

/// Gives each frame as a browser shows it: what no frame covers is transparent.
class GifReader : public WholeImageReader {
public:
    GifReader(InputFile& file, const ReadOptions& options)
        : file_(file), lenient_(options.lenient), goes_on_(options.page == 0) {
        GifBlocks blocks(file, &metadata_);
        extent_ = blocks.screen();
        options.limits.check_size(file.name(), extent_);
        const std::optional<GifFrame> first = blocks.next_frame();
        if (!first)
            file.fail("damaged GIF: it has no frame");
        // As browsers do, for files whose screen is smaller than their picture.
        extent_.width = std::max(extent_.width, first->left + first->width);
        extent_.height = std::max(extent_.height, first->top + first->height);
        bool opaque = first->transparent < 0 && first->width == extent_.width &&
                      first->height == extent_.height &&
                      first->disposal == GifFrame::Disposal::keep;
        std::vector timings{first->timing};
        forgiving([&] {
            for (; const auto frame = blocks.next_frame(); ++pages_) {
                opaque &= frame->disposal == GifFrame::Disposal::keep;
                timings.push_back(frame->timing);
            }
        });
        set_timings(std::move(timings), blocks.plays());
        extent_.format.channels = opaque ? 3 : 4;
        metadata_.has_palette = true;
        // Every GIF has a palette, so it is no sign that the indices mean something.
        if (options.codes.are_labels && pages_ == 1 && first->width == extent_.width &&
            first->height == extent_.height)
            take_palette(*first);
        memory_ = (goes_on_ && pages_ > 1 ? 2 : 1) * extent_.pixels() * extent_.format.channels +
                  sizeof(LzwDecoder) + sizeof(std::uint16_t) * UINT16_MAX;
    }

    void give_codes() override { extent_.format.channels = 1; }

private:
    void take_palette(const GifFrame& frame) {
        const std::uint8_t* colours = bytes_of(frame.palette);
        Codes codes;
        for (int index = 0; index < std::ssize(frame.palette) / 3; ++index, colours += 3)
            codes.add_colour(colours[0], colours[1], colours[2],
                             index == frame.transparent ? 0 : 255);
        if (!codes.palette.empty() && frame.transparent < std::ssize(codes.palette))
            codes_ = std::move(codes);
    }

    /// False if `work` met damage that a lenient reader passes over.
    template <typename Work>
    bool forgiving(Work work) {
        try {
            work();
            return true;
        } catch (const Error& error) {
            if (!lenient_)
                throw;
            if (damage_.empty())
                damage_ = error.what();
            return false;
        }
    }

    ConstRows decode() override {
        if (!blocks_) {
            canvas_ = Image(extent_);
            blocks_.emplace(file_, nullptr);
        }
        for (; next_ <= page(); ++next_) {
            dispose();
            last_ = blocks_->next_frame();
            if (!last_)
                file_.fail_truncated();
            const GifFrame::Disposal disposal = last_->disposal;
            if (last_->width == 0 || last_->height == 0 ||
                (next_ < page() && disposal != GifFrame::Disposal::keep))
                continue;
            if (disposal == GifFrame::Disposal::restore && goes_on_ && next_ + 1 < pages_)
                before_last_ = canvas_;
            draw(*last_);
        }
        return canvas_.rows();
    }

    void dispose() {
        if (before_last_.width() > 0)
            canvas_ = std::exchange(before_last_, {});
        if (last_ && last_->disposal == GifFrame::Disposal::clear)
            for (int y = 0; y < last_->height; ++y)
                std::ranges::fill(visible_row(*last_, y), 0);
    }

    void release() override { canvas_ = {}; }

    void rewind() override {
        blocks_.reset();
        last_.reset();
        before_last_ = {};
        next_ = 0;
    }

    /// The canvas under row `y` of a frame.
    std::span<std::uint8_t> visible_row(const GifFrame& frame, int y) {
        if (frame.top + y >= extent_.height || frame.left >= extent_.width)
            return {};
        const std::size_t channels = extent_.format.channels;
        return canvas_.rows()[frame.top + y].subspan(
            channels * frame.left, channels * std::min(frame.width, extent_.width - frame.left));
    }

    void draw(const GifFrame& frame) {
        if (frame.left + frame.width > extent_.width || frame.top + frame.height > extent_.height)
            add_loss(metadata_, {.what = "the part of a frame that is off the screen"});
        LzwDecoder decoder(file_, frame.data);
        std::vector<std::uint16_t> indices(frame.width);
        bool intact = true;
        for (const auto& [first, step] : passes_of(frame)) {
            for (int y = first; y < frame.height; y += step) {
                const std::span<std::uint8_t> row = visible_row(frame, y);
                intact = intact && forgiving([&] { decoder.read(indices); });
                if (intact)
                    draw_row(frame, indices.data(), row);
                else
                    for (std::size_t at = 0; at < row.size(); ++at)
                        row[at] = extent_.format.channels == 1                ? 0
                                  : extent_.format.has_alpha() && at % 4 == 3 ? 255
                                                                              : 128;
            }
        }
    }

    void draw_row(const GifFrame& frame, const std::uint16_t* index, std::span<std::uint8_t> row) {
        const int channels = extent_.format.channels;
        bool strays = false;
        for (std::size_t at = 0; at < row.size(); at += channels, ++index) {
            if (*index == frame.transparent && channels > 1)
                continue;
            const std::size_t entry = std::size_t{3} * *index;
            const bool known = entry < frame.palette.size();
            strays |= !known;
            if (channels == 1)
                row[at] = known ? static_cast<std::uint8_t>(*index) : 0;
            else
                std::memcpy(&row[at], known ? &frame.palette[entry] : "\0\0", 3);
            if (channels == 4)
                row[at + 3] = 255;
        }
        if (strays)
            add_loss(metadata_,
                     {Loss::Kind::damage, "some pixels have a colour that is not in the palette"});
    }

    InputFile& file_;
    bool lenient_;
    bool goes_on_; ///< Whether more than one frame may be asked for.
    std::optional<GifBlocks> blocks_;
    int next_ = 0;
    std::optional<GifFrame> last_;
    Image canvas_;
    Image before_last_; ///< Empty unless the canvas must go back to it.
};

} // namespace

FileFormat gif_format() {
    return {.name = "GIF",
            .extensions = {"gif"},
            .recognizes = [](std::string_view head) { return head.starts_with("GIF8"); },
            .reader = make_reader<GifReader>,
            .is_indexed = true};
}

} // namespace clfilter
