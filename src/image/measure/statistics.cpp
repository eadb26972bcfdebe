#include "image/measure/statistics.hpp"

#include "image/convert.hpp"

#include <algorithm>

namespace clfilter {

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

void Moments::add(const Moments& more) {
    if (count_ == 0)
        origin_ = more.origin_;
    const long double shift = static_cast<long double>(more.origin_) - origin_;
    squares_ += more.squares_ + shift * (2 * more.sum_ + shift * more.count_);
    sum_ += more.sum_ + shift * more.count_;
    count_ += more.count_;
    minimum_ = std::min(minimum_, more.minimum_);
    maximum_ = std::max(maximum_, more.maximum_);
    not_finite_ += more.not_finite_;
    missing_ += more.missing_;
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

Meter::Meter(int width, int height, const Pixel& pixel, const std::optional<Missing>& missing)
    : height_(height), pixel_(pixel),
      missing_(missing), found_{std::vector<Moments>(pixel.samples)},
      row_({width * pixel.samples, 1, {1, pixel.sample}}), responses_(width) {}

void Meter::write(ConstRows rows) {
    for (int y = 0; y < rows.count; ++y, ++y_) {
        copy_rows(rows.slice(y, 1), row_.rows());
        widen_samples(row_, samples_);
        for (std::size_t i = 0; missing_ && i < samples_.size(); ++i) {
            const auto c = static_cast<int>(i % pixel_.samples);
            if (c != pixel_.alpha && missing_->marks(samples_[i])) {
                samples_[i] = NAN;
                found_.channels[c].count_missing();
            }
        }
        for (int c = 0; c < pixel_.samples; ++c)
            found_.channels[c].add(&samples_[c], responses_.size(), pixel_.samples);
        make_grey(grey_[y_ % 3]);
        if (y_ > 0)
            add_laplacian(y_ - 1);
        if (y_ + 1 == height_)
            add_laplacian(y_);
    }
}

/// BT.601 in the 15-bit weights of OpenCV's cvtColor, whose rounding the sharpness inherits. The
/// line gets a mirrored pixel at each end.
void Meter::make_grey(Line& grey) const {
    const std::size_t width = responses_.size();
    grey.resize(width + 2);
    for (std::size_t x = 0; x < width; ++x) {
        const double* pixel = &samples_[x * pixel_.samples];
        if (pixel_.colours == 1)
            grey[x + 1] = pixel[0];
        else if (pixel_.sample == Sample::f32)
            grey[x + 1] = 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
        else
            grey[x + 1] =
                std::floor((9798 * pixel[0] + 19235 * pixel[1] + 3735 * pixel[2] + 16384) / 32768);
    }
    grey.front() = grey[std::min<std::size_t>(2, width)];
    grey.back() = grey[std::max<std::size_t>(width - 1, 1)];
}

void Meter::add_laplacian(int y) {
    const Line& here = grey_[y % 3];
    const Line& above = grey_[(y > 0 ? y - 1 : std::min(1, height_ - 1)) % 3];
    const Line& below = y + 1 < height_ ? grey_[(y + 1) % 3] : above;
    for (std::size_t x = 1; x <= responses_.size(); ++x)
        responses_[x - 1] = above[x] + below[x] + here[x - 1] + here[x + 1] - 4 * here[x];
    found_.laplacian.add(responses_.data(), responses_.size(), 1);
}

} // namespace clfilter
