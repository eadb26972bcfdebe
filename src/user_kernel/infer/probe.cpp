#include "user_kernel/infer/probe.hpp"

#include "base/os/launch_watch.hpp"
#include "user_kernel/check/trial.hpp"
#include "user_kernel/infer/prober.hpp"
#include "user_kernel/infer/refinement.hpp"

namespace clfilter {
namespace {

/// Whether a hypothesis of this kind could explain what is amiss in `plain`.
bool could_explain(Premise kind, const Outcome& plain, bool is_guarded) {
    const Merit& merit = plain.merit;
    const bool strays = plain.overrun > 0 || !merit.reads_inside || plain.is_smeared;
    // A kernel that leaves gaps in an image2d_t may write outside one of another size.
    if (!is_guarded && (kind == Premise::resizing || kind == Premise::turning))
        return plain.is_smeared && plain.is_full;
    return kind == Premise::padding    ? strays || !merit.same_rows
           : kind == Premise::resizing ? strays || !plain.is_full || !merit.uses_whole_input
           : kind == Premise::turning  ? !merit.same_rows
                                       : true;
}

class Search {
public:
    Search(Executor& executor, Binder& binder, const FatalStages& fatal)
        : executor_(executor), binder_(binder), fatal_(fatal) {}

    Words run() {
        const Hypothesis plain = plain_hypothesis(binder_.kernel());
        const auto candidates = candidates_under(plain, binder_.kernel(), binder_.pixels());
        const bool is_simulated = executor_.engine().device().is_simulator();
        if (is_simulated && candidates.size() == 1)
            return candidates[0].words;
        // A kernel with a wide border may write nothing on a small picture.
        for (const bool magnified : {false, true}) {
            const Prober prober = try_all(plain, "", magnified);
            const Outcome* winner = prober.winner();
            if (!winner || (winner->overrun == 0 && !winner->merit.writes))
                continue;
            if (!winner->is_sound() && !is_simulated)
                if (const auto better = explain(*winner))
                    return refine(executor_, binder_, *better);
            prober.require_no_tie(*winner);
            return winner->overrun > 0 || is_simulated ? winner->words
                                                       : refine(executor_, binder_, winner->words);
        }
        return candidates[0].words;
    }

private:
    /// A crash under a far-fetched hypothesis ends all of it, and a plain one only its like.
    Prober try_all(const Hypothesis& hypothesis, const std::string& name, bool magnified) {
        Prober prober(executor_, binder_, hypothesis.kind, magnified);
        const bool is_near =
            hypothesis.kind == Premise::plain || hypothesis.kind == Premise::own_sizes;
        for (const Candidate& candidate :
             candidates_under(hypothesis, binder_.kernel(), binder_.pixels())) {
            const std::string stage = "probe " + name + (is_near ? " " + candidate.stage : "");
            enter_stage(stage);
            if (fatal_.contains(stage))
                prober.count_as_fatal(candidate);
            else if (is_near || candidate.usual_range || candidate.stage.starts_with("swapped"))
                prober.assess(candidate);
        }
        enter_stage("");
        return prober;
    }

    /// The words of a hypothesis under which the kernel is free of what is amiss in `plain`.
    std::optional<Words> explain(const Outcome& plain) {
        int number = 0;
        for (const Hypothesis& hypothesis :
             further_hypotheses(binder_.kernel(), binder_.pixels())) {
            const std::string name = std::to_string(++number);
            const auto output = binder_.pixels().output;
            const bool is_guarded =
                !output || binder_.kernel().parameters[*output].kind == UserArgument::Kind::buffer;
            if (!could_explain(hypothesis.kind, plain, is_guarded))
                continue;
            const Prober prober = try_all(hypothesis, name, false);
            const Outcome* winner = prober.winner();
            if (!winner || winner->overrun > 0 || winner->is_flat)
                continue;
            const bool stops_straying =
                winner->merit.reads_inside && (plain.overrun > 0 || !plain.merit.reads_inside);
            if (((winner->is_sound() && winner->is_full) ||
                 (hypothesis.kind == Premise::own_sizes && stops_straying)) &&
                (hypothesis.kind != Premise::padding || needs_just_that_padding(winner->words))) {
                prober.require_no_tie(*winner);
                return winner->words;
            }
        }
        return std::nullopt;
    }

    /// A kernel that is told its input's pitch runs cleanly with any border that is wide enough. It
    /// was written for this one only if it reads the last row of it.
    bool needs_just_that_padding(const Words& words) {
        const Binding binding = binder_.bind(words);
        const UserKernel& kernel = *binding.kernel;
        Words wider = words;
        wider.set({"@pad", std::to_string(kernel.pad + 1)});
        const Words options = wider.without([](const Word& word) { return !word.is_option(); });
        for (const Candidate& candidate :
             candidates_under({Premise::padding, options}, binder_.kernel(), binder_.pixels()))
            if (candidate.words.size() == wider.size()) {
                Prober prober(executor_, binder_, Premise::padding, false);
                prober.assess(candidate);
                if (prober.winner() && prober.winner()->is_sound())
                    return reads_last_row(binding);
            }
        return true;
    }

    bool reads_last_row(const Binding& binding) {
        const UserKernel& kernel = *binding.kernel;
        PixelTrial trial(executor_, binding);
        UserLaunch launch = trial.launch_on(Pattern::noise);
        const auto before = trial.outputs(launch);
        Bytes& input = launch.arguments[kernel.input.value()].bytes;
        const std::size_t row =
            kernel.in.bytes(trial.size().width, 1) / (kernel.in.layout == Layout::planar ? 3 : 1);
        std::fill(input.end() - static_cast<std::ptrdiff_t>(row), input.end(), 0);
        return trial.outputs(launch) != before;
    }

    Executor& executor_;
    Binder& binder_;
    const FatalStages& fatal_;
};

} // namespace

Words probe(Executor& executor, Binder& binder, const FatalStages& fatal) {
    return Search(executor, binder, fatal).run();
}

} // namespace clfilter
