#include "codec/tiff/samples.hpp"
#include "image/colour/chunks.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

/// The sRGB colour, from 0 to 1, of a CIELAB one. The two whites are taken to be the same.
std::array<double, 3> srgb_from_lab(double lightness, double a, double b) {
    const auto expand = [](double t) {
        constexpr double knee = 6.0 / 29;
        return t > knee ? t * t * t : 3 * knee * knee * (t - 4.0 / 29);
    };
    const auto encode = [](double light) { return srgb_from_light(std::clamp(light, 0.0, 1.0)); };
    // XYZ under D50, as in ICC profiles and Photoshop. The matrix includes Bradford's adaptation.
    const double middle = (lightness + 16) / 116;
    const double x = 0.96422 * expand(middle + a / 500);
    const double y = expand(middle);
    const double z = 0.82521 * expand(middle - b / 200);
    return {encode(3.1338561 * x - 1.6168667 * y - 0.4906146 * z),
            encode(-0.9787684 * x + 1.9161415 * y + 0.0334540 * z),
            encode(0.0719453 * x - 0.2289914 * y + 1.4052427 * z)};
}

} // namespace

std::uint32_t TiffSamples::sample(const std::uint8_t* row, std::size_t index) const {
    if (bits_ == 16) {
        std::uint16_t value = 0;
        std::memcpy(&value, row + 2 * index, sizeof value);
        return value;
    }
    const std::size_t end = (index + 1) * bits_;
    std::uint32_t window = 0;
    for (std::size_t at = index * bits_ / 8; at * 8 < end; ++at)
        window = window << 8 | row[at];
    return window >> (-end % 8) & ((1U << bits_) - 1);
}

TiffSamples::Pixel TiffSamples::stored_pixel(const std::uint8_t* from, std::size_t plane_pitch,
                                             std::size_t x) const {
    Pixel stored{};
    for (int i = 0; i < used_; ++i)
        stored[i] =
            planar_ ? sample(from + i * plane_pitch, x) : sample(from, x * stored_ + positions_[i]);
    return stored;
}

std::array<double, 3> TiffSamples::lab_of(const Pixel& stored) const {
    const double step = bits_ == 16 ? 256 : 1;
    const auto chroma = [&](int i) {
        // CIELAB has these as signed numbers, and ICCLAB has 128 added.
        const std::uint32_t sign = model_ == Model::lab ? 1U << (bits_ - 1) : 0;
        return format_.colours() == 3 ? (stored[i] ^ sign) / step - 128 : 0;
    };
    const double white = model_ == Model::lab ? format_.maximum() : 255 * step;
    return {100 * stored[0] / white, chroma(1), chroma(2)};
}

TiffSamples::Pixel TiffSamples::scaled(const Pixel& stored) const {
    const std::uint32_t white = format_.maximum();
    const std::uint32_t stored_white = (1U << bits_) - 1;
    Pixel pixel{};
    for (int i = 0; i < used_; ++i)
        pixel[i] = (stored[i] * white + stored_white / 2) / stored_white;
    const std::uint32_t alpha = pixel[used_ - 1];
    if (premultiplied_ && alpha > 0)
        for (int i = 0; i < used_ - 1; ++i)
            pixel[i] = std::min((pixel[i] * white + alpha / 2) / alpha, white);
    return pixel;
}

std::vector<std::uint16_t> TiffSamples::profiled(const std::uint8_t* from, std::size_t plane_pitch,
                                                 int width) const {
    std::vector<std::uint16_t> numbers;
    for (std::size_t x = 0; x < static_cast<std::size_t>(width); ++x) {
        const Pixel stored = stored_pixel(from, plane_pitch, x);
        std::array<double, 4> parts{};
        if (model_ == Model::cmyk) {
            const Pixel inks = scaled(stored);
            for (std::size_t i = 0; i < parts.size(); ++i)
                parts[i] = 1.0 * inks[i] / format_.maximum();
        } else {
            const auto [lightness, a, b] = lab_of(stored);
            parts = {lightness / 100, (a + 128) / 255, (b + 128) / 255};
        }
        for (const double part : parts)
            numbers.push_back(static_cast<std::uint16_t>(std::lround(std::min(part, 1.0) * 65535)));
    }
    profile_->convert(numbers);
    return numbers;
}

TiffSamples::Pixel TiffSamples::interpreted(const Pixel& stored) const {
    const std::uint32_t white = format_.maximum();
    Pixel pixel = scaled(stored);
    const std::uint32_t alpha = pixel[used_ - 1];
    if (model_ == Model::inverted_grey)
        pixel[0] = white - pixel[0];
    if (model_ == Model::palette)
        std::copy_n(palette_[stored[0]].begin(), 3, pixel.begin());
    if (model_ == Model::cmyk)
        for (int i = 0; i < 3; ++i)
            pixel[i] = ((white - pixel[i]) * (white - pixel[3]) + white / 2) / white;
    if (!profile_ && (model_ == Model::lab || model_ == Model::icc_lab)) {
        const auto colour = std::apply(srgb_from_lab, lab_of(stored));
        for (int i = 0; i < format_.colours(); ++i)
            pixel[i] = static_cast<std::uint32_t>(std::llround(colour[i] * white));
    }
    if (format_.has_alpha())
        pixel[format_.colours()] = !clear_index_ ? alpha : stored[0] == *clear_index_ ? 0 : white;
    return pixel;
}

bool TiffSamples::convert_numbers(const std::uint8_t* from, std::size_t plane_pitch, int width,
                                  std::uint8_t* to) const {
    const std::size_t size = size_of(*number_);
    const std::size_t channels = format_.channels;
    const std::size_t step = format_.sample_bytes();
    bool is_exact = true;
    if (is_interleaved())
        is_exact = read_numbers({from, size}, *number_, channels * width, {to, step}, gives_codes_);
    else
        for (std::size_t c = 0; c < channels; ++c)
            is_exact &=
                read_numbers({from + (planar_ ? c * plane_pitch : positions_[c] * size),
                              planar_ ? size : size * stored_},
                             *number_, width, {to + c * step, channels * step}, gives_codes_);
    // Only for floats is it agreed which alpha is opaque.
    auto* pixel = reinterpret_cast<float*>(to);
    for (int x = 0; premultiplied_ && is_real(*number_) && x < width; ++x, pixel += channels)
        for (std::size_t c = 0; c + 1 < channels && pixel[channels - 1] > 0; ++c)
            pixel[c] /= pixel[channels - 1];
    return is_exact;
}

bool TiffSamples::convert(const std::uint8_t* from, std::size_t plane_pitch, int width,
                          std::uint8_t* to) const {
    if (number_)
        return convert_numbers(from, plane_pitch, width, to);
    if ((model_ == Model::grey || model_ == Model::rgb) && bits_ == format_.bits() &&
        is_interleaved() && !premultiplied_) {
        std::memcpy(to, from, static_cast<std::size_t>(width) * format_.pixel_bytes());
        return true;
    }
    if (bits_ == 1 && stored_ == 1 && format_.channels == 1 &&
        !gives_codes_) { // Scans, which come by the thousand.
        const int flip = model_ == Model::inverted_grey ? 0xFF : 0;
        for (int x = 0; x < width; ++x)
            to[x] = ((from[x / 8] ^ flip) & 0x80 >> x % 8) != 0 ? 255 : 0;
        return true;
    }
    const auto colours =
        profile_ ? profiled(from, plane_pitch, width) : std::vector<std::uint16_t>();
    for (std::size_t x = 0; x < static_cast<std::size_t>(width); ++x) {
        Pixel pixel = stored_pixel(from, plane_pitch, x);
        if (!gives_codes_)
            pixel = interpreted(pixel);
        for (int c = 0; profile_ && c < format_.colours(); ++c)
            pixel[c] = (std::uint32_t{colours[4 * x + c]} * format_.maximum() + 32767) / 65535;
        for (int c = 0; c < format_.channels; ++c, to += format_.sample_bytes()) {
            const auto value = static_cast<std::uint16_t>(pixel[c]);
            if (format_.sample == Sample::u8)
                *to = static_cast<std::uint8_t>(value);
            else
                std::memcpy(to, &value, sizeof value);
        }
    }
    return true;
}

} // namespace clfilter
