#include "user_kernel/readings/readings.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Takes the value if the picture is flat, washed out or unchanged without it, and not with it.
void take_if_it_shows_more(Reading& reading, const char* option, const char* value) {
    if (!reading.is_open(option))
        return;
    const std::string word = fmt::format("{}={}", option, value);
    const Binding other = reading.with(word);
    const bool changes = option != std::string_view("@scale") ||
                         other.kernel->in != reading.kernel().in ||
                         other.kernel->out != reading.kernel().out;
    PixelTrial own = reading.trial();
    PixelTrial rival(reading.executor(), other);
    const auto shows_nothing = [&] {
        return contrast_of(own) <= 16 ||
               (keeps_colours(own, Pattern::noise) && !keeps_colours(rival, Pattern::noise));
    };
    if (changes && shows_nothing() && contrast_of(rival) > 48)
        reading.take(word);
}

/// Between reals and integers, the other scale would be 255 times too bright or too dark.
void doubt_scale(Reading& reading) {
    const UserKernel& kernel = reading.kernel();
    const ChainContext& context = reading.built().context;
    const auto is_open_real = [](const Storage& storage) {
        return !storage.texel && is_real(storage.sample);
    };
    if (!reading.is_open("@scale") || !kernel.input || !is_open_real(kernel.in) ||
        !is_open_real(kernel.out) || context.follows_kernel || context.precedes_kernel)
        return;
    const int other_white = kernel.in.white == 1 ? 255 : 1;
    const Binding other = reading.with(fmt::format("@scale={}", other_white));
    PixelTrial rival(reading.executor(), other);
    if (differ_inside(reading.trial().picture(Pattern::noise), rival.picture(Pattern::noise)) &&
        contrast_of(rival) > 48 && !keeps_colours(rival, Pattern::noise))
        reading.doubt({fmt::format("it gives another plausible picture from 0 to {}", other_white),
                       fmt::format("add :@scale={} if its host has that, or :@scale={}",
                                   other_white, kernel.in.white),
                       Assumption::Matters::for_shades});
}

void doubt_sampler(Reading& reading) {
    const auto sampler = reading.binding().words.value("@sampler");
    const Dependence& dependence = reading.dependence();
    if (!sampler || !reading.is_open("@sampler") ||
        (dependence.map && !reading.binding().options.resizes() && !dependence.moves))
        return;
    const std::string linear = sampler->substr(0, sampler->rfind(',')) + ",linear";
    const Binding other = reading.with("@sampler=" + linear);
    if (differ_inside(reading.trial().picture(Pattern::noise),
                      PixelTrial(reading.executor(), other).picture(Pattern::noise)))
        reading.doubt({"it reads between pixels, and its sampler takes the nearest",
                       fmt::format("add :@sampler={} if its host has that, or :@sampler={}", linear,
                                   *sampler)});
}

} // namespace

void choose_levels(Reading& reading) {
    if (std::ranges::count(reading.built().parameters, UserArgument::Kind::sampler,
                           &KernelParameter::kind) > 0)
        take_if_it_shows_more(reading, "@sampler", "normalized,clamp-to-edge,nearest");
    if (reading.kernel().in.sample == Scalar::u16)
        take_if_it_shows_more(reading, "@scale", "65535");
    if (!reading.choice().words.find("@scale"))
        take_if_it_shows_more(reading, "@scale", "255");
}

void doubt_levels(Reading& reading) {
    doubt_scale(reading);
    doubt_sampler(reading);
}

} // namespace clfilter
