#include "codec/webp.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "codec/copying.hpp"

#include <algorithm>
#include <cmath>

#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

namespace clfilter {
namespace {

/// One of libwebp's structures, which starts as zeros and is released by `release`.
template <typename T, void (*release)(T*)>
struct Held : T {
    Held() : T{} {}
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    ~Held() { release(this); }
};

template <typename T>
using Owner = std::unique_ptr<T, void (*)(T*)>;

WebPData data_of(std::string_view bytes) {
    return {bytes_of(bytes), bytes.size()};
}

class WebpReader : public WholeImageReader {
public:
    WebpReader(InputFile& file, const ReadOptions& options)
        : file_(file), has_threads_(options.threads > 1) {
        const std::uint64_t size = std::uint64_t{8} + little_endian(file.head(), 4, 4);
        if (file.bytes_at(size - 1, 1).empty())
            file.fail_truncated();
        options.limits.allow_header(file.name(), size);
        bytes_ = file.bytes_at(0, size);
        const WebPData data = data_of(bytes_);
        const Owner<WebPDemuxer> demuxer(WebPDemux(&data), WebPDemuxDelete);
        WebPBitstreamFeatures features{};
        if (!demuxer || WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK)
            file.fail("damaged WebP: its header is not valid");
        animated_ = features.has_animation != 0;
        extent_ = {features.width,
                   features.height,
                   {animated_ || features.has_alpha != 0 ? 4 : 3, Sample::u8}};
        pages_ = static_cast<int>(WebPDemuxGetI(demuxer.get(), WEBP_FF_FRAME_COUNT));
        memory_ = size + extent_.pixels() * (animated_ ? 14 : 10) + 64 * extent_.row_bytes();
        constexpr int lossy = 1;
        metadata_ = read_webp_metadata(file, size, options.limits);
        metadata_.lossy = features.format == lossy;
        if (metadata_.lossy)
            metadata_.subsampling = {2, 2};
    }

private:
    void release() override {
        image_ = {};
        animation_.reset();
        std::string().swap(bytes_);
    }

    ConstRows decode() override {
        const WebPData data = data_of(bytes_);
        std::uint8_t* pixels = nullptr;
        if (animated_) {
            if (next_ == 0)
                animation_.reset(WebPAnimDecoderNew(&data, nullptr));
            for (int time = 0; next_ <= page(); ++next_)
                if (!animation_ || WebPAnimDecoderGetNext(animation_.get(), &pixels, &time) == 0)
                    file_.fail("damaged WebP: a frame cannot be decoded");
        } else {
            image_ = Image(extent_);
            pixels = image_.bytes().data();
            WebPDecoderConfig config;
            const bool is_ready = WebPInitDecoderConfig(&config) != 0;
            config.options.use_threads = has_threads_ ? 1 : 0;
            config.output.colorspace = extent_.format.has_alpha() ? MODE_RGBA : MODE_RGB;
            config.output.is_external_memory = 1;
            config.output.u.RGBA = {pixels, static_cast<int>(extent_.row_bytes()),
                                    image_.bytes().size()};
            if (!is_ready || WebPDecode(data.bytes, data.size, &config) != VP8_STATUS_OK)
                file_.fail("damaged WebP: its image data cannot be decoded");
        }
        return {pixels, extent_.row_bytes(), extent_.row_bytes(), extent_.height};
    }

    InputFile& file_;
    bool has_threads_;
    std::string bytes_;
    bool animated_ = false;
    int next_ = 0; ///< The frame that `animation_` would give.
    Image image_;
    Owner<WebPAnimDecoder> animation_{nullptr, WebPAnimDecoderDelete};
};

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
    if (quality_for(metadata, options) != lossless_quality)
        return 30;
    return options.compression < 7 ? 42 : 72;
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

class WebpWriter : public RowWriter {
public:
    WebpWriter(AtomicFile& file, const Page& page, const WriteOptions& options)
        : file_(file), metadata_(page.metadata), image_(page.extent), sink_(image_.rows()) {
        const int quality = quality_for(metadata_, options);
        if (WebPConfigPreset(&config_, WEBP_PRESET_DEFAULT, static_cast<float>(quality)) == 0 ||
            (quality == lossless_quality &&
             WebPConfigLosslessPreset(&config_, options.compression) == 0))
            file.fail("libwebp is not the version that clfilter was built with");
        config_.exact = config_.lossless; // Keeps the colours of transparent pixels.
        config_.thread_level = options.threads > 1 && !config_.lossless ? 1 : 0;
    }

    void write(ConstRows rows) override { sink_.write(rows); }

    void finish() override {
        Held<WebPMemoryWriter, WebPMemoryWriterClear> encoded;
        encode(encoded);
        const Owner<WebPMux> mux(WebPMuxNew(), WebPMuxDelete);
        const WebPData image{encoded.mem, encoded.size};
        assemble(mux && WebPMuxSetImage(mux.get(), &image, 0) == WEBP_MUX_OK ? mux.get() : nullptr,
                 metadata_, file_);
    }

private:
    void encode(WebPMemoryWriter& encoded) {
        Held<WebPPicture, WebPPictureFree> picture;
        const bool ready = WebPPictureInit(&picture) != 0;
        picture.use_argb = config_.lossless;
        picture.width = image_.width();
        picture.height = image_.height();
        picture.writer = WebPMemoryWrite;
        picture.custom_ptr = &encoded;
        const auto take =
            image_.format().has_alpha() ? WebPPictureImportRGBA : WebPPictureImportRGB;
        if (!ready || take(&picture, image_.bytes().data(),
                           static_cast<int>(image_.extent().row_bytes())) == 0)
            file_.fail("out of memory");
        image_ = {};
        if (WebPEncode(&config_, &picture) != 0)
            return;
        if (picture.error_code <= VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY)
            file_.fail("out of memory");
        file_.fail("the image has too much detail for one WebP file", "use PNG or JPEG");
    }

    AtomicFile& file_;
    Metadata metadata_;
    WebPConfig config_{};
    Image image_;
    MemorySink sink_;
};

} // namespace

FileFormat webp_format() {
    FileFormat format = webp_without_codec();
    format.reader = make_reader<WebpReader>;
    format.writer = make_writer<WebpWriter>;
    format.stores = [](PixelFormat given) {
        return PixelFormat{given.has_alpha() ? 4 : 3, Sample::u8};
    };
    format.longest_side = WEBP_MAX_DIMENSION;
    format.holds_profile = format.takes_quality = true;
    format.holds = {.own = HeldMetadata::Own::webp_chunks, .exif_and_xmp = true};
    format.copier = copy_webp;
    format.writer_pixel_bytes = writer_pixel_bytes;
    format.writer_memory = writer_memory;
    return format;
}

} // namespace clfilter
