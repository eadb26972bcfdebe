#pragma once

#include "engine/executor.hpp"

namespace clfilter {

constexpr double usual_bench_ms = 1500;

/// The launches of one kernel, or the copies, of one pass.
struct PassTime {
    TimedCommand command; ///< Its time and its bytes are those of all the launches.
    int launches = 0;
    double spread = 0;
};

/// Medians, in milliseconds on the device's clock. A spread is half the distance between the
/// quartiles, as a share of the median.
struct BenchResult {
    double kernel_ms = 0; ///< From the first launch to the last completion.
    double spread = 0;
    double copy_ms = 0; ///< The faster of the driver's buffer copy and a copying kernel.
    int runs = 0;
    double user_kernel_ms = 0; ///< The part of `kernel_ms` that users' own launches take.
    std::vector<PassTime> passes;
};

/// The time of one launch, from `time`, which runs each of `count` in turn for about
/// `time_allowed_ms`.
std::vector<BenchResult> bench_launches(std::size_t count,
                                        const std::function<TimedCommand(std::size_t)>& time,
                                        double time_allowed_ms);

/// Noise, which is the same each time.
Image bench_noise(const Extent& extent, bool translucent);

struct BenchSubject {
    Plan plan;
    NamedImages files; ///< By their paths.
};

/// Times each of `subjects` over an image that is already in device memory. They take turns, after
/// a warm-up, for about `time_allowed_ms`. Their doubts go to the call's reporter.
std::vector<BenchResult> bench_plans(Engine& engine, const Call& call,
                                     const std::vector<BenchSubject>& subjects, const Image& image,
                                     const RunOptions& options,
                                     double time_allowed_ms = usual_bench_ms);

} // namespace clfilter
