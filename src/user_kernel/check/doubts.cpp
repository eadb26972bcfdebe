#include "user_kernel/check/doubts.hpp"

#include "base/controls.hpp"
#include "base/os/launch_watch.hpp"
#include "base/text.hpp"
#include "user_kernel/check/pitch.hpp"

#include <algorithm>
#include <numeric>

namespace clfilter {
namespace {

class Judge {
public:
    Judge(Executor& executor, Binder& binder, const Words& words, const FatalStages& fatal,
          TrialSize size)
        : executor_(executor), words_(words), fatal_(fatal), binding_(binder.bind(words)),
          kernel_(*binding_.kernel), built_(*binding_.built), size_(size),
          sizes_(PixelTrial::sizes_for(binding_, size)) {}

    Opinion run() && {
        enter_trial();
        check_memory();
        if (opinion_.refusal.empty() && kernel_.output)
            check_picture();
        enter_stage("");
        return std::move(opinion_);
    }

private:
    void enter_trial() const { enter_stage(std::string(trial_stage) + kernel_.guess); }

    [[nodiscard]] std::string output_name() const {
        return built_.parameters[kernel_.output.value()].name();
    }

    [[nodiscard]] std::string guessing(const std::string& text) const {
        return under_guess(kernel_.guess, kernel_.entry.label + " " + text);
    }

    /// Atomic functions on the output are how bins and sums are made.
    [[nodiscard]] bool counts() const {
        return kernel_.output && built_.usage.counted.contains(output_name());
    }

    [[nodiscard]] std::string advice_for_counts() const {
        return fmt::format("if that holds counts or sums, add :{}=new(NAME,COUNT) with a name and "
                           "their number, and see them with {} use:@NAME",
                           printable(output_name()), Control::filter);
    }

    void check_memory() {
        for (const ImageSize size : sizes_) {
            PixelTrial trial(executor_, binding_, size);
            const MemoryFaults faults = trial.memory_faults();
            const auto sentences = trial.describe(faults);
            if (faults.overrun && opinion_.refusal.empty())
                opinion_.refusal = fmt::format(
                    "{}, so it is not run; {}", under_guess(kernel_.guess, sentences[0]),
                    counts() ? advice_for_counts()
                    : kernel_.guess.empty()
                        ? "mend it, or give it @size if it is written for one size"
                        : "if that guess is wrong, state @layout, @range, @out-size, "
                          "@multiple or @size, or the arguments' values");
            else if (!sentences.empty() && opinion_.faults.empty())
                opinion_.faults.push_back(under_guess(kernel_.guess, sentences[0]) +
                                          "; if its host pads the input, add :@pad=N");
            else if (faults.varies && opinion_.faults.empty() && !uses_atomics())
                opinion_.faults.push_back(kernel_.entry.label +
                                          " gives results that vary between runs");
        }
    }

    /// The order of atomic functions differs from run to run, and may do so rightly.
    [[nodiscard]] bool uses_atomics() const { return !built_.usage.counted.empty(); }

    void check_picture() {
        PixelTrial trial(executor_, binding_, sizes_[0]);
        const Coverage cover = trial.coverage();
        const bool is_partial = !cover.is_balanced() || cover.count == 0;
        const Coverage large =
            is_partial
                ? PixelTrial(executor_, binding_, std::max(size_, TrialSize::medium)).coverage()
                : cover;
        if (counts() && 8 * large.bottom >= 7 * large.size.height) {
            opinion_.refusal =
                fmt::format("{} writes only the start of {}, which was taken for its picture; {}",
                            kernel_.entry.label, quote(output_name()), advice_for_counts());
        } else if (cover.count + large.count == 0) {
            if (!has_stand_ins() &&
                PixelTrial(executor_, binding_, TrialSize::large).coverage().count == 0)
                opinion_.faults.push_back(
                    fmt::format("{} changed nothing in {} on a trial picture; @input and @output "
                                "name those buffers",
                                kernel_.entry.label, quote(output_name())));
        } else if (const auto doubt = doubt_of_groups(trial)) {
            opinion_.doubts.push_back(*doubt);
        } else if (const auto pitch = find_wrong_pitch(binding_, trial, cover)) {
            opinion_.faults.push_back(
                guessing(*pitch) + ", so its picture is sheared; try @layout, @pad or @out-size");
        } else if (is_partial && covers_a_corner(large)) {
            opinion_.doubts.push_back(
                guessing(fmt::format("writes only {}% of {}, at its top left",
                                     100 * large.count / large.size.pixels(),
                                     quote(output_name()))) +
                "; try @out-size, @range or @layout, or new(NAME,COUNT) if that is no picture");
        } else if (const double share = smeared(trial); share > 0) {
            opinion_.doubts.push_back(
                guessing(fmt::format("repeats its input's edge over {:.0f}% of its picture",
                                     100 * share)) +
                "; try @out-size, or @sampler");
        } else if (computes_alpha(trial)) {
            opinion_.doubts.push_back(kernel_.entry.label +
                                      " computes an alpha of its own, which is dropped; add "
                                      ":@alpha=kernel to have it, or :@alpha=keep");
        } else if (is_flat(trial)) {
            (is_real(kernel_.in.sample) ? opinion_.doubts_of_shades : opinion_.doubts)
                .push_back(guessing("makes one flat colour of every trial picture") +
                           "; try @scale, @layout or @sampler, or other values for its arguments");
        }
    }

    /// Its trial says little of what it does with the data that it really gets.
    [[nodiscard]] bool has_stand_ins() const {
        return built_.context.follows_kernel ||
               std::ranges::any_of(kernel_.named,
                                   [](const NamedArgument& other) { return !other.is_new; });
    }

    /// What is drawn at some place in a picture begins neither at its first row nor at its first
    /// column.
    [[nodiscard]] static bool covers_a_corner(const Coverage& cover) {
        return !cover.is_balanced() && cover.left <= 3 && cover.top <= 3;
    }

    /// A shift by some pixels is no such share of a larger picture.
    [[nodiscard]] double smeared(PixelTrial& trial) const {
        if (!kernel_.input || smeared_share(trial.picture(Pattern::noise)) <= 0.25)
            return 0;
        const double share =
            smeared_share(PixelTrial(executor_, binding_, std::max(size_, TrialSize::medium))
                              .picture(Pattern::noise));
        return share > 0.25 ? share : 0;
    }

    /// Alpha that merely goes along with the colours is even, or equals one of them, or is 0 only
    /// where they all are.
    [[nodiscard]] bool computes_alpha(PixelTrial& trial) const {
        if (kernel_.alpha != AlphaSource::input || built_.words.find("@alpha") ||
            kernel_.out.channels() < 4 || built_.context.precedes_kernel)
            return false;
        const Image picture = trial.picture(Pattern::noise);
        const Image other = trial.picture(trial.pattern(Pattern::noise, 2));
        bool hides_colour = false;
        bool shows = false;
        std::array<bool, 3> stands_apart{};
        for (int y = picture.height() / 4; y < picture.height() * 3 / 4; ++y) {
            for (int x = picture.width() / 4; x < picture.width() * 3 / 4; ++x) {
                const int alpha = picture.at(x, y, 3);
                shows |= alpha == 255;
                for (int c = 0; c < 3; ++c) {
                    hides_colour |=
                        alpha == 0 && other.at(x, y, 3) > 128 && picture.at(x, y, c) > 64;
                    stands_apart.at(c) |= picture.at(x, y, c) != alpha;
                }
            }
        }
        return hides_colour && shows && std::ranges::count(stands_apart, false) == 0;
    }

    [[nodiscard]] bool is_flat(PixelTrial& trial) const {
        if (!kernel_.input || kernel_.in_place() || has_stand_ins() ||
            built_.context.precedes_kernel || kernel_.alpha == AlphaSource::kernel)
            return false;
        const Image noise = trial.picture(Pattern::noise);
        return spread_of(noise) <= 1 && !differ(noise, trial.picture(Pattern::patches)) &&
               (!kernel_.out.is_unrounded() || is_constant(trial));
    }

    /// Numbers that are clipped to one colour have a warning of their own, if they ever are.
    [[nodiscard]] bool is_constant(PixelTrial& trial) const {
        return trial.numbers(Pattern::noise, kernel_.output.value(), kernel_.out) ==
               trial.numbers(Pattern::patches, kernel_.output.value(), kernel_.out);
    }

    /// Its picture in other groups, if it makes a whole one there.
    std::optional<Image> picture_in_groups(const std::string& group) {
        const std::string stage = "groups " + group;
        const std::vector<std::size_t> sides = parse_sizes(group, 1);
        if (fatal_.contains(stage) || std::accumulate(sides.begin(), sides.end(), std::size_t{1},
                                                      std::multiplies()) > built_.largest_group)
            return std::nullopt;
        enter_stage(stage);
        const std::shared_ptr<void> back(nullptr, [this](void*) { enter_trial(); });
        BuiltKernel regrouped = built_;
        regrouped.words.set({"@local", group});
        const Binding other = Binder(std::move(regrouped)).bind(words_);
        PixelTrial trial(executor_, other, sizes_[0]);
        if (trial.overrun() ||
            trial.coverage().count < PixelTrial(executor_, binding_, sizes_[0]).coverage().count)
            return std::nullopt;
        return trial.picture(Pattern::noise);
    }

    /// A group from the user is held against the one that the source suggests. A mere default is
    /// held against a smaller and a larger one.
    std::optional<std::string> doubt_of_groups(PixelTrial& trial) {
        const Usage& usage = built_.usage;
        const auto& local = binding_.options.local;
        if (!usage.needs_groups || !built_.required_group.empty() || usage.dimensions == 0 ||
            !opinion_.faults.empty())
            return std::nullopt;
        const std::string suggested = default_group(built_);
        const bool is_stated = built_.words.find("@local") != nullptr;
        if (is_stated ? usage.tile.empty() || parse_sizes(suggested, 1) == local
                      : !usage.tile.empty() || words_.find("@local"))
            return std::nullopt;
        std::vector<std::string> others{suggested};
        if (!is_stated)
            others = local.size() == 1 ? std::vector<std::string>{"32", "128"}
                     : local[1] == 1   ? std::vector<std::string>{"32,1", "128,1"}
                     : local[0] == 1   ? std::vector<std::string>{"1,32", "1,128"}
                                       : std::vector<std::string>{"8,8", "32,8"};
        const Image own = trial.picture(Pattern::noise);
        bool differs = false;
        for (const std::string& group : others) {
            const auto other = picture_in_groups(group);
            if (other && !differ(own, *other))
                return std::nullopt;
            differs |= other.has_value();
        }
        if (!differs)
            return std::nullopt;
        return fmt::format("{} gives a picture that depends on the size of its work-groups; {}",
                           kernel_.entry.label,
                           is_stated
                               ? "its source seems written for @local=" + suggested
                               : "@local=" + suggested + " is only a guess, so state its own");
    }

    Executor& executor_;
    const Words& words_;
    const FatalStages& fatal_;
    Binding binding_;
    const UserKernel& kernel_;
    const BuiltKernel& built_;
    TrialSize size_;
    std::vector<ImageSize> sizes_;
    Opinion opinion_;
};

} // namespace

Opinion judge_binding(Executor& executor, Binder& binder, const Words& words,
                      const FatalStages& fatal) {
    // A crop of 200 pixels must not be blamed for a trial picture of 61.
    const Opinion opinion = Judge(executor, binder, words, fatal, TrialSize::small).run();
    const TrialSize room = PixelTrial::room_for_numbers(binder.bind(words));
    const bool is_clean =
        opinion.refusal.empty() && opinion.faults.empty() && opinion.doubts.empty();
    return is_clean || room == TrialSize::small ? opinion
                                                : Judge(executor, binder, words, fatal, room).run();
}

} // namespace clfilter
