#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/heif/heif.hpp"
#include "codec/heif/library.hpp"

#include <algorithm>

namespace clfilter::heif {
namespace {

/// The most that AV1 has. At ten, libheif 1.15 makes libaom abort.
constexpr int deep_bits = 12;

class Writer : public RowWriter {
public:
    Writer(AtomicFile& file, const Page& page, const WriteOptions& options)
        : file_(file), page_(page),
          quality_(options.quality.value_or(WriteOptions::usual_quality)) {
        if (!heif_.problem.empty())
            file.fail(heif_.problem, "install the package libheif1");
        context_.reset(heif_.context_alloc());
        choose_encoder(options);
        const Extent& extent = page.extent;
        const bool is_deep = extent.format.sample == Sample::u16;
        const heif_chroma layout =
            extent.format.has_alpha()
                ? (is_deep ? heif_chroma_interleaved_RRGGBBAA_BE : heif_chroma_interleaved_RGBA)
                : (is_deep ? heif_chroma_interleaved_RRGGBB_BE : heif_chroma_interleaved_RGB);
        heif_image* image = nullptr;
        check(heif_.image_create(extent.width, extent.height, heif_colorspace_RGB, layout, &image));
        image_.reset(image);
        check(heif_.image_add_plane(image, heif_channel_interleaved, extent.width, extent.height,
                                    is_deep ? deep_bits : 8));
        next_row_ = heif_.image_get_plane(image, heif_channel_interleaved, &pitch_);
    }

    void write(ConstRows rows) override {
        for (int y = 0; y < rows.count; ++y, next_row_ += pitch_) {
            std::ranges::copy(rows[y], next_row_);
            for (std::size_t at = 0;
                 page_.extent.format.sample == Sample::u16 && at < rows.row_bytes; at += 2) {
                std::uint16_t sample = 0;
                std::memcpy(&sample, next_row_ + at, sizeof sample);
                const int value = (sample * ((1 << deep_bits) - 1) + 32767) / 65535;
                next_row_[at] = static_cast<std::uint8_t>(value >> 8);
                next_row_[at + 1] = static_cast<std::uint8_t>(value);
            }
        }
    }

    void finish() override {
        const Metadata& metadata = page_.metadata;
        const Owner<const heif_image_handle> handle(encode(), heif_.image_handle_release);
        const auto size = [](const std::string& bytes) { return static_cast<int>(bytes.size()); };
        if (!metadata.exif.empty())
            check(heif_.context_add_exif_metadata(context_.get(), handle.get(),
                                                  metadata.exif.data(), size(metadata.exif)));
        if (!metadata.xmp.empty())
            check(heif_.context_add_XMP_metadata(context_.get(), handle.get(), metadata.xmp.data(),
                                                 size(metadata.xmp)));
        std::string whole;
        heif_writer writer{1, [](heif_context*, const void* data, std::size_t count, void* to) {
                               static_cast<std::string*>(to)->append(static_cast<const char*>(data),
                                                                     count);
                               return heif_error{heif_error_Ok, heif_suberror_Unspecified, ""};
                           }};
        check(heif_.context_write(context_.get(), &writer, &whole));
        file_.write(whole);
    }

private:
    [[nodiscard]] bool is_lossless() const { return quality_ == 100; }

    void check(const heif_error& error) const {
        if (error.code != heif_error_Ok)
            file_.fail("libheif cannot write it: " + printable(trim(error.message)));
    }

    void choose_encoder(const WriteOptions& options) {
        heif_encoder* encoder = nullptr;
        if (heif_.context_get_encoder_for_format(context_.get(), heif_compression_AV1, &encoder)
                .code != heif_error_Ok)
            file_.fail("the installed libheif has no encoder for AVIF",
                       "install libheif-plugin-aomenc");
        encoder_.reset(encoder);
        check(heif_.encoder_set_lossy_quality(encoder, quality_));
        check(heif_.encoder_set_lossless(encoder, is_lossless() ? 1 : 0));
        if (is_lossless())
            check(heif_.encoder_set_parameter(encoder, "chroma", "444"));
        // These only change the time that it takes, and an encoder may lack them. The count of
        // threads is fixed, since it changes the bytes.
        heif_.encoder_set_parameter(encoder, "speed",
                                    std::to_string(9 - options.compression / 2).c_str());
        heif_.encoder_set_parameter(encoder, "threads", "4");
    }

    heif_image_handle* encode() {
        const Metadata& metadata = page_.metadata;
        const Owner<heif_color_profile_nclx> codes(heif_.nclx_color_profile_alloc(),
                                                   heif_.nclx_color_profile_free);
        const std::string stated = !metadata.png_colour.empty() ? metadata.png_colour[0].data
                                   : metadata.icc.empty()       ? "\x01\x0D" // sRGB
                                                                : "\x02\x02";      // Unspecified
        codes->color_primaries =
            static_cast<heif_color_primaries>(std::min(big_endian(stated, 0, 1), 31U));
        codes->transfer_characteristics =
            static_cast<heif_transfer_characteristics>(std::min(big_endian(stated, 1, 1), 31U));
        codes->matrix_coefficients = is_lossless() ? heif_matrix_coefficients_RGB_GBR
                                                   : heif_matrix_coefficients_ITU_R_BT_601_6;
        codes->full_range_flag = 1;
        check(heif_.image_set_nclx_color_profile(image_.get(), codes.get()));
        if (!metadata.icc.empty())
            check(heif_.image_set_raw_color_profile(image_.get(), "prof", metadata.icc.data(),
                                                    metadata.icc.size()));
        const Owner<heif_encoding_options> options(heif_.encoding_options_alloc(),
                                                   heif_.encoding_options_free);
        options->output_nclx_profile = codes.get();
        options->macOS_compatibility_workaround = 0;
        options->macOS_compatibility_workaround_no_nclx_profile = 0;
        options->save_two_colr_boxes_when_ICC_and_nclx_available = 1;
        heif_image_handle* handle = nullptr;
        check(heif_.context_encode_image(context_.get(), image_.get(), encoder_.get(),
                                         options.get(), &handle));
        return handle;
    }

    const Library& heif_ = library();
    AtomicFile& file_;
    Page page_;
    int quality_;
    Owner<heif_context> context_{nullptr, heif_.context_free};
    Owner<heif_encoder> encoder_{nullptr, heif_.encoder_release};
    std::unique_ptr<heif_image, void (*)(const heif_image*)> image_{nullptr, heif_.image_release};
    std::uint8_t* next_row_ = nullptr;
    int pitch_ = 0;
};

} // namespace
} // namespace clfilter::heif

namespace clfilter {

FileFormat with_avif_writer(FileFormat format) {
    format.writer = make_writer<heif::Writer>;
    format.stores = [](PixelFormat given) {
        return PixelFormat{given.has_alpha() ? 4 : 3, integer_sample(given.bits())};
    };
    format.most_bits = heif::deep_bits;
    format.longest_side = 16384;
    format.holds_profile = true;
    // libaom keeps several padded frames, and tables for each block.
    format.writer_memory = [](const Extent& extent, const WriteOptions&) {
        constexpr std::size_t padding = 320;
        return 32 * mebibyte + std::size_t{24} * extent.format.pixel_bytes() *
                                   (extent.width + padding) * (extent.height + padding);
    };
    return format;
}

} // namespace clfilter
