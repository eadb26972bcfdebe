#include "filters/auto_threshold.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clfilter::reference {
namespace {

double otsu_of_sorted(const std::vector<double>& samples) {
    double above = std::reduce(samples.begin(), samples.end());
    double level = 0;
    double best = 0;
    double below = 0;
    for (std::size_t split = 1; split < samples.size(); ++split) {
        below += samples[split - 1];
        above -= samples[split - 1];
        const auto dark = static_cast<double>(split);
        const auto light = static_cast<double>(samples.size() - split);
        const double variance =
            dark * light * (above / light - below / dark) * (above / light - below / dark);
        // The margin keeps rounding from deciding between two splits that are equally good.
        if (samples[split] > samples[split - 1] && variance > best * (1 + 1e-13)) {
            best = variance;
            level = samples[split - 1];
        }
    }
    return level;
}

double li_of_sorted(const std::vector<double>& samples) {
    const double least = samples.front();
    const auto mean_above_least = [&](auto begin, auto end) {
        const auto count = static_cast<double>(end - begin);
        return (std::reduce(begin, end) - least * count) / count;
    };
    for (double level = mean_above_least(samples.begin(), samples.end());;) {
        const auto split = std::ranges::upper_bound(samples, least + level);
        const double back = mean_above_least(samples.begin(), split);
        const double fore = mean_above_least(split, samples.end());
        const double next = back == 0 ? level : (back - fore) / (std::log(back) - std::log(fore));
        if (std::abs(next - level) <= 0.5)
            return least + std::floor(next);
        level = next;
    }
}

double triangle_of_sorted(const std::vector<double>& samples) {
    const auto height = [&](double value) {
        return static_cast<double>(std::upper_bound(samples.begin(), samples.end(), value) -
                                   std::lower_bound(samples.begin(), samples.end(), value));
    };
    const double peak = std::ranges::max(samples, {}, height);
    const double foot =
        peak - samples.front() < samples.back() - peak ? samples.back() : samples.front();
    const auto width = static_cast<int>(std::abs(peak - foot));
    double level = foot;
    double farthest = -HUGE_VAL;
    for (int step = 0; step < width; ++step) {
        const double value = foot + std::copysign(step, peak - foot);
        if (const double distance = height(peak) * step - height(value) * width;
            distance > farthest) {
            farthest = distance;
            level = value;
        }
    }
    return level;
}

} // namespace

double last_dark(const std::vector<double>& samples, ThresholdMethod method) {
    if (method == ThresholdMethod::otsu || samples.empty())
        return otsu_of_sorted(samples);
    if (samples.front() == samples.back())
        return samples.front();
    return method == ThresholdMethod::li ? li_of_sorted(samples) : triangle_of_sorted(samples);
}

} // namespace clfilter::reference
