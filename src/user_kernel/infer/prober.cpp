#include "user_kernel/infer/prober.hpp"

#include "filters/reference.hpp"
#include "image/convert.hpp"

#include <algorithm>
#include <limits>

namespace clfilter {
namespace {

/// Such a kernel suits any layout, and under a narrow one it may write over its neighbours.
bool is_told_channels(const BuiltKernel& kernel) {
    return std::ranges::any_of(kernel.parameters, [&](const KernelParameter& parameter) {
        return role_of(parameter) == Role::channels && !kernel.words.find(parameter.name());
    });
}

/// No measurement tells rows from columns where a kernel only goes by each pixel's own place.
bool differ_in_range_alone(const Outcome& a, const Outcome& b) {
    Merit merit = b.merit;
    merit.preference = a.merit.preference;
    return merit == a.merit && a.words.value("@range") != b.words.value("@range") &&
           a.words.value("@layout") == b.words.value("@layout") && b.dependence.is_coherent;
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
    if (inset > 0 && (is_strict || flawless_))
        return std::nullopt;
    // No picture is enlarged for a kernel that can do without.
    const std::string unrounded =
        candidate.words.without([](const Word& word) { return word.name == "@round"; }).text();
    if (clean_.contains(unrounded))
        return std::nullopt;
    // Under any other range it would write outside its image, which faults on a GPU.
    if (fills_image_ && fills_image_ != candidate.words.value("@range"))
        return std::nullopt;
    const Binding binding = binder_.bind(candidate.words);
    const UserKernel& kernel = *binding.kernel;
    const auto sizes = PixelTrial::sizes_for(binding, size_);
    PixelTrial trial(executor_, binding, sizes[0]);
    // It could be no rival, whatever else it does.
    const Image of_noise = trial.picture(Pattern::noise);
    if (flawless_ && !differ_inside(*flawless_, of_noise))
        return std::nullopt;
    const Coverage cover = trial.coverage();
    if (kernel.out.texel && cover.is_full())
        fills_image_ = candidate.words.value("@range");
    if ((is_strict && !(cover.is_full() && (cover.fills_blue || kernel.in_place()))) ||
        (inset > 0 && !cover.has_border(inset, trial.plan().in != sizes[0])))
        return std::nullopt;
    if (kernel.out.layout == Layout::planar && !cover.reaches_blue &&
        !binding.built->words.find("@layout") && kernel.output_planes.empty())
        return std::nullopt;

    Outcome outcome{.words = candidate.words,
                    .is_full = cover.is_full(),
                    .stops_short = cover.stops_short(),
                    .is_grey = kernel.in.channels() == 1,
                    .changes_channels =
                        kernel.in.channels() != kernel.out.channels() && !binding.options.resizes(),
                    .size = sizes[0]};
    Merit& merit = outcome.merit;
    merit.writes = cover.count > 0;
    merit.balanced = cover.is_balanced();
    merit.shows = spread_of(of_noise) > 0;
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
    // Nothing suggests this range, so it is not the one under which to show a fault.
    if (outcome.overrun > 0 && candidate.stage.starts_with("swapped") &&
        binding.built->usage.rows_first == false)
        return std::nullopt;
    if (outcome.overrun > 0 ||
        (best_ && std::tie(merit.writes, merit.balanced, merit.shows, merit.same_rows) <
                      std::tie(best_->writes, best_->balanced, best_->shows, best_->same_rows)))
        return outcome;

    merit.reads_to_the_end = reads_to_the_end(trial);
    const MemoryFaults faults = trial.memory_faults();
    merit.reads_inside = faults.reads.empty();
    // The rows that it takes from outside its input are alike under any guess.
    if (!merit.reads_inside && has_same_columns(of_noise))
        merit.same_rows = merit.same_columns = false;
    if (faults.overrun) {
        outcome.overrun = faults.overrun->breach.bytes;
        return outcome;
    }
    // A larger picture is safe only for one that stays inside its buffers on a small one.
    const auto has_gaps = [&](ImageSize size) {
        return !PixelTrial(executor_, binding, size).coverage().is_full();
    };
    if (is_strict && merit.reads_inside &&
        std::ranges::any_of(PixelTrial::stretched(binding, sizes[0]), has_gaps))
        return std::nullopt;
    outcome.dependence = measure_dependence(executor_, binding, sizes[0]);
    // What it skips in a row of samples were then pixels, and no colours.
    if (is_strict && kernel.input && !kernel.in.texel && kernel.in.lanes == 1 && !outcome.is_grey &&
        !outcome.dependence.reads_channel(1))
        return std::nullopt;
    merit.true_channels = !outcome.dependence.has_false_channels;
    if (outcome.dependence.reads_all && !outcome.dependence.has_gaps())
        merit.compact = outcome.dependence.spreads() ? 1 : 2;
    best_ = std::max(best_.value_or(merit), merit);
    // A kernel with a race would differ even from itself.
    if (!faults.varies && kernel.output)
        outcome.picture = of_noise;
    else if (!faults.varies)
        outcome.buffers = trial.outputs(trial.launch_on(Pattern::noise));
    if (merit.reads_inside && outcome.is_full && outcome.picture &&
        (merit.same_rows || !binding.built->usage.mentions("barrier")))
        clean_.insert(unrounded);
    if (!flawless_ && outcome.explains())
        flawless_ = outcome.picture;
    return outcome;
}

const Outcome* Prober::winner() const {
    const Outcome* safe = nullptr;
    const Outcome* nearest = nullptr; // Of those that write outside.
    for (const Outcome& outcome : outcomes_) {
        if (outcome.overrun == 0 && (!safe || std::pair(safe->merit, !safe->is_grey) <
                                                  std::pair(outcome.merit, !outcome.is_grey)))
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

Choice Prober::choice(const Outcome& winner, std::vector<Assumption> doubts) const {
    Choice choice{.words = winner.words, .doubts = std::move(doubts)};
    if (winner.overrun > 0)
        return choice;
    choice.dependence = winner.dependence;
    choice.size = winner.size;
    std::string ties;
    std::optional<Assumption> rival;
    for (const Outcome& other : outcomes_) {
        if (&other == &winner || other.overrun > 0 || !other.merit.writes)
            continue;
        if (choice.others.size() < 4)
            choice.others.push_back(other.words.text());
        const bool is_tie = other.merit == winner.merit;
        if (!winner.picture || !other.picture) {
            if (is_tie && !winner.buffers.empty() && !other.buffers.empty() &&
                other.buffers != winner.buffers)
                ties += "\n  " + other.words.text();
        } else if (other.is_grey && !winner.is_grey) {
            // Colour discards nothing, and holds the grey picture too if the kernel is linear.
            if (is_tie &&
                differ_inside(converted(reference::gray(*winner.picture), other.picture->format()),
                              *other.picture))
                rival = {"it would take grey just as well",
                         "add :@layout=gray if its host has that", Assumption::Matters::for_colour};
        } else if (differ_inside(*winner.picture, *other.picture)) {
            if (is_tie)
                ties += "\n  " + other.words.text();
            else if (!rival && other.merit.compact >= winner.merit.compact &&
                     (other.explains() || differ_in_range_alone(winner, other)))
                rival = {"another binding runs as cleanly, with another picture",
                         "try " + other.words.text()};
        }
    }
    if (!ties.empty())
        throw Error(Fault::kernel,
                    "{} runs equally well under bindings that give different pictures",
                    binder_.kernel().entry.label)
            .with_hint("add one of these after the file's name:\n  {}{}", winner.words.text(),
                       ties);
    if (rival)
        choice.doubts.push_back(*rival);
    return choice;
}

} // namespace clfilter
