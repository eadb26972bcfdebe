#include "user_kernel/check/proof.hpp"

#include "base/controls.hpp"
#include "base/os/launch_watch.hpp"
#include "base/text.hpp"
#include "user_kernel/check/pitch.hpp"
#include "user_kernel/readings/readings.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

/// The trial of one binding at one size. It accepts only what it has seen to be good.
class Proof {
public:
    Proof(Executor& executor, Binder& binder, const Choice& choice, TrialSize size)
        : executor_(executor), binder_(binder), choice_(choice),
          binding_(binder.bind(choice.words)), kernel_(*binding_.kernel), built_(*binding_.built),
          sizes_(PixelTrial::sizes_for(binding_, size)) {
        enter_stage(std::string(trial_stage) + kernel_.guess);
        check_memory();
        if (opinion.refusal.empty() && kernel_.output)
            check_picture();
    }

    [[nodiscard]] bool holds() const {
        return opinion.refusal.empty() && opinion.faults.empty() && opinion.assumptions.empty();
    }

    Opinion opinion;
    Coverage cover;
    Dependence dependence;

private:
    [[nodiscard]] bool is_open(const char* option) const { return !built_.words.find(option); }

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
        std::vector<ImageSize> sizes = sizes_;
        // Groups can race only where there are several.
        if (built_.usage.needs_groups)
            std::ranges::copy(PixelTrial::stretched(binding_, sizes_[0]),
                              std::back_inserter(sizes));
        for (const ImageSize size : sizes) {
            PixelTrial trial(executor_, binding_, size);
            const MemoryFaults faults = trial.memory_faults();
            const auto sentences = trial.describe(faults);
            opinion.varies |= faults.varies;
            if (faults.overrun && opinion.refusal.empty())
                opinion.refusal = fmt::format(
                    "{}, so it is not run; {}", under_guess(kernel_.guess, sentences[0]),
                    counts() ? advice_for_counts()
                    : kernel_.guess.empty()
                        ? "mend it, or give it @size if it is written for one size"
                        : "if that guess is wrong, state @layout, @range, @out-size, "
                          "@multiple or @size, or the arguments' values");
            else if (!sentences.empty() && opinion.faults.empty())
                opinion.faults.push_back(under_guess(kernel_.guess, sentences[0]) +
                                         "; if its host pads the input, add :@pad=N");
            else if (faults.varies && opinion.faults.empty() && !uses_atomics())
                opinion.faults.push_back(kernel_.entry.label +
                                         " gives results that vary between runs");
        }
    }

    /// The order of atomic functions differs from run to run, and may do so rightly.
    [[nodiscard]] bool uses_atomics() const { return !built_.usage.counted.empty(); }

    void refuse(const std::string& evidence) {
        opinion.refusal =
            guessing(evidence) + ", so it is not run; state its @layout, @range, @pad or @out-size";
        if (!choice_.others.empty())
            opinion.refusal += ". These stay inside its buffers too, and none is proved:\n  " +
                               join(choice_.others, "\n  ");
    }

    void check_picture() {
        PixelTrial trial(executor_, binding_, sizes_[0]);
        cover = trial.coverage();
        if (counts() && 8 * cover.bottom >= 7 * cover.size.height) {
            opinion.refusal =
                fmt::format("{} writes only the start of {}, which was taken for its picture; {}",
                            kernel_.entry.label, quote(output_name()), advice_for_counts());
            return;
        }
        const bool is_known = choice_.dependence && choice_.size == sizes_[0];
        dependence =
            is_known ? *choice_.dependence : measure_dependence(executor_, binding_, sizes_[0]);
        const auto pitch = find_wrong_pitch(binding_, trial, cover);
        // A shear that keeps neighbours together and stays inside its input may be meant.
        if (pitch && is_open("@layout") && (!dependence.is_coherent || !opinion.faults.empty()))
            refuse(*pitch + ", which shears its picture");
        else if (pitch)
            opinion.faults.push_back(guessing(*pitch) +
                                     ", so its picture is sheared; try @layout, @pad or @out-size");
        else if (dependence.has_false_channels && is_open("@layout") && !opinion.varies)
            refuse(
                "takes the channels of a pixel for pixels side by side, as a kernel for grey does");
        else if (const auto of_size = doubt_of_size())
            opinion.assumptions.push_back(*of_size);
        else if (const auto of_places = doubt_of_places(trial))
            opinion.assumptions.push_back(*of_places);
    }

    /// The output's size is a guess even where no word says so.
    [[nodiscard]] std::optional<Assumption> doubt_of_size() const {
        if (has_stated_size())
            return std::nullopt;
        if (dependence.map && !dependence.fits)
            return Assumption{"its picture is not of its output's size",
                              fmt::format("try :@out-size={},{}",
                                          scaled_side("w", (*dependence.map)[0].scale),
                                          scaled_side("h", (*dependence.map)[1].scale))};
        if (resamples())
            return Assumption{"it scales its picture to whatever size its output has",
                              "add :@out-size=WIDTH,HEIGHT, or :@out-size=w,h"};
        if (cover.count > 0 && !cover.is_balanced() && cover.left <= 3 && cover.top <= 3)
            return Assumption{
                fmt::format("it writes only {}% of {}, at its top left",
                            100 * cover.count / cover.size.pixels(), quote(output_name())),
                "try @out-size, @range or @layout, or new(NAME,COUNT) if that is no picture"};
        return std::nullopt;
    }

    /// Its trial says little of what it does with the data that it really gets.
    [[nodiscard]] bool has_stand_ins() const {
        return built_.context.follows_kernel ||
               std::ranges::any_of(kernel_.named,
                                   [](const NamedArgument& other) { return !other.is_new; });
    }

    /// A band that grows with the picture comes of a range that is too short.
    [[nodiscard]] bool writes_all_but_a_band() const {
        const auto [width, height] = cover.size;
        if (cover.count == 0 || 4 * std::max(cover.left, cover.right) >= width ||
            4 * std::max(cover.top, cover.bottom) >= height)
            return false;
        // A turned picture leaves corners, of any size.
        if (dependence.moves && !cover.rectangular)
            return true;
        return std::ranges::all_of(PixelTrial::stretched(binding_, sizes_[0]), [&](ImageSize size) {
            const Coverage larger = PixelTrial(executor_, binding_, size).coverage();
            // In place, a pixel may keep its value by chance.
            return larger.right <= cover.right + 1 && larger.bottom <= cover.bottom + 1;
        });
    }

    [[nodiscard]] bool has_stated_size() const {
        return !is_open("@out-size") || binding_.options.has_fixed_size();
    }

    /// Whether it asks for its output's size, and would fit its picture into any other.
    [[nodiscard]] bool resamples() const {
        const auto is_told = [&](const KernelParameter& each) {
            return (role_of(each) == Role::width || role_of(each) == Role::extent) &&
                   meaning_of(each.name()).direction == Direction::out;
        };
        const Usage& usage = built_.usage;
        if (binding_.options.resizes() || !kernel_.input || kernel_.in_place() ||
            kernel_.repeat > 1 || !cover.is_full() || !dependence.map ||
            !(std::ranges::any_of(built_.parameters, is_told) ||
              (kernel_.out.texel &&
               (usage.mentions("get_image_width") || usage.mentions("get_image_dim") ||
                usage.mentions("get_global_size")))) ||
            !is_among(binding_.options.range, {"pixels", "swapped", "linear"}))
            return false;
        // An image that is larger is safe to write to, and a buffer has its bands.
        Words words = choice_.words;
        words.set({"@out-size", "w+20,h+20"});
        const Binding larger = binder_.bind(words);
        if (PixelTrial(executor_, larger, sizes_[0]).overrun())
            return false;
        const Dependence other = measure_dependence(executor_, larger, sizes_[0]);
        return other.map && (*other.map)[0].scale > 1.05 && (*other.map)[1].scale > 1.05;
    }

    /// A new picture with more channels than the kernel makes is written only at its start.
    [[nodiscard]] std::optional<std::string> short_picture(PixelTrial& trial) const {
        for (const NamedArgument& other : kernel_.named) {
            if (!other.is_new || other.is_array || other.storage.channels() == 1 ||
                !is_open("@further"))
                continue;
            const Bytes bytes = trial.run(trial.launch_on(Pattern::noise)).memory[other.index];
            const auto last = std::ranges::find_if(bytes.rbegin(), bytes.rend(),
                                                   [](auto byte) { return byte != 0; });
            if (last != bytes.rend() && 2 * (last - bytes.rbegin()) > std::ssize(bytes))
                return other.name;
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<Assumption> doubt_of_places(PixelTrial& trial) const {
        const std::string confirm = "or give the whole binding if it is right";
        if (cover.count == 0 && !has_stand_ins())
            return Assumption{
                fmt::format("it changed nothing in {} on a trial picture", quote(output_name())),
                "@input and @output name those buffers, and @out-size gives the output's size"};
        if (const auto name = short_picture(trial))
            return Assumption{fmt::format("it writes only the start of {}", quote("@" + *name)),
                              "try :@further=gray"};
        if (kernel_.guess.empty() || (has_stand_ins() && !dependence.responds))
            return std::nullopt;
        if (!writes_all_but_a_band())
            return Assumption{fmt::format("it writes only {}% of {}",
                                          100 * cover.count / cover.size.pixels(),
                                          quote(output_name())),
                              "try @layout, @range or @out-size, " + confirm};
        if (kernel_.input && !dependence.responds && !kernel_.in_place())
            return Assumption{
                "no change of its input changes its picture",
                "try @scale, @layout, @sampler or @alpha=kernel, or other values for its arguments",
                is_real(kernel_.in.sample) ? Assumption::Matters::for_shades
                                           : Assumption::Matters::always};
        // An output of a stated size may be a part of the input.
        if (!has_stated_size() && !has_stand_ins() &&
            !(dependence.reads_all && reads_to_the_end(trial)))
            return Assumption{"it reads only a part of its input",
                              "try @layout or @out-size, " + confirm};
        if (!dependence.is_coherent)
            return Assumption{"it scatters pixels that lie side by side",
                              "try @layout, @pad or @out-size, " + confirm};
        const Pad shift = dependence.shift();
        if (dependence.spreads() && is_open("@pad") && !binding_.options.resizes() &&
            (kernel_.pad.is_none() ? shift.x < 0 && shift.y < 0 : !shift.is_none()))
            return Assumption{
                fmt::format("it shifts the picture by {},{} pixels", shift.x, shift.y),
                fmt::format("try :@pad={},{}, {}", std::max(kernel_.pad.x - shift.x, 0),
                            std::max(kernel_.pad.y - shift.y, 0), confirm)};
        return std::nullopt;
    }

    Executor& executor_;
    Binder& binder_;
    const Choice& choice_;
    Binding binding_;
    const UserKernel& kernel_;
    const BuiltKernel& built_;
    std::vector<ImageSize> sizes_;
};

} // namespace

Opinion prove_binding(Executor& executor, Binder& binder, const Choice& choice,
                      const FatalStages& fatal) {
    const Binding binding = binder.bind(choice.words);
    std::optional<Proof> proof(std::in_place, executor, binder, choice, TrialSize::small);
    // A crop of 200 pixels, or a wide border, must not be blamed on a trial picture of 61.
    const TrialSize room = PixelTrial::room_for_numbers(binding);
    const bool is_in_doubt = !proof->opinion.assumptions.empty();
    if (!proof->holds() && !binding.options.size && (is_in_doubt || room != TrialSize::small))
        proof.emplace(executor, binder, choice, std::max(room, TrialSize::medium));

    Opinion opinion = proof->opinion;
    if (opinion.refusal.empty() && binding.kernel->output && !opinion.varies) {
        Choice measured = choice;
        measured.dependence = proof->dependence;
        Reading reading(executor, binder, std::move(measured));
        doubt_readings(reading, proof->cover);
        if (opinion.faults.empty())
            doubt_groups(reading, fatal);
        std::ranges::copy(reading.choice().doubts, std::back_inserter(opinion.assumptions));
    }
    enter_stage("");
    return opinion;
}

} // namespace clfilter
