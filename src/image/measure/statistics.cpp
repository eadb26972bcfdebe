#include "image/measure/statistics.hpp"

#include "image/convert.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Of values from -1020 to 1020, in loops that a compiler turns into vectors.
Moments::Integers sums_of(const std::int16_t* values, std::size_t count) {
    constexpr std::size_t most_at_once = 2048; // Their squares fit 31 bits.
    Moments::Integers total{static_cast<std::int64_t>(count), values[0]};
    for (std::size_t start = 0; start < count; start += most_at_once) {
        std::int16_t lowest = INT16_MAX;
        std::int16_t highest = INT16_MIN;
        int sum = 0;
        int squares = 0;
        for (const std::int16_t value :
             std::span(values + start, std::min(most_at_once, count - start))) {
            lowest = std::min(lowest, value);
            highest = std::max(highest, value);
            sum += value;
            squares += value * value;
        }
        total.lowest = std::min<int>(total.lowest, lowest);
        total.highest = std::max<int>(total.highest, highest);
        total.sum += sum;
        total.squares += squares;
    }
    return total;
}

/// Gives `line`, which has a place at each end, its mirrored pixels there.
template <typename T>
void mirror_ends(std::vector<T>& line) {
    const std::size_t width = line.size() - 2;
    line.front() = line[std::min<std::size_t>(2, width)];
    line.back() = line[std::max<std::size_t>(width - 1, 1)];
}

template <typename T>
void make_responses(const std::array<std::vector<T>, 3>& grey, int y, int height,
                    T* __restrict out) {
    const T* here = grey[y % 3].data();
    const T* above = grey[(y > 0 ? y - 1 : std::min(1, height - 1)) % 3].data();
    const T* below = y + 1 < height ? grey[(y + 1) % 3].data() : above;
    const std::size_t width = grey[y % 3].size() - 2;
    for (std::size_t x = 1; x <= width; ++x)
        out[x - 1] = static_cast<T>(above[x] + below[x] + here[x - 1] + here[x + 1] - 4 * here[x]);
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

void Moments::add(const Integers& more) {
    if (count_ == 0)
        origin_ = more.first;
    const long double origin = origin_;
    squares_ += more.squares - origin * (2.0L * more.sum - origin * more.count);
    sum_ += more.sum - origin * more.count;
    count_ += more.count;
    minimum_ = std::min<double>(minimum_, more.lowest);
    maximum_ = std::max<double>(maximum_, more.highest);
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
      row_({width * pixel.samples, 1, {1, pixel.sample}}), responses_(width),
      has_bytes_(pixel.sample == Sample::u8 && !missing) {}

void Meter::write(ConstRows rows) {
    for (int y = 0; y < rows.count; ++y, ++y_) {
        if (has_bytes_)
            take_bytes(rows[y]);
        else
            take_numbers(rows.slice(y, 1));
        if (y_ > 0)
            add_laplacian(y_ - 1);
        if (y_ + 1 == height_)
            add_laplacian(y_);
    }
}

void Meter::take_bytes(std::span<const std::uint8_t> row) {
    const std::size_t width = responses_.size();
    const std::size_t samples = pixel_.samples;
    byte_line_.resize(samples * width);
    for (std::size_t c = 0; c < samples; ++c) {
        std::int16_t* __restrict plane = &byte_line_[c * width];
        for (std::size_t x = 0; x < width; ++x)
            plane[x] = row[x * samples + c];
        found_.channels[c].add(sums_of(plane, width));
    }
    std::vector<std::int16_t>& line = byte_grey_[y_ % 3];
    line.resize(width + 2);
    std::int16_t* __restrict grey = &line[1];
    const std::int16_t* planes = byte_line_.data();
    if (pixel_.colours == 1)
        std::copy_n(planes, width, grey);
    else
        for (std::size_t x = 0; x < width; ++x)
            grey[x] = static_cast<std::int16_t>((9798 * planes[x] + 19235 * planes[width + x] +
                                                 3735 * planes[2 * width + x] + 16384) >>
                                                15);
    mirror_ends(line);
}

void Meter::take_numbers(ConstRows row) {
    copy_rows(row, row_.rows());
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
}

/// BT.601 in the 15-bit weights of OpenCV's cvtColor, whose rounding the sharpness inherits.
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
    mirror_ends(grey);
}

void Meter::add_laplacian(int y) {
    if (has_bytes_) {
        make_responses(byte_grey_, y, height_, byte_line_.data());
        found_.laplacian.add(sums_of(byte_line_.data(), responses_.size()));
    } else {
        make_responses(grey_, y, height_, responses_.data());
        found_.laplacian.add(responses_.data(), responses_.size(), 1);
    }
}

} // namespace clfilter
