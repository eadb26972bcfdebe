#include "base/bytes.hpp"
#include "base/os/shared_library.hpp"
#include "codec/animation.hpp"
#include "codec/gif/gif.hpp"

#include <gif_lib.h>

#include <algorithm>

namespace clfilter {
namespace {

struct Giflib : SharedLibrary {
    Giflib() : SharedLibrary("libgif.so.7") {}

    NAMED_LIBRARY_FUNCTION(EGifOpen, open);
    NAMED_LIBRARY_FUNCTION(EGifSetGifVersion, set_version);
    NAMED_LIBRARY_FUNCTION(EGifPutScreenDesc, put_screen);
    NAMED_LIBRARY_FUNCTION(EGifPutExtensionLeader, begin_extension);
    NAMED_LIBRARY_FUNCTION(EGifPutExtensionBlock, put_block);
    NAMED_LIBRARY_FUNCTION(EGifPutExtensionTrailer, end_extension);
    NAMED_LIBRARY_FUNCTION(EGifPutImageDesc, put_image);
    NAMED_LIBRARY_FUNCTION(EGifPutLine, put_line);
    NAMED_LIBRARY_FUNCTION(EGifCloseFile, close);
};

const Giflib& giflib() {
    static const Giflib library;
    return library;
}

constexpr Rgba clear_pixel{};
constexpr std::uint32_t largest_field = UINT16_MAX;

/// A frame stores only what has changed. So what stands still keeps its colours, and cannot
/// flicker.
class GifWriter : public RowWriter {
public:
    GifWriter(AtomicFile& file, const Page& page, const WriteOptions& options)
        : file_(file), extent_(page.extent), frames_left_(page.count), is_animated_(page.count > 1),
          asked_colours_(options.palette_for(page.metadata)), timing_(page.metadata.timing),
          shown_(extent_.pixels(), clear_pixel) {
        if (!giflib().problem().empty())
            file.fail("writing GIF needs giflib: " + giflib().problem(),
                      "install the package libgif7");
        const auto collect = [](GifFileType* gif, const GifByteType* bytes, int size) {
            static_cast<std::string*>(gif->UserData)->append(bytes, bytes + size);
            return size;
        };
        gif_.reset(giflib().open(&coded_, collect, nullptr));
        check(gif_ ? GIF_OK : GIF_ERROR);
        giflib().set_version(gif_.get(), true);
        check(giflib().put_screen(gif_.get(), extent_.width, extent_.height, 8, 0, nullptr));
        if (is_animated_ && timing_.plays != 1) {
            if (timing_.plays > largest_field + 1)
                lose(exact_plays);
            const std::uint32_t repeats =
                timing_.plays == 0 ? 0 : std::min(timing_.plays - 1, largest_field);
            put_extension(APPLICATION_EXT_FUNC_CODE,
                          {"NETSCAPE2.0", "\1" + number_bytes(repeats, 2, Endian::little)});
        }
        for (const std::string& comment : page.metadata.comments)
            put_extension(COMMENT_EXT_FUNC_CODE, {comment});
    }

    void add(const Page& page) override { timing_ = page.metadata.timing; }

    void write(ConstRows rows) override {
        next_.reserve(extent_.pixels());
        append_pixels(next_, rows, extent_.format);
    }

    void finish() override {
        if (std::ranges::any_of(next_, [](Rgba pixel) { return pixel[3] != 0 && pixel[3] != 255; }))
            lose({.what = "its partial transparency"});
        for (Rgba& pixel : next_)
            pixel = pixel[3] < 128 ? clear_pixel : Rgba{pixel[0], pixel[1], pixel[2], 255};
        // Only its disposal can make a frame's pixels clear again, so it waits for the next.
        const auto stays_covered = [](Rgba now, Rgba next) {
            return now == clear_pixel || next != clear_pixel;
        };
        if (!waiting_.empty())
            put_frame(!std::ranges::equal(waiting_, next_, stays_covered));
        waiting_ = std::exchange(next_, {});
        delay_ = clock_.steps_of(timing_);
        if (is_animated_ && !clock_.is_exact())
            lose(exact_frame_times);
        if (--frames_left_ == 0) {
            // Some players go on from the last frame when they begin again.
            put_frame(is_animated_ && has_had_clear_pixels_);
            gif_.reset();
        }
        file_.write(std::exchange(coded_, {}));
    }

private:
    void check(int status) const {
        if (status != GIF_OK)
            file_.fail("giflib could not write it");
    }

    void put_extension(int label, std::initializer_list<std::string> parts) {
        constexpr std::size_t largest_block = 255;
        check(giflib().begin_extension(gif_.get(), label));
        for (const std::string& part : parts)
            for (std::size_t at = 0; at < part.size(); at += largest_block)
                check(giflib().put_block(
                    gif_.get(), static_cast<int>(std::min(largest_block, part.size() - at)),
                    &part[at]));
        check(giflib().end_extension(gif_.get()));
    }

    /// The pixels of `area`. With `only_changed`, the others are clear.
    [[nodiscard]] std::vector<Rgba> pixels_in(const FrameArea& area, bool only_changed) const {
        std::vector<Rgba> pixels;
        pixels.reserve(std::size_t{1} * area.width * area.height);
        for (int y = area.top; y < area.top + area.height; ++y)
            for (std::size_t at = std::size_t{1} * y * extent_.width + area.left,
                             end = at + area.width;
                 at < end; ++at)
                pixels.push_back(only_changed && waiting_[at] == shown_[at] ? clear_pixel
                                                                            : waiting_[at]);
        return pixels;
    }

    [[nodiscard]] Indexed indexed(const FrameArea& area, bool needs_clear) const {
        const int most = asked_colours_.value_or(WriteOptions::largest_palette);
        const auto of = [&](bool only_changed) {
            std::vector<Rgba> pixels = pixels_in(area, only_changed);
            if (needs_clear)
                pixels.push_back(clear_pixel);
            return with_palette(pixels, most);
        };
        Indexed changed = of(true);
        if (changed.is_exact || changed.palette[0] != clear_pixel)
            return changed;
        // The colour that stands for no change may be the one too many.
        Indexed whole = of(false);
        return whole.is_exact ? whole : changed;
    }

    void put_frame(bool is_cleared) {
        const FrameArea area = is_cleared || !has_begun_
                                   ? FrameArea{0, 0, extent_.width, extent_.height}
                                   : changed_area(shown_, waiting_, extent_.width);
        // Where a frame has no clear colour, some players dispose of it to the background's.
        Indexed frame = indexed(area, is_cleared);
        has_had_clear_pixels_ |= is_cleared || (frame.palette[0] == clear_pixel && !has_begun_);
        // Pillow shows no later frame as clear unless the first has such a colour.
        if (!has_begun_ && is_animated_ && extent_.format.has_alpha() &&
            frame.palette[0] != clear_pixel)
            if (Indexed other = indexed(area, true); other.is_exact || !frame.is_exact)
                frame = std::move(other);
        if (!frame.is_exact && !asked_colours_)
            lose({Loss::Kind::coding, "the colours beyond a palette's 256"});
        const bool has_clear = frame.palette[0] == clear_pixel;
        has_begun_ = true;
        const int disposal = !is_animated_ ? DISPOSAL_UNSPECIFIED
                             : is_cleared  ? DISPOSE_BACKGROUND
                                           : DISPOSE_DO_NOT;
        put_extension(GRAPHICS_EXT_FUNC_CODE,
                      {static_cast<char>(disposal << 2 | (has_clear ? 1 : 0)) +
                       number_bytes(is_animated_ ? delay_ : 0, 2, Endian::little) + '\0'});

        std::vector<GifColorType> colours(
            std::bit_ceil(std::max<std::size_t>(frame.palette.size(), 2)));
        std::ranges::transform(frame.palette, colours.begin(), [](Rgba colour) {
            return GifColorType{colour[0], colour[1], colour[2]};
        });
        const ColorMapObject map{static_cast<int>(colours.size()), std::countr_zero(colours.size()),
                                 false, colours.data()};
        check(giflib().put_image(gif_.get(), area.left, area.top, area.width, area.height, false,
                                 &map));
        for (int y = 0; y < area.height; ++y)
            check(giflib().put_line(gif_.get(), &frame.indices[std::size_t{1} * y * area.width],
                                    area.width));
        shown_.swap(waiting_);
        if (is_cleared)
            std::ranges::fill(shown_, clear_pixel);
    }

    AtomicFile& file_;
    Extent extent_;
    int frames_left_;
    bool is_animated_;
    std::optional<int> asked_colours_;
    Timing timing_;
    FrameClock clock_{10, largest_field};
    std::uint32_t delay_ = 0; ///< Of `waiting_`.
    std::vector<Rgba> shown_; ///< What the frames so far stand for.
    std::vector<Rgba> waiting_;
    std::vector<Rgba> next_;
    bool has_begun_ = false;
    bool has_had_clear_pixels_ = false;
    std::string coded_; ///< Before `gif_`, which adds to it as it is closed.
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif_{
        nullptr, [](GifFileType* gif) { giflib().close(gif, nullptr); }};
};

} // namespace

FileFormat with_gif_writer(FileFormat format) {
    format.writer = make_writer<GifWriter>;
    format.stores = [](PixelFormat given) {
        return PixelFormat{given.has_alpha() ? 4 : 3, Sample::u8};
    };
    format.longest_side = largest_field;
    format.holds = {.comments = true};
    format.holds_frames = format.takes_palette = true;
    return format;
}

} // namespace clfilter
