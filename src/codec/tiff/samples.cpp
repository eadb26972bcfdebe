#include "codec/tiff/samples.hpp"

#include "codec/foreign.hpp"

#include <algorithm>

namespace clfilter {

TiffSamples::TiffSamples(TiffHandle& tiff, const InputFile& file)
    : bits_(tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE)),
      stored_(tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
      planar_(stored_ > 1 &&
              tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {
    const int kind = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    int photometric = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    if (kind == SAMPLEFORMAT_IEEEFP || kind == SAMPLEFORMAT_COMPLEXIEEEFP ||
        photometric == PHOTOMETRIC_LOGL || photometric == PHOTOMETRIC_LOGLUV)
        refuse_format(file, "floating-point TIFF");
    if ((kind != SAMPLEFORMAT_UINT && kind != SAMPLEFORMAT_VOID) || bits_ < 1 || bits_ > 16)
        refuse_format(file, fmt::format("{} {}-bit TIFF",
                                        kind == SAMPLEFORMAT_UINT ? "unsigned" : "signed", bits_));

    const int compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !planar_) {
        tiff.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        photometric = PHOTOMETRIC_RGB;
    }
    used_ = 1;
    if (photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_MINISWHITE) {
        model_ = photometric == PHOTOMETRIC_MINISBLACK ? Model::grey : Model::inverted_grey;
    } else if (photometric == PHOTOMETRIC_PALETTE) {
        model_ = Model::palette;
    } else if (photometric == PHOTOMETRIC_RGB && stored_ >= 3) {
        model_ = Model::rgb;
        used_ = 3;
    } else if (photometric == PHOTOMETRIC_SEPARATED && stored_ >= 4) {
        model_ = Model::cmyk;
        used_ = 4;
    } else {
        format_ = {3, 8};
        return;
    }
    format_ = {used_ > 1 || model_ == Model::palette ? 3 : 1, bits_ > 8 ? 16 : 8};
    if (model_ == Model::palette)
        take_palette(tiff);

    std::uint16_t extras = 0;
    const std::uint16_t* meanings = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extras, &meanings);
    const int meaning = extras > 0 ? meanings[0] : EXTRASAMPLE_UNSPECIFIED;
    if (stored_ > used_ + 1 && meaning == EXTRASAMPLE_UNSPECIFIED)
        refuse_format(file, fmt::format("{}-band TIFF", stored_));
    // Some programs, OpenCV among them, do not say that their one extra sample is alpha.
    if (stored_ > used_) {
        ++used_;
        ++format_.channels;
        premultiplied_ = meaning == EXTRASAMPLE_ASSOCALPHA;
    }
}

void TiffSamples::take_palette(TiffHandle& tiff) {
    std::array<const std::uint16_t*, 3> map{};
    tiff.check(TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]) != 0);
    std::uint32_t largest = 0;
    for (int i = 0; i < 1 << bits_; ++i) {
        palette_.push_back({map[0][i], map[1][i], map[2][i]});
        largest = std::max({largest, palette_[i][0], palette_[i][1], palette_[i][2]});
    }
    // Programs widen 8-bit colours by 257, by 256 or, against the standard, not at all.
    if (format_.depth == 8 && largest > 255)
        for (auto& colour : palette_)
            for (std::uint32_t& value : colour)
                value >>= 8;
}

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

TiffSamples::Pixel TiffSamples::interpreted(Pixel stored) const {
    const std::uint32_t white = format_.maximum();
    const std::uint32_t stored_white = (1U << bits_) - 1;
    Pixel pixel{};
    for (int i = 0; i < used_; ++i)
        pixel[i] = (stored[i] * white + stored_white / 2) / stored_white;
    const std::uint32_t alpha = pixel[used_ - 1];
    if (premultiplied_ && alpha > 0)
        for (int i = 0; i < used_ - 1; ++i)
            pixel[i] = std::min((pixel[i] * white + alpha / 2) / alpha, white);
    if (model_ == Model::inverted_grey)
        pixel[0] = white - pixel[0];
    if (model_ == Model::palette)
        std::copy_n(palette_[stored[0]].begin(), 3, pixel.begin());
    if (model_ == Model::cmyk)
        for (int i = 0; i < 3; ++i)
            pixel[i] = ((white - pixel[i]) * (white - pixel[3]) + white / 2) / white;
    if (format_.has_alpha())
        pixel[format_.colours()] = alpha;
    return pixel;
}

void TiffSamples::convert(const std::uint8_t* from, std::size_t plane_pitch, int width,
                          std::uint8_t* to) const {
    if ((model_ == Model::grey || model_ == Model::rgb) && bits_ == format_.depth &&
        stored_ == format_.channels && !planar_ && !premultiplied_) {
        std::memcpy(to, from, static_cast<std::size_t>(width) * format_.pixel_bytes());
        return;
    }
    if (bits_ == 1 && format_.channels == 1) { // Scans, which come by the thousand.
        const int flip = model_ == Model::inverted_grey ? 0xFF : 0;
        for (int x = 0; x < width; ++x)
            to[x] = ((from[x / 8] ^ flip) & 0x80 >> x % 8) != 0 ? 255 : 0;
        return;
    }
    for (std::size_t x = 0; x < static_cast<std::size_t>(width); ++x) {
        Pixel stored{};
        for (int i = 0; i < used_; ++i)
            stored[i] = planar_ ? sample(from + i * plane_pitch, x) : sample(from, x * stored_ + i);
        const Pixel pixel = interpreted(stored);
        for (int c = 0; c < format_.channels; ++c, to += format_.sample_bytes()) {
            const auto value = static_cast<std::uint16_t>(pixel[c]);
            if (format_.depth == 8)
                *to = static_cast<std::uint8_t>(value);
            else
                std::memcpy(to, &value, sizeof value);
        }
    }
}

} // namespace clfilter
