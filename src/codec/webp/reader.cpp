#include "codec/webp/library.hpp"

#include <webp/decode.h>
#include <webp/demux.h>

namespace clfilter::libwebp {
namespace {

class WebpReader : public WholeImageReader {
public:
    WebpReader(InputFile& file, const ReadOptions& options)
        : file_(file), has_threads_(options.threads > 1),
          size_(std::uint64_t{8} + little_endian(file.head(), 4, 4)) {
        if (file.bytes_at(size_ - 1, 1).empty())
            file.fail_truncated();
        options.limits.allow_header(file.name(), size_);
        bytes_ = file.bytes_at(0, size_);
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
        memory_ = size_ + extent_.pixels() * (animated_ ? 14 : 10) + 64 * extent_.row_bytes();
        metadata_ = read_webp_metadata(file, size_, options.limits);
        std::vector<Timing> timings;
        Held<WebPIterator, WebPDemuxReleaseIterator> frame;
        for (int found = WebPDemuxGetFrame(demuxer.get(), 1, &frame); found != 0;
             found = WebPDemuxNextFrame(&frame)) {
            constexpr int lossy = 1;
            metadata_.lossy |= WebPGetFeatures(frame.fragment.bytes, frame.fragment.size,
                                               &features) == VP8_STATUS_OK &&
                               features.format == lossy;
            timings.push_back({static_cast<std::uint32_t>(frame.duration)});
        }
        set_timings(std::move(timings), WebPDemuxGetI(demuxer.get(), WEBP_FF_LOOP_COUNT));
        if (metadata_.lossy)
            metadata_.subsampling = {2, 2};
    }

private:
    void release() override {
        image_ = {};
        animation_.reset();
        std::string().swap(bytes_);
    }

    void rewind() override { next_ = 0; }

    ConstRows decode() override {
        if (bytes_.empty())
            bytes_ = file_.bytes_at(0, size_);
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
    std::uint64_t size_;
    std::string bytes_;
    bool animated_ = false;
    int next_ = 0; ///< The frame that `animation_` would give.
    Image image_;
    Owner<WebPAnimDecoder> animation_{nullptr, WebPAnimDecoderDelete};
};

} // namespace

std::unique_ptr<RowReader> open_reader(InputFile& file, const ReadOptions& options) {
    return make_reader<WebpReader>(file, options);
}

} // namespace clfilter::libwebp
