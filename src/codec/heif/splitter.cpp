#include "codec/heif/splitter.hpp"

#include "codec/heif/ycbcr.hpp"

namespace clfilter::heif {
namespace {

/// For a value that is not negative.
std::uint16_t nearest_sample(float value) {
    return static_cast<std::uint16_t>(value + 0.5F); // NOLINT(bugprone-incorrect-roundings)
}

/// To double samples linearly and then average pairs blurs them by 1/8, 3/4, 1/8. This solves that
/// tridiagonal system for `count` runs of `length` values, each of which follows the last.
void undo_blur(float* values, std::size_t count, std::size_t length) {
    std::vector<float> ratios(count);
    for (std::size_t i = 0; i < count; ++i) {
        const float middle = 6.0F + (i == 0 ? 1.0F : 0.0F) + (i + 1 == count ? 1.0F : 0.0F);
        ratios[i] = 1 / (middle - (i == 0 ? 0 : ratios[i - 1]));
        for (std::size_t at = i * length; at < (i + 1) * length; ++at)
            values[at] = (8 * values[at] - (i == 0 ? 0 : values[at - length])) * ratios[i];
    }
    for (std::size_t i = count - 1; i-- > 0;)
        for (std::size_t at = i * length; at < (i + 1) * length; ++at)
            values[at] -= ratios[i] * values[at + length];
}

} // namespace

Splitter::Splitter(PixelFormat format, const Sampling& sampling, const Codes& codes)
    : format_(format), weights_(sampling.is_grey ? std::nullopt : luma_weights(codes)),
      colours_(sampling) {
    if (format.has_alpha())
        alpha_.emplace(Sampling{sampling.width, sampling.height, sampling.bits, true});
    for (std::vector<float>& plane : chroma_)
        plane.resize(weights_ ? sampling.samples_of(1) : 0);
}

void Splitter::write(ConstRows rows) {
    with_integer_type(format_.sample, [&]<typename T>(T) {
        for (int y = 0; y < rows.count; ++y, ++y_)
            split(reinterpret_cast<const T*>(rows[y].data()));
    });
}

template <typename T>
void Splitter::split(const T* pixels) {
    const Sampling& sampling = colours_.sampling();
    const int width = sampling.width;
    const int step = format_.channels;
    const auto scale = static_cast<float>(((1 << sampling.bits) - 1) / format_.white());
    const auto copy = [&](int channel, std::uint16_t* to) {
        for (int x = 0; x < width; ++x)
            to[x] = nearest_sample(scale * pixels[x * step + channel]);
    };
    if (alpha_)
        copy(step - 1, alpha_->row(0, y_));
    if (!weights_) {
        for (int plane = 0; plane < sampling.planes(); ++plane)
            copy((plane + 1) % sampling.planes(), colours_.row(plane, y_));
        return;
    }
    const auto red = static_cast<float>((*weights_)[0]);
    const auto blue = static_cast<float>((*weights_)[1]);
    std::uint16_t* lumas = colours_.row(0, y_);
    const std::size_t start =
        static_cast<std::size_t>(y_ >> sampling.shift_y) * sampling.width_of(1);
    // The last sample along an odd side has only one pixel.
    const float share = sampling.shift_y > 0 && (y_ | 1) < sampling.height ? 0.25F : 0.5F;
    for (int x = 0; x < width; ++x) {
        const T* pixel = pixels + x * step;
        const float r = scale * pixel[0];
        const float b = scale * pixel[2];
        const float luma = red * r + (1 - red - blue) * scale * pixel[1] + blue * b;
        const float weight = sampling.shift_x > 0 && (x | 1) < width ? share / 2 : share;
        lumas[x] = nearest_sample(luma);
        chroma_[0][start + (x >> sampling.shift_x)] += weight * (b - luma) / (1 - blue);
        chroma_[1][start + (x >> sampling.shift_x)] += weight * (r - luma) / (1 - red);
    }
}

const Planes& Splitter::colours(bool interpolated) {
    const Sampling& sampling = colours_.sampling();
    const std::size_t width = sampling.width_of(1);
    const auto neutral = static_cast<float>(1 << (sampling.bits - 1));
    for (int plane = 1; weights_ && plane < 3; ++plane) {
        std::vector<float> chroma = std::move(chroma_.at(plane - 1));
        for (std::size_t at = 0; interpolated && sampling.shift_x > 0 && at < chroma.size();
             at += width)
            undo_blur(&chroma[at], width, 1);
        if (interpolated && sampling.shift_y > 0)
            undo_blur(chroma.data(), sampling.height_of(1), width);
        std::ranges::transform(chroma, colours_.row(plane, 0), [&](float value) {
            return nearest_sample(std::clamp(neutral + value, 0.0F, 2 * neutral - 1));
        });
    }
    return colours_;
}

} // namespace clfilter::heif
