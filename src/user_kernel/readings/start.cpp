#include "user_kernel/readings/readings.hpp"

#include <algorithm>

namespace clfilter {
namespace {

bool writes_all(PixelTrial trial) {
    const int output = trial.kernel().output.value();
    return std::ranges::all_of(std::array{Pattern::noise, Pattern::patches}, [&](Pattern pattern) {
        const Image input = trial.pattern(pattern);
        return trial.run(trial.launch_on(input, trial.pattern(Pattern::noise, 2))).memory[output] ==
               trial.run(trial.launch_on(input, trial.pattern(Pattern::noise, 3))).memory[output];
    });
}

bool has_open_start(const Reading& reading) {
    return reading.is_open("@start") && !reading.binding().options.resizes() &&
           !reading.kernel().in_place();
}

} // namespace

void choose_start(Reading& reading) {
    if (!has_open_start(reading))
        return;
    const UserKernel& kernel = reading.kernel();
    const Coverage cover = reading.trial().coverage();
    // A copy of the input would be the only conversion between it and the kernel before it.
    const bool saves_a_copy = reading.built().context.follows_kernel && kernel.in != kernel.out &&
                              writes_all(reading.trial(TrialSize::medium));
    // The input has no place beside pixels that have moved.
    if (saves_a_copy || (cover.reads_start && kernel.repeat == 1) ||
        (!cover.is_full() && reading.dependence().moves))
        reading.note("@start=zeros");
    else if (!cover.rectangular || !cover.reaches_blue)
        reading.note("@start=input");
}

void doubt_start(Reading& reading, const Coverage& cover) {
    const UserKernel& kernel = reading.kernel();
    if (!has_open_start(reading) || kernel.repeat > 1 || !reading.built().usage.counted.empty())
        return;
    if (cover.reads_start)
        reading.doubt({"it reads its output, which starts as zeros",
                       "add :@start=input if its host puts the picture there, or :@start=zeros"});
    else if (kernel.starts_as_input && cover.count > 0 &&
             (!cover.rectangular || !cover.reaches_blue))
        reading.doubt({"it leaves some samples unwritten, which keep the input's values",
                       "add :@start=zeros if its host clears the output, or :@start=input"});
}

} // namespace clfilter
