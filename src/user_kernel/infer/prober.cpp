#include "user_kernel/infer/prober.hpp"

#include "user_kernel/check/trial.hpp"

#include <algorithm>
#include <limits>

namespace clfilter {
namespace {

/// A kernel for fewer channels never reaches the end of the buffer.
bool uses_whole_input(PixelTrial& trial, const UserKernel& kernel) {
    if (!kernel.input || kernel.in_place())
        return true;
    const Image noise = trial.pattern(Pattern::noise);
    UserLaunch launch = trial.launch_on(noise, noise);
    const std::vector<Bytes> before = trial.outputs(launch);
    const Bytes other =
        trial.launch_on(trial.pattern(Pattern::noise, 2), noise).arguments[*kernel.input].bytes;
    const std::size_t kept = other.size() * 4 / 5 / 8 * 8;
    std::copy(other.begin() + static_cast<std::ptrdiff_t>(kept), other.end(),
              &launch.arguments[*kernel.input].bytes[kept]);
    return trial.outputs(launch) != before;
}

std::vector<Bytes> result_of(PixelTrial& trial, const UserKernel& kernel) {
    if (!kernel.output)
        return trial.outputs(trial.launch_on(Pattern::noise));
    const Image picture = trial.picture(Pattern::noise);
    Bytes colours(picture.bytes().begin(), picture.bytes().end());
    for (std::size_t at = 3; at < colours.size(); at += 4)
        colours[at] = 0;
    return {colours};
}

/// Such a kernel suits any layout, and under a narrow one it may write over its neighbours.
bool is_told_channels(const BuiltKernel& kernel) {
    return std::ranges::any_of(kernel.parameters, [&](const KernelParameter& parameter) {
        return role_of(parameter) == Role::channels && !kernel.words.find(parameter.name());
    });
}

} // namespace

void Prober::assess(const Candidate& candidate) {
    if (auto outcome = outcome_of(candidate))
        outcomes_.push_back(std::move(*outcome));
}

void Prober::count_as_fatal(const Candidate& candidate) {
    outcomes_.push_back({candidate.words, std::numeric_limits<std::size_t>::max()});
}

std::optional<Outcome> Prober::outcome_of(const Candidate& candidate) {
    // Any other hypothesis is taken only if it makes a whole, straight picture.
    const bool is_strict = kind_ != Premise::plain && kind_ != Premise::own_sizes;
    const int inset = candidate.inset;
    if ((inset > 0 && (is_strict || flawless_preference_)) ||
        (flawless_preference_ && candidate.preference < *flawless_preference_))
        return std::nullopt;
    const Binding binding = binder_.bind(candidate.words);
    const UserKernel& kernel = *binding.kernel;
    const auto sizes =
        PixelTrial::sizes_for(binding, magnified_ ? TrialSize::medium : TrialSize::small);
    PixelTrial trial(executor_, binding, sizes[0]);
    const Coverage cover = trial.coverage();
    if ((is_strict && !(cover.is_full() && (cover.fills_blue || kernel.in_place()))) ||
        (inset > 0 && std::array{cover.left, cover.top, cover.right, cover.bottom} !=
                          std::array{inset, inset, inset, inset}))
        return std::nullopt;
    if (kernel.out.layout == Layout::planar && !cover.reaches_blue &&
        !binding.built->words.find("@layout") && kernel.output_planes.empty())
        return std::nullopt;

    Outcome outcome{.words = candidate.words, .is_full = cover.is_full()};
    Merit& merit = outcome.merit;
    merit.writes = cover.count > 0;
    merit.balanced = cover.is_balanced();
    merit.written = cover.is_full() || !is_told_channels(*binding.built) ? cover.count : 0;
    merit.preference = candidate.preference;
    outcome.suspect =
        !merit.writes || (!merit.balanced && (!cover.rectangular || !candidate.usual_range));
    const bool turns = kind_ == Premise::turning;
    merit.same_rows =
        merit.balanced &&
        has_same_rows(trial.picture(turns ? Pattern::same_columns : Pattern::same_rows));
    if (is_strict && !merit.same_rows)
        return std::nullopt;
    merit.same_columns =
        merit.balanced &&
        has_same_columns(trial.picture(turns ? Pattern::same_rows : Pattern::same_columns));
    for (const ImageSize size : sizes)
        if (const auto overrun = PixelTrial(executor_, binding, size).overrun())
            outcome.overrun = std::max(outcome.overrun, overrun->breach.bytes);
    if (outcome.overrun > 0 ||
        (best_ && std::tie(merit.writes, merit.balanced, merit.same_rows) <
                      std::tie(best_->writes, best_->balanced, best_->same_rows)))
        return outcome;

    merit.uses_whole_input = uses_whole_input(trial, kernel);
    const MemoryFaults faults = trial.memory_faults();
    merit.reads_inside = faults.reads.empty();
    if (faults.overrun)
        outcome.overrun = faults.overrun->breach.bytes;
    else
        best_ = std::max(best_.value_or(merit), merit);
    const Image of_noise = trial.picture(Pattern::noise);
    outcome.is_flat = kernel.output && spread_of(of_noise) == 0;
    outcome.is_smeared = smeared_share(of_noise) > 0.25;
    if (outcome.is_sound() && outcome.is_full)
        flawless_preference_ = candidate.preference;
    // A kernel with a race would differ even from itself.
    if (!faults.varies)
        outcome.result = result_of(trial, kernel);
    return outcome;
}

const Outcome* Prober::winner() const {
    const Outcome* safe = nullptr;
    const Outcome* nearest = nullptr; // Of those that write outside.
    for (const Outcome& outcome : outcomes_) {
        if (outcome.overrun == 0 && (!safe || safe->merit < outcome.merit))
            safe = &outcome;
        if (outcome.overrun > 0 && (!nearest || std::tie(outcome.overrun, nearest->merit) <
                                                    std::tie(nearest->overrun, outcome.merit)))
            nearest = &outcome;
    }
    // Where no picture is straight, chance would choose among the layouts that it says it takes.
    if (safe && !safe->merit.same_rows && is_told_channels(binder_.kernel()))
        for (const Outcome& outcome : outcomes_)
            if (outcome.overrun == 0 && outcome.merit.writes &&
                outcome.merit.preference > safe->merit.preference)
                safe = &outcome;
    return safe && !(safe->suspect && nearest) ? safe : nearest;
}

void Prober::require_no_tie(const Outcome& winner) const {
    std::vector<std::vector<Bytes>> results;
    std::string choices;
    for (const Outcome& outcome : outcomes_) {
        if (winner.overrun > 0 || outcome.overrun > 0 || outcome.merit != winner.merit ||
            outcome.result.empty() || std::ranges::count(results, outcome.result) > 0)
            continue;
        results.push_back(outcome.result);
        choices += "\n  " + outcome.words.text();
    }
    if (results.size() > 1)
        throw Error(Fault::kernel,
                    "{} runs equally well under bindings that give different pictures",
                    binder_.kernel().entry.label)
            .with_hint("add one of these after .cl on the command line:{}", choices);
}

} // namespace clfilter
