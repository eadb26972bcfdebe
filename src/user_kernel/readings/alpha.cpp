#include "image/convert.hpp"
#include "user_kernel/readings/readings.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

/// As a key does: the colours stay, and alpha is the result.
bool makes_only_alpha(PixelTrial trial) {
    const Image noise = trial.pattern(Pattern::noise);
    const Image of_noise = trial.picture(noise);
    if (differ(of_noise, converted(noise, of_noise.format())))
        return false;
    bool hides = false;
    bool shows = false;
    for (const Image& result : {of_noise, trial.picture(Pattern::patches)}) {
        for (int y = 0; y < result.height(); ++y) {
            for (int x = 0; x < result.width(); ++x) {
                const bool is_inside =
                    std::min({x, y, result.width() - 1 - x, result.height() - 1 - y}) > 8;
                hides |= result.at(x, y, 3) < 254;
                shows |= result.at(x, y, 3) > 0 && is_inside;
            }
        }
    }
    return hides && shows;
}

/// Whether an even alpha comes through it as it was.
bool filters_alpha(PixelTrial& trial) {
    constexpr int alpha = 100;
    Image input({trial.size().width, trial.size().height, {4, Sample::u8}});
    for (std::size_t at = 0; at < input.bytes().size(); ++at)
        input.bytes()[at] = at % 4 == 3 ? alpha : 2 * alpha;
    const Image result = trial.picture(input);
    return std::abs(result.at(result.width() / 2, result.height() / 2, 3) - alpha) <= 2;
}

} // namespace

void choose_alpha(Reading& reading) {
    const UserKernel& kernel = reading.kernel();
    if (!reading.is_open("@alpha") || !kernel.input || kernel.in.channels() != 4 ||
        kernel.out.channels() != 4)
        return;
    const Dependence& dependence = reading.dependence();
    PixelTrial trial = reading.trial();
    if ((reading.binding().options.resizes() ||
         (dependence.moves && !dependence.mixes_channels())) &&
        filters_alpha(trial))
        reading.note("@alpha=filtered");
    else if (keeps_colours(trial, Pattern::noise) && keeps_colours(trial, Pattern::patches) &&
             (makes_only_alpha(trial) || makes_only_alpha(reading.trial(TrialSize::large))))
        reading.note("@alpha=kernel");
}

// Alpha that merely goes along with the colours does not depend on them, or equals one of them, or
// is clear only where they are black.
void doubt_alpha(Reading& reading) {
    const auto& effect = reading.dependence().effect;
    if (reading.kernel().alpha != AlphaSource::input || !reading.is_open("@alpha") ||
        reading.built().context.precedes_kernel || effect[0][3] + effect[1][3] + effect[2][3] == 0)
        return;
    const Image picture = reading.trial().picture(Pattern::noise);
    bool hides_colour = false;
    std::array<bool, 3> stands_apart{};
    for (int y = picture.height() / 4; y < picture.height() * 3 / 4; ++y) {
        for (int x = picture.width() / 4; x < picture.width() * 3 / 4; ++x) {
            const int alpha = picture.at(x, y, 3);
            for (int c = 0; c < 3; ++c) {
                hides_colour |= alpha < 128 && picture.at(x, y, c) > 64;
                stands_apart.at(c) |= picture.at(x, y, c) != alpha;
            }
        }
    }
    if (hides_colour && std::ranges::count(stands_apart, false) == 0)
        reading.doubt({"it computes an alpha of its own, which is dropped",
                       "add :@alpha=kernel to have it, or :@alpha=keep"});
}

} // namespace clfilter
