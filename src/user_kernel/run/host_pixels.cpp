#include "user_kernel/run/host_pixels.hpp"

#include "filters/reference.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

int colour_of(const Storage& storage, int channel) {
    return (storage.layout == Layout::bgra || storage.layout == Layout::bgr) && channel < 3
               ? 2 - channel
               : channel;
}

double stored_sample(const Image& image, const Storage& storage, int x, int y, int channel,
                     Border border) {
    const PixelFormat format = image.format();
    const auto at = [&](int c) { return reference::sample(image, x, y, c, border); };
    const auto colour = [&](int c) { return at(format.colours() == 3 ? c : 0); };
    const auto luma = [&] {
        const double thousands = 299 * colour(0) + 587 * colour(1) + 114 * colour(2);
        return format.is_float() ? thousands / 1000 : std::floor((thousands + 500) / 1000);
    };
    const double value = storage.layout == Layout::gray ? luma()
                         : channel < 3                  ? colour(colour_of(storage, channel))
                         : format.has_alpha()           ? at(format.colours())
                                                        : format.white();
    const double scaled = value * storage.white / format.white();
    if (is_real(storage.sample))
        return scaled;
    return scaled > 0 ? std::round(std::min<double>(scaled, storage.white)) : 0;
}

/// The same for the plain pictures of trials, which are stored thousands of times.
Bytes store_opaque_bytes(const Image& image, const Storage& storage, ImageSize size, Pad pad) {
    const std::size_t bytes = size_of(storage.sample);
    Bytes shades;
    for (int level = 0; level < 256; ++level) {
        const double scaled = level * static_cast<double>(storage.white) / 255;
        append_scalar(shades, is_real(storage.sample) ? scaled : std::round(scaled),
                      storage.sample);
    }
    const int planes = storage.layout == Layout::planar ? storage.channels() : 1;
    const int channels = storage.channels() / planes;
    Bytes stored(bytes * storage.channels() * pad.around(size).pixels());
    std::uint8_t* to = stored.data();
    for (int plane = 0; plane < planes; ++plane) {
        for (int y = -pad.y; y < size.height + pad.y; ++y) {
            const auto row = image.rows()[std::clamp(y, 0, image.height() - 1)];
            for (int x = -pad.x; x < size.width + pad.x; ++x) {
                const std::uint8_t* pixel = &row[3 * std::clamp(x, 0, image.width() - 1)];
                for (int c = plane; c < plane + channels; ++c, to += bytes) {
                    const int level =
                        storage.layout == Layout::gray
                            ? (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] + 500) / 1000
                        : c < 3 ? pixel[colour_of(storage, c)]
                                : 255;
                    std::copy_n(&shades[level * bytes], bytes, to);
                }
            }
        }
    }
    return stored;
}

} // namespace

Bytes store_pixels(const Image& image, const Storage& storage, ImageSize size, Pad pad,
                   Border border) {
    if (image.format() == PixelFormat{3, Sample::u8} && border == Border::clamp)
        return store_opaque_bytes(image, storage, size, pad);
    const int planes = storage.layout == Layout::planar ? storage.channels() : 1;
    Bytes bytes;
    for (int plane = 0; plane < planes; ++plane)
        for (int y = -pad.y; y < size.height + pad.y; ++y)
            for (int x = -pad.x; x < size.width + pad.x; ++x)
                for (int c = 0; c < storage.channels() / planes; ++c)
                    append_scalar(bytes, stored_sample(image, storage, x, y, plane + c, border),
                                  storage.sample);
    return bytes;
}

Image load_pixels(const Bytes& bytes, const Storage& storage, ImageSize size, Pad pad,
                  ImageSize shown) {
    const std::size_t pitch = pad.around(size).width;
    const std::size_t pixels = pitch * pad.around(size).height;
    const Scalar type = storage.sample == Scalar::i8 ? Scalar::u8 : storage.sample;
    const auto sample = [&](std::size_t pixel, int c) {
        const std::size_t at =
            storage.layout == Layout::planar ? c * pixels + pixel : pixel * storage.channels() + c;
        if (type == Scalar::u8 && storage.white == 255)
            return static_cast<int>(bytes[at]);
        const double value = static_cast<double>(scalar_at(bytes, at, type)) * 255 / storage.white;
        return value > 0 ? static_cast<int>(std::lround(std::min(value, 255.0))) : 0;
    };
    Image image({shown.width, shown.height, {4, Sample::u8}});
    for (int y = 0; y < shown.height; ++y)
        for (int x = 0; x < shown.width; ++x)
            for (int c = 0; c < 4; ++c)
                image.set(x, y, c,
                          c == 3 && storage.channels() < 4
                              ? 255
                              : sample((y + pad.y) * pitch + x + pad.x,
                                       colour_of(storage, c) % storage.channels()));
    return image;
}

UserArgument pixel_argument(const std::string& name, const Storage& storage, ImageSize size,
                            Pad pad) {
    const auto [width, height] = pad.around(size);
    return {.kind = storage.texel ? UserArgument::Kind::image : UserArgument::Kind::buffer,
            .name = name,
            .size = storage.bytes(width, height),
            .texture = {width, height, storage.channels(), storage.texel.value_or(Texel::unorm8)}};
}

} // namespace clfilter
