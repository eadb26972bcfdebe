#pragma once

#include <libheif/heif.h>

#include <memory>
#include <string>

// clang-format off
#define HEIF_FUNCTIONS(F) \
    F(init) \
    F(get_version) \
    F(get_version_number) \
    F(context_alloc) \
    F(context_free) \
    F(context_read_from_memory_without_copy) \
    F(context_set_max_decoding_threads) \
    F(context_get_number_of_top_level_images) \
    F(context_get_list_of_top_level_image_IDs) \
    F(context_get_primary_image_ID) \
    F(context_get_image_handle) \
    F(image_handle_release) \
    F(image_handle_get_width) \
    F(image_handle_get_height) \
    F(image_handle_get_ispe_width) \
    F(image_handle_has_alpha_channel) \
    F(image_handle_is_premultiplied_alpha) \
    F(image_handle_get_luma_bits_per_pixel) \
    F(image_handle_has_depth_image) \
    F(image_handle_get_number_of_auxiliary_images) \
    F(image_handle_get_number_of_metadata_blocks) \
    F(image_handle_get_list_of_metadata_block_IDs) \
    F(image_handle_get_metadata_type) \
    F(image_handle_get_metadata_content_type) \
    F(image_handle_get_metadata_size) \
    F(image_handle_get_metadata) \
    F(image_handle_get_raw_color_profile_size) \
    F(image_handle_get_raw_color_profile) \
    F(image_handle_get_nclx_color_profile) \
    F(nclx_color_profile_alloc) \
    F(nclx_color_profile_free) \
    F(decode_image) \
    F(image_get_decoding_warnings) \
    F(image_create) \
    F(image_add_plane) \
    F(image_release) \
    F(image_get_width) \
    F(image_get_height) \
    F(image_get_bits_per_pixel_range) \
    F(image_get_plane) \
    F(image_get_nclx_color_profile) \
    F(image_set_raw_color_profile) \
    F(image_set_nclx_color_profile) \
    F(context_get_encoder_for_format) \
    F(encoder_release) \
    F(encoder_set_lossy_quality) \
    F(encoder_set_lossless) \
    F(encoder_set_parameter) \
    F(encoding_options_alloc) \
    F(encoding_options_free) \
    F(context_encode_image) \
    F(context_add_exif_metadata) \
    F(context_add_XMP_metadata) \
    F(context_write)
// clang-format on

namespace clfilter::heif {

/// libheif's functions, less their prefix. Linking to it would load several video codecs at every
/// start, which takes longer than filtering a small picture.
struct Library {
#define HEIF_POINTER(name)                                                                         \
    decltype(&heif_##name) name = nullptr; // NOLINT(bugprone-macro-parentheses)
    HEIF_FUNCTIONS(HEIF_POINTER)
#undef HEIF_POINTER

    std::string problem; ///< Why it cannot be used, if so.
};

/// The first call loads it.
const Library& library();

template <typename T>
using Owner = std::unique_ptr<T, void (*)(T*)>;

} // namespace clfilter::heif
