#include "base/sizes.hpp"
#include "codec/animation.hpp"
#include "codec/copying.hpp"
#include "codec/webp/library.hpp"

#include <algorithm>
#include <cmath>

#include <webp/encode.h>
#include <webp/mux.h>

namespace clfilter {
namespace {

using namespace libwebp;

constexpr int lossless_quality = 100;

/// The inverse of libwebp's rule, for qualities from 75 up.
int quality_of_quantizer(int quantizer) {
    return static_cast<int>(std::ceil(50 * (1 + std::pow(1 - quantizer / 127.0, 3))));
}

int quality_for(const Metadata& metadata, const WriteOptions& options) {
    if (options.keeps_coding() && metadata.lossy && metadata.quantizer)
        return std::clamp(quality_of_quantizer(*metadata.quantizer), WriteOptions::usual_quality,
                          lossless_quality - 1);
    return options.quality.value_or(metadata.lossy ? WriteOptions::usual_quality
                                                   : lossless_quality);
}

/// As measured on noise, with some room. A lossy photograph takes a fifth of it.
std::size_t writer_pixel_bytes(const Metadata& metadata, const WriteOptions& options) {
    const std::size_t earlier_frame =
        metadata.stack && metadata.stack->is_animation ? sizeof(Rgba) : 0;
    if (quality_for(metadata, options) != lossless_quality)
        return earlier_frame + 30;
    return earlier_frame + (options.compression < 7 ? 42 : 72);
}

/// The encoder's tables, and a second, lossless encoder for the alpha of a lossy picture.
std::size_t writer_memory(const Extent& extent, const WriteOptions& /*options*/) {
    return 2 * mebibyte + (extent.format.has_alpha() ? 14 * extent.pixels() : 0);
}

/// Writes the pictures of `mux`, which is null if they could not be put there, with `metadata`.
void assemble(WebPMux* mux, const Metadata& metadata, AtomicFile& file) {
    bool fine = mux != nullptr;
    const auto add = [&](const char* name, const std::string& bytes) {
        const WebPData data = data_of(bytes);
        fine = fine && (data.size == 0 || WebPMuxSetChunk(mux, name, &data, 0) == WEBP_MUX_OK);
    };
    add("ICCP", metadata.icc);
    add("EXIF", metadata.exif);
    add("XMP ", metadata.xmp);
    for (const auto& [type, bytes] : metadata.webp_chunks)
        add(type.c_str(), bytes);
    Held<WebPData, WebPDataClear> whole;
    if (!fine || WebPMuxAssemble(mux, &whole) != WEBP_MUX_OK)
        file.fail("libwebp could not put the file together");
    file.write(whole.bytes, whole.size);
}

std::vector<Loss> copy_webp(InputFile& file, const Metadata& read, AtomicFile& to,
                            const WriteOptions& options) {
    const std::string bytes = file.bytes_at(0, std::uint64_t{8} + little_endian(file.head(), 4, 4));
    const WebPData data = data_of(bytes);
    const Owner<WebPMux> old(WebPMuxCreate(&data, 0), WebPMuxDelete);
    const Owner<WebPMux> mux(WebPMuxNew(), WebPMuxDelete);
    WebPMuxAnimParams playing{};
    const bool is_animated = WebPMuxGetAnimationParams(old.get(), &playing) == WEBP_MUX_OK;
    int frames = 1;
    int width = 0;
    int height = 0;
    bool fine = old && mux;
    if (fine && is_animated)
        fine = WebPMuxNumChunks(old.get(), WEBP_CHUNK_ANMF, &frames) == WEBP_MUX_OK &&
               WebPMuxGetCanvasSize(old.get(), &width, &height) == WEBP_MUX_OK &&
               WebPMuxSetCanvasSize(mux.get(), width, height) == WEBP_MUX_OK &&
               WebPMuxSetAnimationParams(mux.get(), &playing) == WEBP_MUX_OK;
    for (int number = 1; fine && number <= frames; ++number) {
        WebPMuxFrameInfo frame{};
        fine = WebPMuxGetFrame(old.get(), number, &frame) == WEBP_MUX_OK &&
               (is_animated ? WebPMuxPushFrame(mux.get(), &frame, 1)
                            : WebPMuxSetImage(mux.get(), &frame.bitstream, 1)) == WEBP_MUX_OK;
        WebPDataClear(&frame.bitstream);
    }
    const Metadata kept = metadata_for_copy(read, options);
    assemble(fine ? mux.get() : nullptr, kept, to);
    return kept.losses;
}

/// Codes pictures, each as a WebP file of its own.
class Encoder {
public:
    Encoder(AtomicFile& file, const Metadata& metadata, const WriteOptions& options) : file_(file) {
        const int quality = quality_for(metadata, options);
        if (WebPConfigPreset(&config_, WEBP_PRESET_DEFAULT, static_cast<float>(quality)) == 0 ||
            (quality == lossless_quality &&
             WebPConfigLosslessPreset(&config_, options.compression) == 0))
            file.fail("libwebp is not the version that clfilter was built with");
        config_.exact = config_.lossless; // Keeps the colours of transparent pixels.
        config_.thread_level = options.threads > 1 && !config_.lossless ? 1 : 0;
    }

    /// `taken` is called once the rows are no longer needed.
    std::string encode(ConstRows rows, int channels, const std::function<void()>& taken) const {
        Held<WebPMemoryWriter, WebPMemoryWriterClear> encoded;
        Held<WebPPicture, WebPPictureFree> picture;
        const bool ready = WebPPictureInit(&picture) != 0;
        picture.use_argb = config_.lossless;
        picture.width = static_cast<int>(rows.row_bytes / channels);
        picture.height = rows.count;
        picture.writer = WebPMemoryWrite;
        picture.custom_ptr = static_cast<WebPMemoryWriter*>(&encoded);
        const auto take = channels == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB;
        if (!ready || take(&picture, rows.data, static_cast<int>(rows.pitch)) == 0)
            file_.fail("out of memory");
        taken();
        if (WebPEncode(&config_, &picture) != 0)
            return {encoded.mem, encoded.mem + encoded.size};
        if (picture.error_code <= VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY)
            file_.fail("out of memory");
        file_.fail("the image has too much detail for one WebP file", "use PNG or JPEG");
    }

private:
    AtomicFile& file_;
    WebPConfig config_{};
};

class StillWriter : public RowWriter {
public:
    StillWriter(AtomicFile& file, const Page& page, const WriteOptions& options)
        : file_(file), metadata_(page.metadata), encoder_(file, metadata_, options),
          image_(page.extent), sink_(image_.rows()) {}

    void write(ConstRows rows) override { sink_.write(rows); }

    void finish() override {
        const std::string encoded =
            encoder_.encode(image_.rows(), image_.format().channels, [&] { image_ = {}; });
        const Owner<WebPMux> mux(WebPMuxNew(), WebPMuxDelete);
        const WebPData image = data_of(encoded);
        assemble(mux && WebPMuxSetImage(mux.get(), &image, 0) == WEBP_MUX_OK ? mux.get() : nullptr,
                 metadata_, file_);
    }

private:
    AtomicFile& file_;
    Metadata metadata_;
    Encoder encoder_;
    Image image_;
    MemorySink sink_;
};

/// libwebp's own would hold all frames, and merge those that are alike.
class AnimationWriter : public RowWriter {
public:
    AnimationWriter(AtomicFile& file, const Page& page, const WriteOptions& options)
        : file_(file), metadata_(page.metadata), encoder_(file, metadata_, options),
          extent_(page.extent), frames_left_(page.count) {
        enum Flag { animation = 2, xmp = 4, exif = 8, alpha = 16, profile = 32 };
        const auto flag = [](Flag bit, bool is_set) { return is_set ? static_cast<int>(bit) : 0; };
        const int flags =
            animation | flag(xmp, !metadata_.xmp.empty()) | flag(exif, !metadata_.exif.empty()) |
            flag(alpha, extent_.format.has_alpha()) | flag(profile, !metadata_.icc.empty());
        file.write("RIFF" + field(0, 4) + "WEBP");
        put("VP8X", field(flags, 4) + field(extent_.width - 1, 3) + field(extent_.height - 1, 3));
        put("ICCP", metadata_.icc);
        if (metadata_.timing.plays > UINT16_MAX)
            lose(exact_plays);
        put("ANIM",
            field(0, 4) + field(std::min<std::uint32_t>(metadata_.timing.plays, UINT16_MAX), 2));
    }

    void add(const Page& page) override { metadata_.timing = page.metadata.timing; }

    void write(ConstRows rows) override {
        next_.reserve(extent_.pixels());
        append_pixels(next_, rows, extent_.format);
    }

    void finish() override {
        put_frame();
        shown_ = std::exchange(next_, {});
        if (--frames_left_ > 0)
            return;
        put("EXIF", metadata_.exif);
        put("XMP ", metadata_.xmp);
        for (const auto& [type, bytes] : metadata_.webp_chunks)
            put(type, bytes);
        if (file_.size() > UINT32_MAX)
            file_.fail("a WebP file has at most 4 GiB");
        file_.write_at(4, field(file_.size() - 8, 4));
    }

private:
    static std::string field(std::uint64_t number, std::size_t size) {
        return number_bytes(number, size, Endian::little);
    }

    void put(const std::string& type, const std::string& data) {
        if (!data.empty())
            file_.write(type + field(data.size(), 4) + data + std::string(data.size() % 2, '\0'));
    }

    /// It replaces the part that has changed, whose corner has to be even.
    void put_frame() {
        constexpr std::size_t riff_header = 12;
        constexpr std::size_t extended_header = 18;
        constexpr char no_blending = 2;
        const FrameArea area = shown_.empty() ? FrameArea{0, 0, extent_.width, extent_.height}
                                              : changed_area(shown_, next_, extent_.width);
        const int left = area.left / 2 * 2;
        const int top = area.top / 2 * 2;
        const std::size_t width = area.left + area.width - left;
        const int height = area.top + area.height - top;
        const std::string still =
            encoder_.encode({.data = next_[std::size_t{1} * top * extent_.width + left].data(),
                             .pitch = extent_.width * sizeof(Rgba),
                             .row_bytes = width * sizeof(Rgba),
                             .count = height},
                            4, [&] { shown_ = std::vector<Rgba>(); });
        const bool is_extended = still.compare(riff_header, 4, "VP8X") == 0;
        put("ANMF", field(left / 2, 3) + field(top / 2, 3) + field(width - 1, 3) +
                        field(height - 1, 3) + field(clock_.steps_of(metadata_.timing), 3) +
                        no_blending +
                        still.substr(riff_header + (is_extended ? extended_header : 0)));
        if (!clock_.is_exact())
            lose(exact_frame_times);
    }

    AtomicFile& file_;
    Metadata metadata_;
    Encoder encoder_;
    Extent extent_;
    int frames_left_;
    FrameClock clock_{1, 0xFFFFFF};
    std::vector<Rgba> shown_;
    std::vector<Rgba> next_;
};

} // namespace

FileFormat webp_format() {
    FileFormat format = webp_without_codec();
    format.reader = open_reader;
    format.writer = [](AtomicFile& file, const Page& page, const WriteOptions& options) {
        return (page.count > 1 ? make_writer<AnimationWriter>
                               : make_writer<StillWriter>)(file, page, options);
    };
    format.stores = [](PixelFormat given) {
        return PixelFormat{given.has_alpha() ? 4 : 3, Sample::u8};
    };
    format.longest_side = WEBP_MAX_DIMENSION;
    format.holds_frames = format.holds_profile = format.takes_quality = true;
    format.holds = {.own = HeldMetadata::Own::webp_chunks, .exif_and_xmp = true};
    format.copier = copy_webp;
    format.writer_pixel_bytes = writer_pixel_bytes;
    format.writer_memory = writer_memory;
    return format;
}

} // namespace clfilter
