#pragma once

#include "image/image.hpp"
#include "image/missing.hpp"

#include <cmath>
#include <optional>

namespace clfilter {

/// The range, mean and deviation of the finite ones among some values. Without any, each is NaN.
class Moments {
public:
    /// Takes `count` values, each `step` after the last. A call takes at most a row.
    void add(const double* values, std::size_t count, std::size_t step);
    /// One of the NaNs that it takes stands for a missing sample.
    void count_missing() { ++missing_; }

    [[nodiscard]] double minimum() const { return count_ > 0 ? minimum_ : NAN; }
    [[nodiscard]] double maximum() const { return count_ > 0 ? maximum_ : NAN; }
    [[nodiscard]] double mean() const;
    /// Of the values themselves, not an estimate for a population.
    [[nodiscard]] double variance() const;
    [[nodiscard]] std::size_t not_finite() const { return not_finite_ - missing_; }
    [[nodiscard]] std::size_t missing() const { return missing_; }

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
    /// The variance of the 4-neighbour Laplacian of the grey image, under a mirrored border: what
    /// OpenCV gives for `Laplacian(gray, CV_64F).var()`.
    double sharpness = 0;
};

/// Reads all of `source`, and holds only a few rows.
Statistics measure(RowSource& source, const Extent& extent,
                   const std::optional<Missing>& missing = {});
/// Those rows: one as it is stored, one of doubles, and four of grey.
inline std::size_t measuring_bytes(const Extent& extent) {
    return extent.row_bytes() +
           sizeof(double) * (extent.row_samples() + std::size_t{4} * extent.width);
}

} // namespace clfilter
