#pragma once

#include "image/image.hpp"
#include "image/missing.hpp"

#include <array>
#include <climits>
#include <cmath>
#include <optional>

namespace clfilter {

/// The range, mean and deviation of the finite ones among some values. Without any, each is NaN.
class Moments {
public:
    /// The sums of some integers.
    struct Integers {
        std::int64_t count = 0;
        int first = 0;
        int lowest = INT_MAX;
        int highest = INT_MIN;
        std::int64_t sum = 0;
        std::int64_t squares = 0;
    };

    /// Takes `count` values, each `step` after the last. A call takes at most a row.
    void add(const double* values, std::size_t count, std::size_t step);
    void add(const Integers& more);
    void add(const Moments& more);
    /// One of the NaNs that it takes stands for a missing sample.
    void count_missing() { ++missing_; }

    [[nodiscard]] double minimum() const { return count_ > 0 ? minimum_ : NAN; }
    [[nodiscard]] double maximum() const { return count_ > 0 ? maximum_ : NAN; }
    [[nodiscard]] double mean() const;
    /// Of the values themselves, not an estimate for a population.
    [[nodiscard]] double variance() const;
    [[nodiscard]] std::size_t not_finite() const { return not_finite_ - missing_; }
    [[nodiscard]] std::size_t missing() const { return missing_; }
    [[nodiscard]] std::size_t count() const { return static_cast<std::size_t>(count_); }

    static auto fields(auto& self) {
        auto& [minimum, maximum, not_finite, missing, origin, count, sum, squares] = self;
        return std::tie(minimum, maximum, not_finite, missing, origin, count, sum, squares);
    }

private:
    double minimum_ = HUGE_VAL;
    double maximum_ = -HUGE_VAL;
    std::size_t not_finite_ = 0;
    std::size_t missing_ = 0;
    /// The sums are about the first value, so that a large offset cannot drown the variance.
    double origin_ = 0;
    long double count_ = 0;
    long double sum_ = 0;
    long double squares_ = 0;
};

/// In stored values.
struct Statistics {
    std::vector<Moments> channels;
    /// Of the 4-neighbour Laplacian of the grey image, under a mirrored border. Its variance is the
    /// sharpness: what OpenCV gives for `Laplacian(gray, CV_64F).var()`.
    Moments laplacian;
};

/// Measures the rows of a picture, and holds only a few.
class Meter : public RowSink {
public:
    struct Pixel {
        int samples = 1;
        Sample sample = Sample::u8;
        int colours = 1;          ///< They come first.
        std::optional<int> alpha; ///< Its place.
    };

    Meter(int width, int height, const Pixel& pixel, const std::optional<Missing>& missing);

    void write(ConstRows rows) override;
    [[nodiscard]] const Statistics& statistics() const { return found_; }

private:
    using Line = std::vector<double>;

    /// The same numbers many times faster, for 8 bits with none missing.
    void take_bytes(std::span<const std::uint8_t> row);
    void take_numbers(ConstRows row);
    void make_grey(Line& grey) const;
    void add_laplacian(int y);

    int height_;
    Pixel pixel_;
    std::optional<Missing> missing_;
    Statistics found_;
    int y_ = 0;
    Image row_; ///< With all samples as one channel.
    Line samples_;
    std::array<Line, 3> grey_; ///< Row y lies in place y % 3.
    Line responses_;
    bool has_bytes_;
    std::array<std::vector<std::int16_t>, 3> byte_grey_; ///< In place of `grey_`.
    std::vector<std::int16_t> byte_line_;
};

} // namespace clfilter
