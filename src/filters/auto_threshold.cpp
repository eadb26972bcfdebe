#include "filters/auto_threshold.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

/// The lowest value that maximizes the variance between the values up to it and those above.
int otsu_value(const Histogram& histogram) {
    long double count = 0;
    long double sum = 0;
    for (int value = 0; value < std::ssize(histogram); ++value) {
        count += histogram[value];
        sum += histogram[value] * value;
    }
    int best = 0;
    long double best_variance = 0;
    long double count_below = 0;
    long double sum_below = 0;
    for (int value = 0; (count_below += histogram[value]) < count; ++value) {
        sum_below += histogram[value] * value;
        const long double gap = sum * count_below - sum_below * count;
        const long double variance =
            count_below > 0 ? gap * gap / (count_below * (count - count_below)) : 0;
        if (variance > best_variance) {
            best = value;
            best_variance = variance;
        }
    }
    return best;
}

/// Li and Tam's iteration toward the least cross entropy. The first and the last bin are filled.
int li_value(std::span<const std::int64_t> bins) {
    const auto mean = [&](std::size_t begin, std::size_t end) {
        std::int64_t count = 0;
        std::int64_t sum = 0;
        for (std::size_t value = begin; value < end; ++value) {
            count += bins[value];
            sum += bins[value] * static_cast<std::int64_t>(value);
        }
        return static_cast<double>(sum) / static_cast<double>(count);
    };
    double level = mean(0, bins.size());
    for (double before = -1; std::abs(level - before) > 0.5;) {
        before = level;
        const std::size_t first_light =
            std::min(static_cast<std::size_t>(level) + 1, bins.size() - 1);
        const double dark = mean(0, first_light);
        const double light = mean(first_light, bins.size());
        if (dark > 0)
            level = (light - dark) / std::log(light / dark);
    }
    return static_cast<int>(level);
}

/// Zack's: the bin that lies farthest below the line from the peak to the end of the longer side.
int triangle_value(std::span<const std::int64_t> bins) {
    const std::int64_t last = std::ssize(bins) - 1;
    const std::int64_t peak = std::ranges::max_element(bins) - bins.begin();
    const bool is_upward = peak < last - peak;
    const std::int64_t width = is_upward ? last - peak : peak;
    const auto bin = [&](std::int64_t step) { return is_upward ? last - step : step; };
    const auto depth = [&](std::int64_t step) {
        return bins[peak] * step - width * bins[bin(step)];
    };
    std::int64_t best = 0;
    for (std::int64_t step = 1; step < width; ++step)
        best = depth(step) > depth(best) ? step : best;
    return static_cast<int>(bin(best));
}

} // namespace

int last_dark_bin(const Histogram& histogram, ThresholdMethod method) {
    const auto is_filled = [](std::int64_t count) { return count > 0; };
    const auto begin = std::ranges::find_if(histogram, is_filled);
    if (method == ThresholdMethod::otsu || begin == histogram.end())
        return otsu_value(histogram);
    const std::span bins(begin,
                         std::find_if(histogram.rbegin(), histogram.rend(), is_filled).base());
    const int above_first = bins.size() == 1                ? 0
                            : method == ThresholdMethod::li ? li_value(bins)
                                                            : triangle_value(bins);
    return static_cast<int>(begin - histogram.begin()) + above_first;
}

} // namespace clfilter
