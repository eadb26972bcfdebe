#include "image/measure/statistics.hpp"

#include "image/convert.hpp"

#include <algorithm>
#include <array>

namespace clfilter {
namespace {

using Line = std::vector<double>;

/// BT.601 in the 15-bit weights of OpenCV's cvtColor, whose rounding the sharpness inherits. The
/// line gets a mirrored pixel at each end.
void make_grey(const Line& samples, PixelFormat format, Line& grey) {
    const std::size_t width = samples.size() / format.channels;
    grey.resize(width + 2);
    for (std::size_t x = 0; x < width; ++x) {
        const double* pixel = &samples[x * format.channels];
        if (format.colours() == 1)
            grey[x + 1] = pixel[0];
        else if (format.is_float())
            grey[x + 1] = 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
        else
            grey[x + 1] =
                std::floor((9798 * pixel[0] + 19235 * pixel[1] + 3735 * pixel[2] + 16384) / 32768);
    }
    grey.front() = grey[std::min<std::size_t>(2, width)];
    grey.back() = grey[std::max<std::size_t>(width - 1, 1)];
}

} // namespace

void Moments::add(const double* values, std::size_t count, std::size_t step) {
    for (std::size_t i = count; count_ == 0 && i-- > 0;)
        origin_ = std::isfinite(values[i * step]) ? values[i * step] : origin_;
    double sum = 0;
    double squares = 0;
    double lowest = minimum_;
    double highest = maximum_;
    std::size_t finite = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const double value = values[i * step];
        if (!std::isfinite(value))
            continue;
        ++finite;
        sum += value - origin_;
        squares += (value - origin_) * (value - origin_);
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
    }
    minimum_ = lowest;
    maximum_ = highest;
    not_finite_ += count - finite;
    count_ += finite;
    sum_ += sum;
    squares_ += squares;
}

double Moments::mean() const {
    return count_ > 0 ? static_cast<double>((origin_ * count_ + sum_) / count_) : NAN;
}

double Moments::variance() const {
    if (count_ == 0)
        return NAN;
    const long double mean = sum_ / count_;
    return std::max(static_cast<double>(squares_ / count_ - mean * mean), 0.0);
}

Statistics measure(RowSource& source, const Extent& extent, const std::optional<Missing>& missing) {
    const auto [width, height, format] = extent;
    Statistics result{std::vector<Moments>(format.channels)};
    Image row({width, 1, format});
    Line samples;
    std::array<Line, 3> grey; // Row y lies in place y % 3.
    Line responses(width);
    Moments laplacian;
    const auto add_laplacian = [&](int y) {
        const Line& here = grey[y % 3];
        const Line& above = grey[(y > 0 ? y - 1 : std::min(1, extent.height - 1)) % 3];
        const Line& below = y + 1 < extent.height ? grey[(y + 1) % 3] : above;
        for (std::size_t x = 1; x <= responses.size(); ++x)
            responses[x - 1] = above[x] + below[x] + here[x - 1] + here[x + 1] - 4 * here[x];
        laplacian.add(responses.data(), responses.size(), 1);
    };
    for (int y = 0; y < height; ++y) {
        source.read(row.rows());
        widen_samples(row, samples);
        for (std::size_t i = 0; missing && i < samples.size(); ++i) {
            const auto c = static_cast<int>(i % format.channels);
            if (c < format.colours() && missing->marks(samples[i])) {
                samples[i] = NAN;
                result.channels[c].count_missing();
            }
        }
        for (int c = 0; c < format.channels; ++c)
            result.channels[c].add(&samples[c], width, format.channels);
        make_grey(samples, format, grey[y % 3]);
        if (y > 0)
            add_laplacian(y - 1);
    }
    add_laplacian(height - 1);
    result.sharpness = laplacian.variance();
    return result;
}

} // namespace clfilter
