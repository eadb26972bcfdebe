#include "image/convert.hpp"

#include <array>
#include <bit>
#include <limits>

namespace clfilter {
namespace {

template <typename From, typename To>
void convert_row(const From* from, PixelFormat from_format, To* to, PixelFormat to_format,
                 std::size_t width) {
    constexpr std::uint64_t white = std::numeric_limits<From>::max();
    constexpr std::uint64_t to_white = std::numeric_limits<To>::max();
    // Values are carried times `white`, so that flattening and a change of depth round only once.
    const auto narrow = [](std::uint64_t value) {
        return static_cast<To>((value * to_white + white * white / 2) / (white * white));
    };
    const int green = from_format.colours() == 3 ? 1 : 0;
    for (std::size_t x = 0; x < width;
         ++x, from += from_format.channels, to += to_format.channels) {
        const std::uint64_t alpha = from_format.has_alpha() ? from[from_format.colours()] : white;
        const std::uint64_t cover = to_format.has_alpha() ? white : alpha;
        std::array<std::uint64_t, 3> rgb{from[0], from[green], from[2 * green]};
        for (std::uint64_t& value : rgb)
            value = value * cover + white * (white - cover);
        if (to_format.colours() == 1)
            rgb[0] = (299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2] + 500) / 1000;
        for (int c = 0; c < to_format.colours(); ++c)
            to[c] = narrow(rgb[c]);
        if (to_format.has_alpha())
            to[to_format.colours()] = narrow(alpha * white);
    }
}

/// The same where either format has floats. It gives floats of `to_format`'s channels.
template <typename From>
void convert_to_floats(const From* from, PixelFormat from_format, std::span<float> to,
                       PixelFormat to_format) {
    const double white = from_format.white();
    const int green = from_format.colours() == 3 ? 1 : 0;
    for (std::size_t at = 0; at < to.size();
         at += to_format.channels, from += from_format.channels) {
        const double alpha = from_format.has_alpha() ? from[from_format.colours()] / white : 1;
        std::array rgb{from[0] / white, from[green] / white, from[2 * green] / white};
        if (from_format.has_alpha() && !to_format.has_alpha())
            for (double& value : rgb)
                value = value * alpha + (1 - alpha);
        if (to_format.colours() < from_format.colours())
            rgb[0] = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
        for (int c = 0; c < to_format.channels; ++c)
            to[at + c] = static_cast<float>(c < to_format.colours() ? rgb[c] : alpha);
    }
}

void convert_through_floats(ConstRows from, PixelFormat from_format, Rows to, PixelFormat to_format,
                            Clipping& clipping) {
    const std::size_t count = to.row_bytes / to_format.sample_bytes();
    const bool is_ready = from_format == PixelFormat{to_format.channels, Sample::f32};
    std::vector<float> row(is_ready ? 0 : count);
    for (int y = 0; y < from.count; ++y) {
        if (!is_ready)
            with_picture_type(from_format.sample, [&]<typename From>(From) {
                convert_to_floats(reinterpret_cast<const From*>(from[y].data()), from_format, row,
                                  to_format);
            });
        write_numbers(
            {is_ready ? reinterpret_cast<const float*>(from[y].data()) : row.data(), count},
            to_format.white(), scalar_for(to_format.sample), to[y].data(), clipping);
    }
}

} // namespace

void convert_rows(ConstRows from, PixelFormat from_format, Rows to, PixelFormat to_format,
                  Clipping& clipping) {
    if (from_format.is_float() || to_format.is_float()) {
        convert_through_floats(from, from_format, to, to_format, clipping);
        return;
    }
    const std::size_t width = from.row_bytes / static_cast<std::size_t>(from_format.pixel_bytes());
    with_integer_type(from_format.sample, [&]<typename From>(From) {
        with_integer_type(to_format.sample, [&]<typename To>(To) {
            for (int y = 0; y < from.count; ++y)
                convert_row(reinterpret_cast<const From*>(from[y].data()), from_format,
                            reinterpret_cast<To*>(to[y].data()), to_format, width);
        });
    });
}

Image converted(const Image& image, PixelFormat format) {
    Image result(image.extent().with(format));
    Clipping ignored;
    convert_rows(image.rows(), image.format(), result.rows(), format, ignored);
    return result;
}

void widen_samples(const Image& image, std::vector<double>& samples) {
    with_picture_type(image.format().sample, [&]<typename T>(T) {
        const auto* first = reinterpret_cast<const T*>(image.bytes().data());
        const std::size_t count = image.bytes().size() / sizeof(T);
        samples.assign(first, first + count);
    });
}

void pack_bits(std::span<const std::uint8_t> samples, std::uint8_t* packed, bool white_is_one) {
    for (std::size_t first = 0; first < samples.size(); first += 8) {
        unsigned byte = 0;
        for (std::size_t x = first; x < first + 8; ++x)
            byte = byte << 1 | (x < samples.size() && (samples[x] >= 128) == white_is_one ? 1 : 0);
        packed[first / 8] = static_cast<std::uint8_t>(byte);
    }
}

void pack_numbers(std::span<const std::uint8_t> numbers, Sample sample, int bits,
                  std::uint8_t* packed) {
    with_integer_type(sample, [&](auto number) {
        std::uint32_t window = 0;
        int held = 0;
        for (std::size_t at = 0; at < numbers.size(); at += sizeof number) {
            std::memcpy(&number, &numbers[at], sizeof number);
            window = window << bits | number;
            for (held += bits; held >= 8; held -= 8)
                *packed++ = static_cast<std::uint8_t>(window >> (held - 8));
        }
        if (held > 0)
            *packed = static_cast<std::uint8_t>(window << (8 - held));
    });
}

void swap_big_endian(std::span<std::uint8_t> bytes) {
    if constexpr (std::endian::native == std::endian::little)
        for (std::size_t i = 0; i + 1 < bytes.size(); i += 2)
            std::swap(bytes[i], bytes[i + 1]);
}

} // namespace clfilter
