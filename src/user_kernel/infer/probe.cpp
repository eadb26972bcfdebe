#include "user_kernel/infer/probe.hpp"

#include "base/hash.hpp"
#include "base/os/launch_watch.hpp"
#include "user_kernel/infer/prober.hpp"
#include "user_kernel/readings/readings.hpp"

#include <cmath>

namespace clfilter {
namespace {

/// Whether a hypothesis of this kind could explain what is amiss in `plain`.
bool could_explain(Premise kind, const Outcome& plain, bool is_guarded) {
    const Merit& merit = plain.merit;
    const bool strays = plain.overrun > 0 || !merit.reads_inside;
    const bool misfits = !plain.dependence.reads_all || !plain.fits() || !merit.reads_to_the_end;
    kind = kind == Premise::cropping ? Premise::resizing : kind;
    // A kernel that leaves gaps in an image2d_t may write outside one of another size.
    if (!is_guarded && (kind == Premise::resizing || kind == Premise::turning))
        return misfits && plain.is_full;
    return kind == Premise::padding    ? strays || !merit.same_rows
           : kind == Premise::resizing ? strays || !plain.is_full || misfits
           : kind == Premise::turning  ? !merit.same_rows
           : kind == Premise::lengths  ? strays
                                       : true;
}

class Search {
public:
    Search(Executor& executor, Binder& binder, const FatalStages& fatal, std::string name)
        : executor_(executor), binder_(binder), fatal_(fatal), name_(std::move(name)) {}

    Choice run() {
        const Hypothesis plain = plain_hypothesis(binder_.kernel());
        const auto candidates = candidates_under(plain, binder_.kernel(), binder_.pixels());
        const bool is_simulated = executor_.engine().device().is_simulator();
        if (is_simulated && candidates.size() == 1)
            return {candidates[0].words};
        // A kernel with a wide border may write nothing on a small picture, and a crop of a given
        // size may not fit into one.
        const Binding first = binder_.bind(candidates[0].words);
        const TrialSize room =
            first.options.has_fixed_size() ? PixelTrial::room_for_numbers(first) : TrialSize::small;
        for (const TrialSize size : {TrialSize::small, std::max(room, TrialSize::medium)}) {
            const Prober prober = try_all(plain, size);
            const Outcome* winner = prober.winner();
            if (!winner || (winner->overrun == 0 && !winner->merit.writes) ||
                (size < room && !winner->is_sound() && !is_simulated))
                continue;
            if (!winner->is_sound() && !is_simulated)
                if (auto better = explain(plain, *winner))
                    return refine(executor_, binder_, std::move(*better));
            Choice choice = prober.choice(*winner);
            return winner->overrun > 0 || is_simulated
                       ? choice
                       : refine(executor_, binder_, std::move(choice));
        }
        return {candidates[0].words};
    }

private:
    /// A crash under a far-fetched hypothesis ends all of it, and a plain one only its like.
    Prober try_all(const Hypothesis& hypothesis, TrialSize size = TrialSize::small) {
        Prober prober(executor_, binder_, hypothesis.kind, size);
        const bool is_near =
            hypothesis.kind == Premise::plain || hypothesis.kind == Premise::own_sizes;
        for (const Candidate& candidate :
             candidates_under(hypothesis, binder_.kernel(), binder_.pixels())) {
            const std::string stage =
                fmt::format("probe {} {} {}{}", name_, static_cast<int>(hypothesis.kind),
                            digest(hypothesis.added.text()),
                            is_near || hypothesis.kind == Premise::resizing ? candidate.stage : "");
            enter_stage(stage);
            if (fatal_.contains(stage))
                prober.count_as_fatal(candidate);
            else if (is_near || candidate.usual_range || candidate.stage.starts_with("swapped"))
                prober.assess(candidate);
        }
        enter_stage("");
        return prober;
    }

    /// A choice under which the kernel is free of what is amiss in `outcome`, the best of `plain`.
    std::optional<Choice> explain(const Hypothesis& plain, const Outcome& outcome) {
        const auto output = binder_.pixels().output;
        const bool is_guarded =
            !output || binder_.kernel().parameters[*output].kind == UserArgument::Kind::buffer;
        if (auto choice = try_measured(plain, outcome))
            return choice;
        const bool has_other_size = could_explain(Premise::padding, outcome, is_guarded) ||
                                    could_explain(Premise::resizing, outcome, is_guarded);
        std::set<std::string> tried;
        for (const Hypothesis& hypothesis : further_hypotheses(
                 binder_.kernel(), binder_.pixels(),
                 has_other_size ? paces_of(outcome) : std::vector<Pace>(), outcome.dependence)) {
            if (!could_explain(hypothesis.kind, outcome, is_guarded) ||
                !tried.insert(hypothesis.added.text()).second)
                continue;
            const Prober prober = try_all(hypothesis);
            const Outcome* winner = prober.winner();
            if (!winner || winner->overrun > 0)
                continue;
            if (auto choice = try_measured(hypothesis, *winner))
                return choice;
            const bool stops_straying =
                winner->merit.reads_inside && (outcome.overrun > 0 || !outcome.merit.reads_inside);
            // Neither is there to move or to scale the picture.
            if (hypothesis.kind == Premise::padding
                    ? winner->dependence.moves
                    : hypothesis.kind == Premise::cropping && winner->dependence.scales())
                continue;
            if (winner->explains() || (hypothesis.kind == Premise::own_sizes && stops_straying))
                return prober.choice(*winner, hypothesis.doubts);
        }
        return std::nullopt;
    }

    /// That under `outcome`, and what it would be if a layout had other channels.
    std::vector<Pace> paces_of(const Outcome& outcome) {
        const Binding binding = binder_.bind(outcome.words);
        const UserKernel& kernel = *binding.kernel;
        if (!kernel.input || !kernel.output || kernel.in_place() || binding.options.size ||
            fatal_.contains("pace"))
            return {};
        enter_stage("pace");
        const auto pace = measure_pace(executor_, binding, outcome.overrun > 0);
        enter_stage("");
        if (!pace)
            return {};
        std::vector<Pace> paces{*pace};
        const bool keeps_pace = std::abs(pace->ratio - 1) < 0.01 && !outcome.changes_channels;
        if (!keeps_pace && !binder_.kernel().words.find("@out") &&
            std::min(kernel.in.lanes, kernel.out.lanes) == 1 &&
            !(kernel.in.texel && kernel.out.texel))
            for (const double channels : {1.0, 4.0, 3.0, 1 / 4.0, 1 / 3.0})
                paces.push_back({pace->ratio * kernel.out.samples_apart() /
                                     kernel.in.samples_apart() * channels,
                                 pace->width});
        return paces;
    }

    /// Tries what the measurements of `outcome` say in place of `hypothesis`.
    std::optional<Choice> try_measured(const Hypothesis& hypothesis, const Outcome& outcome) {
        const auto measured = measured_hypothesis(hypothesis, binder_.bind(outcome.words),
                                                  outcome.dependence, outcome.merit.reads_inside);
        if (!measured)
            return std::nullopt;
        const Prober prober = try_all(*measured);
        const Outcome* winner = prober.winner();
        if (!winner || !winner->explains() || !winner->dependence.shift().is_none())
            return std::nullopt;
        return prober.choice(*winner, measured->doubts);
    }

    Executor& executor_;
    Binder& binder_;
    const FatalStages& fatal_;
    std::string name_;
};

} // namespace

Choice probe(Executor& executor, Binder& binder, const FatalStages& fatal,
             const std::string& name) {
    return Search(executor, binder, fatal, name).run();
}

} // namespace clfilter
