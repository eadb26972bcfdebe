#include "codec/heif/decoded.hpp"

#include <algorithm>
#include <bit>

namespace clfilter::heif {

static_assert(std::endian::native == std::endian::little);

Decoded::Decoded(heif_image* image, std::vector<heif_channel> channels, bool is_premultiplied)
    : image_(image, heif_.image_release), channels_(std::move(channels)),
      is_premultiplied_(is_premultiplied) {
    heif_color_profile_nclx* codes = nullptr;
    if (channels_[0] != heif_channel_interleaved &&
        heif_.image_get_nclx_color_profile(image, &codes).code == heif_error_Ok && codes) {
        is_narrow_ = codes->full_range_flag == 0;
        heif_.nclx_color_profile_free(codes);
    }
}

bool Decoded::fills(const Extent& extent) const {
    return std::ranges::all_of(channels_, [&](heif_channel channel) {
        const int bits = heif_.image_get_bits_per_pixel_range(get(), channel);
        return heif_.image_get_width(get(), channel) == extent.width &&
               heif_.image_get_height(get(), channel) == extent.height && bits >= 8 && bits <= 16;
    });
}

template <typename T>
void Decoded::copy_channel(int y, int channel, std::span<T> row, PixelFormat format) const {
    const bool is_interleaved = channels_[0] == heif_channel_interleaved;
    const heif_channel plane = channels_[is_interleaved ? 0 : channel];
    int pitch = 0;
    const std::uint8_t* from = heif_.image_get_plane(get(), plane, &pitch);
    from += std::ptrdiff_t{pitch} * y;
    const int bits = heif_.image_get_bits_per_pixel_range(get(), plane);
    const bool is_narrow = is_narrow_ && channel < format.colours();
    const int black = is_narrow ? 16 << (bits - 8) : 0;
    const double factor = format.white() / (is_narrow ? 219 << (bits - 8) : (1 << bits) - 1);
    for (std::size_t at = channel, x = 0; at < row.size(); at += format.channels, ++x) {
        const std::size_t index = is_interleaved ? at : x;
        const int value =
            bits > 8 ? reinterpret_cast<const std::uint16_t*>(from)[index] : from[index];
        row[at] = static_cast<T>(std::clamp((value - black) * factor + 0.5, 0.0, format.white()));
    }
}

void Decoded::copy(int first, Rows rows, PixelFormat format) const {
    if (channels_[0] == heif_channel_interleaved && format.sample == Sample::u8 &&
        !is_premultiplied_) {
        int pitch = 0;
        const std::uint8_t* pixels = heif_.image_get_plane(get(), heif_channel_interleaved, &pitch);
        copy_rows({pixels + std::ptrdiff_t{pitch} * first, static_cast<std::size_t>(pitch),
                   rows.row_bytes, rows.count},
                  rows);
        return;
    }
    with_integer_type(format.sample, [&]<typename T>(T) {
        for (int y = 0; y < rows.count; ++y) {
            const std::span row(reinterpret_cast<T*>(rows[y].data()), rows.row_bytes / sizeof(T));
            for (int c = 0; c < format.channels; ++c)
                copy_channel(first + y, c, row, format);
            for (std::size_t at = 0; is_premultiplied_ && at < row.size(); at += format.channels) {
                const double alpha = std::max<T>(row[at + format.colours()], 1);
                for (T& colour : row.subspan(at, format.colours()))
                    colour = static_cast<T>(
                        std::min(colour * format.white() / alpha + 0.5, format.white()));
            }
        }
    });
}

} // namespace clfilter::heif
