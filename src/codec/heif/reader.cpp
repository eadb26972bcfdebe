#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/exif.hpp"
#include "codec/heif/decoded.hpp"
#include "codec/heif/heif.hpp"
#include "codec/metadata_size.hpp"
#include "codec/xmp/xmp.hpp"
#include "image/colour/chunks.hpp"
#include "image/orientation.hpp"

#include <algorithm>

namespace clfilter::heif {
namespace {

class Reader : public RowReader {
public:
    Reader(InputFile& file, const ReadOptions& options)
        : file_(file), options_(options), boxes_(survey_boxes(file)) {
        if (!heif_.problem.empty())
            file.fail(heif_.problem, "install the package libheif1");
        if (!boxes_.has_picture && !boxes_.losses.empty())
            file.fail("it is a video with no still picture", "take its frames out with FFmpeg");
        options.limits.allow_header(file.name(), boxes_.end);
        bytes_ = file.bytes_at(0, boxes_.end);
        mend_turns(bytes_);
        context_.reset(heif_.context_alloc());
        heif_.context_set_max_decoding_threads(context_.get(),
                                               options.threads > 1 ? options.threads : 0);
        check(heif_.context_read_from_memory_without_copy(context_.get(), bytes_.data(),
                                                          bytes_.size(), nullptr));
        heif_item_id primary = 0;
        check(heif_.context_get_primary_image_ID(context_.get(), &primary));
        pictures_.resize(heif_.context_get_number_of_top_level_images(context_.get()));
        heif_.context_get_list_of_top_level_image_IDs(context_.get(), pictures_.data(),
                                                      static_cast<int>(pictures_.size()));
        std::erase(pictures_, primary);
        pictures_.insert(pictures_.begin(), primary);
        // The others of such a file are the same picture in HDR, and its gain map.
        if (has_brand(file.head(), "tmap")) {
            pictures_.resize(1);
            boxes_.losses.push_back({.what = gain_map});
        }
        pages_ = static_cast<int>(pictures_.size());
        Reader::turn_to(0);
    }

    void turn_to(int page) override {
        heif_image_handle* handle = nullptr;
        check(heif_.context_get_image_handle(context_.get(), pictures_.at(page), &handle));
        handle_.reset(handle);
        image_.reset();
        next_row_ = 0;
        const int bits = heif_.image_handle_get_luma_bits_per_pixel(handle);
        const bool has_alpha = heif_.image_handle_has_alpha_channel(handle) != 0;
        choose_channels(coding_of_item(bytes_, pictures_[page]), has_alpha);
        extent_ = {
            heif_.image_handle_get_width(handle),
            heif_.image_handle_get_height(handle),
            {(channels_[0] == heif_channel_Y ? 1 : 3) + (has_alpha ? 1 : 0), integer_sample(bits)}};
        options_.limits.check_size(file_.name(), extent_);
        // The decoder's frame, its copy, planes of RGB, those turned, and the interleaved result.
        memory_ = 2 * bytes_.size() + 16 * mebibyte + 5 * extent_.row_bytes() * extent_.height;
        metadata_ = {.losses = boxes_.losses, .lossy = true};
        take_colours();
        take_blocks();
        if (heif_.image_handle_has_depth_image(handle) != 0)
            add_loss(metadata_, {.what = "the depth map"});
        if (heif_.image_handle_get_number_of_auxiliary_images(
                handle, LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA | LIBHEIF_AUX_IMAGE_FILTER_OMIT_DEPTH) >
            0)
            add_loss(metadata_, {.what = extent_.format.has_alpha() || !has_alpha_item()
                                             ? gain_map
                                             : "the transparency, which has another size"});
    }

    void read(Rows rows) override {
        if (!image_)
            decode();
        image_->copy(next_row_, rows, extent_.format);
        next_row_ += rows.count;
        if (next_row_ == extent_.height)
            image_.reset();
    }

private:
    static constexpr const char* gain_map = "the HDR gain map or portrait mattes";

    [[nodiscard]] bool has_alpha_item() const {
        return bytes_.find("auxiliary:alpha") != bytes_.npos ||
               bytes_.find("hevc:2015:auxid:1") != bytes_.npos;
    }

    [[nodiscard]] Owner<heif_color_profile_nclx> colour_codes() const {
        heif_color_profile_nclx* codes = nullptr;
        const bool found =
            heif_.image_handle_get_nclx_color_profile(handle_.get(), &codes).code == heif_error_Ok;
        return {found ? codes : nullptr, heif_.nclx_color_profile_free};
    }

    /// libheif gets a narrow range wrong in grey and in planes of RGB. It gives only a lone grey
    /// picture as it is coded.
    void choose_channels(ItemCoding coding, bool has_alpha) {
        const auto codes = colour_codes();
        if (codes && codes->full_range_flag == 0 &&
            (coding.is_grey ? coding.is_grid
                            : codes->matrix_coefficients == heif_matrix_coefficients_RGB_GBR))
            file_.fail(fmt::format("{} in video range is not supported",
                                   coding.is_grey ? "a grey grid" : "RGB"),
                       "convert it with avifdec or FFmpeg first");
        channels_ = {coding.is_grey && !coding.is_grid ? heif_channel_Y : heif_channel_interleaved};
        if (has_alpha && channels_[0] == heif_channel_Y)
            channels_.push_back(heif_channel_Alpha);
    }

    void check(const heif_error& error) const {
        if (error.code == heif_error_Ok)
            return;
        if (error.code == heif_error_Memory_allocation_error &&
            error.subcode != heif_suberror_Security_limit_exceeded)
            file_.fail("out of memory");
        const std::string said = printable(trim(error.message));
        const char* version = heif_.get_version();
        // Photos from iOS 18 on link a picture to several others, which libheif learned in 1.18.2.
        const bool is_newer = said.find("Too many auxiliary") != said.npos ||
                              said.find("Metadata not correctly assigned") != said.npos ||
                              has_brand(file_.head(), "tmap");
        if (is_newer && heif_.get_version_number() < LIBHEIF_MAKE_VERSION(1U, 18U, 2U))
            file_.fail(fmt::format("the installed libheif, {}, is too old for this file ({})",
                                   version, said),
                       "install libheif 1.18.2 or later");
        if (error.subcode == heif_suberror_End_of_data)
            file_.fail_truncated();
        if (error.subcode == heif_suberror_Unsupported_codec ||
            error.code == heif_error_Plugin_loading_error)
            file_.fail(
                fmt::format("the installed libheif, {}, has no decoder for this file", version),
                "install libheif-plugin-libde265 for HEIC, or libheif-plugin-dav1d for AVIF");
        if (error.code == heif_error_Unsupported_feature)
            file_.fail(fmt::format("the installed libheif, {}, may be too old for this file ({})",
                                   version, said));
        file_.fail("it is damaged: " + said);
    }

    void take_colours() {
        metadata_.icc.resize(heif_.image_handle_get_raw_color_profile_size(handle_.get()));
        if (!metadata_.icc.empty()) {
            check(heif_.image_handle_get_raw_color_profile(handle_.get(), metadata_.icc.data()));
            return;
        }
        const auto codes = colour_codes();
        if (!codes)
            return;
        const PngChunk chunk = cicp_chunk(codes->color_primaries, codes->transfer_characteristics);
        if (stated_space({.chunks = {chunk}}) != StatedSpace())
            metadata_.png_colour = {chunk};
    }

    void take_blocks() {
        const heif_image_handle* handle = handle_.get();
        std::vector<heif_item_id> blocks(
            heif_.image_handle_get_number_of_metadata_blocks(handle, nullptr));
        heif_.image_handle_get_list_of_metadata_block_IDs(handle, nullptr, blocks.data(),
                                                          static_cast<int>(blocks.size()));
        MetadataAllowance allowance(file_, options_.limits);
        std::string exif;
        for (const heif_item_id id : blocks) {
            const std::size_t size = heif_.image_handle_get_metadata_size(handle, id);
            if (size == 0 || !allowance.take(size, metadata_))
                continue;
            std::string data(size, '\0');
            check(heif_.image_handle_get_metadata(handle, id, data.data()));
            const std::string_view type = heif_.image_handle_get_metadata_type(handle, id);
            // EXIF begins with the distance to its byte-order mark.
            if (type == "Exif" && exif.empty())
                exif = data.substr(std::min(std::size_t{4} + big_endian(data, 0, 4), size));
            else if (heif_.image_handle_get_metadata_content_type(handle, id) ==
                     std::string_view("application/rdf+xml"))
                take_xmp(metadata_, data);
            else
                add_loss(metadata_, {Loss::Kind::metadata, "a block of the camera's own data"});
        }
        take_exif(metadata_, exif);
        // The container says how the picture is turned, and libheif obeys. EXIF only repeats that.
        const int repeated = std::exchange(metadata_.orientation, 1);
        if (swaps_axes(repeated) == (heif_.image_handle_get_ispe_width(handle) != extent_.width))
            metadata_.undone_orientation = repeated;
    }

    void decode() {
        const bool has_alpha = extent_.format.has_alpha();
        const heif_chroma layout =
            extent_.format.sample == Sample::u8
                ? (has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB)
                : (has_alpha ? heif_chroma_interleaved_RRGGBBAA_LE
                             : heif_chroma_interleaved_RRGGBB_LE);
        const bool as_coded = channels_[0] != heif_channel_interleaved;
        heif_image* image = nullptr;
        check(heif_.decode_image(handle_.get(), &image,
                                 as_coded ? heif_colorspace_undefined : heif_colorspace_RGB,
                                 as_coded ? heif_chroma_undefined : layout, nullptr));
        image_.emplace(image, channels_,
                       has_alpha && heif_.image_handle_is_premultiplied_alpha(handle_.get()) != 0);
        if (!image_->fills(extent_))
            file_.fail("it is damaged: its image data has another size than its header says");
        if (heif_error doubt{}; heif_.image_get_decoding_warnings(image, 0, &doubt, 1) > 0)
            add_loss(metadata_, {Loss::Kind::damage, printable(doubt.message)});
    }

    const Library& heif_ = library();
    InputFile& file_;
    ReadOptions options_;
    HeifBoxes boxes_;
    std::string bytes_;
    Owner<heif_context> context_{nullptr, heif_.context_free};
    std::vector<heif_item_id> pictures_;
    Owner<const heif_image_handle> handle_{nullptr, heif_.image_handle_release};
    std::vector<heif_channel> channels_;
    std::optional<Decoded> image_;
    int next_row_ = 0;
};

} // namespace
} // namespace clfilter::heif

namespace clfilter {

FileFormat with_heif_reader(FileFormat format) {
    format.reader = make_reader<heif::Reader>;
    return format;
}

} // namespace clfilter
