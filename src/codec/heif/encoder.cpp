#include "codec/heif/encoder.hpp"

#include "base/os/shared_library.hpp"

#include <aom/aomcx.h>

namespace clfilter::heif {
namespace {

struct Libaom : SharedLibrary {
    Libaom() : SharedLibrary("libaom.so.3") {}

    LIBRARY_FUNCTION(aom, codec_av1_cx);
    LIBRARY_FUNCTION(aom, codec_enc_config_default);
    LIBRARY_FUNCTION(aom, codec_enc_init_ver);
    LIBRARY_FUNCTION(aom, codec_control);
    LIBRARY_FUNCTION(aom, codec_encode);
    LIBRARY_FUNCTION(aom, codec_get_cx_data);
    LIBRARY_FUNCTION(aom, codec_destroy);
    LIBRARY_FUNCTION(aom, codec_err_to_string);
    LIBRARY_FUNCTION(aom, img_alloc);
    LIBRARY_FUNCTION(aom, img_free);
};

const Libaom& libaom() {
    static const Libaom loaded;
    return loaded;
}

using AomImage = std::unique_ptr<aom_image_t, void (*)(aom_image_t*)>;

template <typename T>
void fill_image(const Planes& planes, aom_image_t& image) {
    // libaom reads the chroma of a grey picture too.
    Sampling held = planes.sampling();
    held.shift_x = static_cast<int>(image.x_chroma_shift);
    held.shift_y = static_cast<int>(image.y_chroma_shift);
    for (int plane = 0; plane < 3; ++plane) {
        for (int y = 0; y < held.height_of(plane); ++y) {
            T* row =
                reinterpret_cast<T*>(image.planes[plane] + std::ptrdiff_t{image.stride[plane]} * y);
            if (plane < held.planes())
                std::transform(planes.row(plane, y), planes.row(plane, y) + held.width_of(plane),
                               row, [](std::uint16_t sample) { return static_cast<T>(sample); });
            else
                std::fill_n(row, held.width_of(plane), static_cast<T>(1 << (held.bits - 1)));
        }
    }
}

AomImage image_of(const AtomicFile& file, const Planes& planes) {
    const Sampling& sampling = planes.sampling();
    const int format = (sampling.is_grey || sampling.shift_y > 0 ? AOM_IMG_FMT_I420
                        : sampling.shift_x > 0                   ? AOM_IMG_FMT_I422
                                                                 : AOM_IMG_FMT_I444) |
                       (sampling.bits > 8 ? AOM_IMG_FMT_HIGHBITDEPTH : 0);
    AomImage image(libaom().img_alloc(nullptr, static_cast<aom_img_fmt_t>(format), sampling.width,
                                      sampling.height, 16),
                   libaom().img_free);
    if (!image)
        file.fail("out of memory");
    image->monochrome = sampling.is_grey ? 1 : 0;
    (sampling.bits > 8 ? fill_image<std::uint16_t> : fill_image<std::uint8_t>)(planes, *image);
    return image;
}

/// The lowest that allows it.
unsigned profile_for(const Sampling& sampling) {
    if (sampling.bits == 12 || sampling.shift_x != sampling.shift_y)
        return 2;
    return sampling.is_grey || sampling.shift_x > 0 ? 0 : 1;
}

} // namespace

void require_libaom(const AtomicFile& file) {
    if (const std::string& problem = libaom().problem(); !problem.empty())
        file.fail("writing AVIF needs libaom 3, which cannot be loaded: " + problem,
                  "install the package libaom3");
}

Stream encode_av1(const AtomicFile& file, const Planes& planes, const Codes& codes, Effort effort) {
    const Libaom& aom = libaom();
    const auto check = [&](aom_codec_err_t result) {
        if (result == AOM_CODEC_MEM_ERROR)
            file.fail("out of memory");
        if (result != AOM_CODEC_OK)
            file.fail("libaom cannot write it: " + printable(aom.codec_err_to_string(result)));
    };
    const Sampling& sampling = planes.sampling();
    aom_codec_enc_cfg_t config{.g_bit_depth = AOM_BITS_8};
    check(aom.codec_enc_config_default(aom.codec_av1_cx(), &config, AOM_USAGE_ALL_INTRA));
    config.g_w = sampling.width;
    config.g_h = sampling.height;
    config.g_profile = profile_for(sampling);
    config.g_bit_depth = static_cast<aom_bit_depth_t>(sampling.bits);
    config.g_input_bit_depth = sampling.bits;
    config.monochrome = sampling.is_grey ? 1 : 0;
    config.g_limit = 1;   // That marks it as a still picture.
    config.g_threads = 4; // The count is fixed, since it changes the bytes.
    config.rc_end_usage = AOM_Q;
    config.rc_min_quantizer = config.rc_max_quantizer = effort.quantizer;

    aom_codec_ctx_t codec{};
    check(aom.codec_enc_init_ver(&codec, aom.codec_av1_cx(), &config,
                                 sampling.bits > 8 ? AOM_CODEC_USE_HIGHBITDEPTH : 0,
                                 AOM_ENCODER_ABI_VERSION));
    const std::unique_ptr<aom_codec_ctx_t, aom_codec_err_t (*)(aom_codec_ctx_t*)> owner(
        &codec, aom.codec_destroy);
    for (const auto& [control, value] : std::initializer_list<std::pair<int, int>>{
             {AOME_SET_CPUUSED, effort.speed},
             {AOME_SET_CQ_LEVEL, effort.quantizer},
             {AV1E_SET_LOSSLESS, effort.quantizer == 0 ? 1 : 0},
             {AOME_SET_TUNING, AOM_TUNE_SSIM},
             {AV1E_SET_ROW_MT, 1},
             {AV1E_SET_COLOR_PRIMARIES, codes.primaries},
             {AV1E_SET_TRANSFER_CHARACTERISTICS, codes.curve},
             {AV1E_SET_MATRIX_COEFFICIENTS, codes.matrix},
             {AV1E_SET_COLOR_RANGE, codes.is_full ? 1 : 0}})
        check(aom.codec_control(&codec, control, value));

    Stream stream;
    const AomImage image = image_of(file, planes);
    for (const aom_image_t* next : std::array<const aom_image_t*, 2>{image.get(), nullptr}) {
        check(aom.codec_encode(&codec, next, 0, 1, 0));
        for (aom_codec_iter_t at = nullptr;
             const auto* packet = aom.codec_get_cx_data(&codec, &at);)
            if (packet->kind == AOM_CODEC_CX_FRAME_PKT)
                stream.data.append(static_cast<const char*>(packet->data.frame.buf),
                                   packet->data.frame.sz);
    }
    stream.settings = av1_settings(stream.data);
    if (stream.settings.empty())
        file.fail("libaom cannot write it: it made no picture");
    // AVIF asks that the temporal delimiter be left out.
    if (constexpr std::string_view delimiter("\x12\0", 2); stream.data.starts_with(delimiter))
        stream.data.erase(0, delimiter.size());
    return stream;
}

} // namespace clfilter::heif
