#include "user_kernel/run/runners.hpp"

#include "base/controls.hpp"
#include "base/random.hpp"
#include "user_kernel/run/converter.hpp"
#include "user_kernel/run/staged_launch.hpp"

#include <algorithm>
#include <set>

namespace clfilter {
namespace {

using Operands = std::vector<Operand>;

/// Whether a conversion has lost so much that the picture is no longer the kernel's. A sharpened or
/// brightened picture is clipped too, but by less.
void add_doubts(std::vector<Doubt>& doubts, const Tally& tally, const std::string& label,
                bool rounds) {
    if (tally[TALLY_NOT_NUMBER] != 0)
        doubts.push_back(
            {Doubt::Kind::not_numbers,
             fmt::format("{} writes values that are not numbers (NaN){}; look for 0/0, "
                         "or a root or logarithm of a negative number",
                         label, rounds ? ", which become black" : "")});
    if (tally[TALLY_INEXACT] != 0 && !rounds)
        doubts.push_back(
            {Doubt::Kind::inexact,
             label + " writes integers above 16777216, which floats hold only roughly"});
    const auto percent = [&](int place) {
        return rounds ? 100 * std::uint64_t{tally.at(place)} / std::max(tally[TALLY_SAMPLED], 1U)
                      : 0;
    };
    const bool is_below = percent(TALLY_BELOW_BLACK) > 25;
    if (is_below || percent(TALLY_ABOVE_WHITE) > 50)
        doubts.push_back(
            {Doubt::Kind::clipped,
             fmt::format("{} writes about {}% of its values {}, where they are clipped; {}to keep "
                         "them add {} depth:float, and to see them {} normalize after that",
                         label, percent(is_below ? TALLY_BELOW_BLACK : TALLY_ABOVE_WHITE),
                         is_below ? "below black" : "above white",
                         is_below ? "" : "try :@scale=255, or ", Control::filter,
                         Control::filter)});
}

bool rounds(const Storage& from, const Storage& to) {
    return from.is_unrounded() && !to.is_unrounded();
}

class LaunchRunner : public PassRunner {
public:
    LaunchRunner(Executor& executor, UserCall call)
        : executor_(executor), call_(std::move(call)), kernel_(call_.kernel),
          storer_(executor, call_.shape), filler_(executor, call_.shape) {}

    void compute(const Operands& inputs, const Operand& /*output*/) override {
        run(inputs, {0, call_.size.height});
    }

    /// The kernel takes `rows` for the whole image.
    void run(const Operands& inputs, RowRange rows) {
        stage(inputs, rows);
        makers_.clear();
        for (const Operand& input : inputs)
            if (const auto* maker = dynamic_cast<const LaunchRunner*>(input.maker))
                makers_.insert(maker);
        fill_pictures(inputs);
        fill_named(inputs);
        staged_->run();
        for (int round = 1; round < kernel_.repeat; ++round) {
            feed_back();
            staged_->run();
        }
    }

    /// `feed` is of what this launch holds.
    [[nodiscard]] Conversion reading(const Feed& feed, const Operands& inputs,
                                     Border border) const {
        const Held& held = feed.held.value();
        const ImageSize told = rows_.size() < call_.size.height ? plan_.in : held.told;
        Conversion conversion{PixelView::to_read(buffer(held.argument), held.storage, told,
                                                 held.pad, held.size, rows_.begin, border)};
        conversion.carries_alpha = !feed.restores_alpha;
        if (feed.alpha)
            conversion.alpha = PixelView::of_plane(inputs[*feed.alpha], border);
        if (feed.alpha_was_stored)
            conversion.alpha_tally = storer_.tally_buffer();
        return conversion;
    }

    [[nodiscard]] const Buffer& buffer(int argument) const { return staged_->buffer(argument); }

    std::vector<Doubt> finish() override {
        check_guards();
        std::vector<Doubt> doubts;
        if (examined_ && call_.picture.held)
            add_doubts(doubts, storer_.tally(), call_.picture.held->label, true);
        else if (examined_ && storer_.tally()[TALLY_OUT_OF_TYPE] != 0)
            doubts.push_back(
                {Doubt::Kind::clipped,
                 fmt::format("{} takes {}, and some of the picture's floats do not fit that; {} "
                             "normalize before it makes them fit",
                             kernel_.entry.label,
                             scalar_names.at(static_cast<int>(kernel_.in.sample)),
                             Control::filter)});
        return doubts;
    }

    /// Whether a NaN that it writes may have come from a picture that the chain was given.
    [[nodiscard]] bool was_given_nan() const {
        return (reads_floats_ &&
                (storer_.tally()[TALLY_NOT_NUMBER] | filler_.tally()[TALLY_NOT_NUMBER]) != 0) ||
               std::ranges::any_of(
                   makers_, [](const LaunchRunner* maker) { return maker->was_given_nan(); });
    }

    static const LaunchRunner& of(const Feed& feed, const Operands& inputs) {
        return dynamic_cast<const LaunchRunner&>(*inputs.at(feed.input).maker);
    }

private:
    void check_guards() const {
        if (const auto overrun = staged_ ? staged_->overrun() : std::nullopt)
            throw Error(Fault::kernel, "{} on {}x{} pixels",
                        under_guess(kernel_.guess, describe(*overrun, kernel_.entry, plan_.launch)),
                        plan_.in.width, plan_.in.height);
    }

    /// Whether an earlier launch has left the very bytes that an argument needs.
    static bool is_ready(const Feed& feed, ImageSize told, Pad pad) {
        return feed.held && feed.is_as_wanted && !feed.restores_alpha && pad.is_none() &&
               feed.held->pad.is_none() && feed.held->told == told && feed.held->size == told;
    }

    [[nodiscard]] ImageSize told_size(const NamedArgument& other) const {
        return other.size.value_or(plan_.in);
    }

    void stage(const Operands& inputs, RowRange rows) {
        if (std::exchange(rows_, rows).size() == rows.size())
            return;
        check_guards();
        staged_.reset();
        plan_ = kernel_.launch_for({call_.size.width, rows.size()}, call_.border);

        borrowed_.clear();
        const auto offer = [&](int index, const Feed& feed) {
            const UserArgument& argument = plan_.launch.arguments[index];
            const Buffer& held = of(feed, inputs).buffer(feed.held->argument);
            if (!argument.writable && argument.planes.empty() && held.size() >= argument.size)
                borrowed_.emplace(index, held);
        };
        if (kernel_.input && kernel_.repeat == 1 && is_ready(call_.picture, plan_.in, kernel_.pad))
            offer(*kernel_.input, call_.picture);
        for (const NamedArgument& other : kernel_.named)
            if (!other.is_new &&
                (other.is_array ||
                 is_ready(call_.named.at(other.index), told_size(other), kernel_.pad_of(other))))
                offer(other.index, call_.named.at(other.index));

        // Noise around an output shows a stray write of any value. An input keeps zeros to be read.
        const auto fill = [&](int argument, Side, std::span<std::uint8_t> band) {
            const auto is_new = [&](const NamedArgument& other) {
                return other.is_new && other.index == argument;
            };
            if (argument == kernel_.output || std::ranges::any_of(kernel_.named, is_new) ||
                std::ranges::count(kernel_.output_planes, argument) > 0)
                Random(1).fill(band);
        };
        staged_.emplace(executor_, kernel_.entry, plan_.launch, fill, borrowed_,
                        StagedLaunch::Memory::kept);
    }

    /// From `feed` into all of an argument. `wanted` is how the kernel would take it as an input.
    [[nodiscard]] Conversion filling(const Feed& feed, const Operands& inputs,
                                     const Storage& wanted, PixelView to, Pad pad) {
        Conversion conversion =
            feed.held ? of(feed, inputs).reading(feed, inputs, call_.border)
                      : Conversion{PixelView::of_plane(inputs[feed.input], call_.border)};
        if (feed.held && feed.is_as_wanted)
            conversion.from.form.white = wanted.white;
        conversion.examines = !feed.held && is_real(conversion.from.form.sample);
        reads_floats_ |= conversion.examines;
        conversion.to = std::move(to);
        conversion.left = -pad.x;
        conversion.top = rows_.begin - pad.y;
        return conversion;
    }

    void fill_pictures(const Operands& inputs) {
        const bool starts_as_input = kernel_.output && kernel_.starts_as_input &&
                                     !kernel_.in_place() && plan_.out == plan_.in;
        const bool is_twin =
            starts_as_input && kernel_.input && kernel_.pad.is_none() && kernel_.in == kernel_.out;
        if (kernel_.input && !borrowed_.contains(*kernel_.input)) {
            Conversion conversion = filling(
                call_.picture, inputs, kernel_.in,
                PixelView::to_write(buffer(*kernel_.input), kernel_.in, plan_.in, kernel_.pad),
                kernel_.pad);
            examined_ = rounds(conversion.from.form, kernel_.in) ||
                        (conversion.examines && !is_real(kernel_.in.sample));
            conversion.examines |= examined_;
            if (is_twin)
                conversion.twin = buffer(*kernel_.output);
            storer_.run(conversion);
        } else if (is_twin) {
            const Buffer& out = buffer(*kernel_.output);
            executor_.queue().copy(buffer(*kernel_.input), out, out.size());
        }
        // What an earlier strip has left there must not show through.
        if (!starts_as_input && kernel_.output && !kernel_.in_place() && rows_.begin > 0)
            executor_.queue().zero(buffer(*kernel_.output), 0, buffer(*kernel_.output).size());
        if (starts_as_input && !is_twin)
            filler_.run(filling(
                call_.picture, inputs, kernel_.in,
                PixelView::to_write(buffer(*kernel_.output), kernel_.out, plan_.out, {}), {}));
    }

    void fill_named(const Operands& inputs) {
        for (const NamedArgument& other : kernel_.named) {
            const Buffer& to = buffer(other.index);
            if (other.is_new) {
                executor_.queue().zero(to, 0, to.size());
                continue;
            }
            const Feed& feed = call_.named.at(other.index);
            const Pad pad = kernel_.pad_of(other);
            if (borrowed_.contains(other.index))
                continue;
            if (other.is_array)
                executor_.queue().copy(of(feed, inputs).buffer(feed.held.value().argument), to,
                                       to.size());
            else
                filler_.run(filling(feed, inputs, other.storage,
                                    PixelView::to_write(to, other.storage, told_size(other), pad),
                                    pad));
        }
    }

    /// Makes the output the next input. It also stays, as what the next output starts from.
    void feed_back() {
        Buffer from = buffer(kernel_.output.value());
        if (kernel_.in_place() && kernel_.pad.is_none() && plan_.in == call_.size)
            return;
        if (kernel_.in_place()) {
            if (spare_.size() == 0)
                spare_ = Buffer(executor_.engine().context(), from.size());
            executor_.queue().copy(from, spare_, from.size());
            from = spare_;
        }
        filler_.run(
            {PixelView::to_read(from, kernel_.out, plan_.out, kernel_.output_pad(), call_.size, 0,
                                call_.border),
             PixelView::to_write(buffer(kernel_.input.value()), kernel_.in, plan_.in, kernel_.pad),
             -kernel_.pad.x, -kernel_.pad.y});
    }

    Executor& executor_;
    UserCall call_;
    const UserKernel& kernel_;
    PixelConverter storer_; ///< Of the input alone, so that its tally is about that.
    PixelConverter filler_;
    bool examined_ = false; ///< Whether the input may have lost something on its way in.
    bool reads_floats_ = false;
    std::set<const LaunchRunner*> makers_; ///< Of what it is given.
    RowRange rows_;
    PixelLaunch plan_;
    std::map<int, Buffer> borrowed_;
    std::optional<StagedLaunch> staged_;
    Buffer spare_;
};

class LoadRunner : public PassRunner {
public:
    LoadRunner(Executor& executor, Feed feed, Shape shape)
        : feed_(std::move(feed)), converter_(executor, shape) {}

    void compute(const Operands& inputs, const Operand& output) override {
        load(LaunchRunner::of(feed_, inputs), inputs, output);
    }

    void load(const LaunchRunner& launch, const Operands& inputs, const Operand& output) {
        Conversion conversion = launch.reading(feed_, inputs, Border::clamp);
        conversion.to = PixelView::of_plane(output, Border::clamp);
        const Storage& from = conversion.from.form;
        rounds_ = rounds(from, conversion.to.form);
        conversion.examines = from.is_unrounded();
        launch_ = conversion.examines ? &launch : nullptr;
        converter_.run(conversion);
    }

    std::vector<Doubt> finish() override {
        std::vector<Doubt> doubts;
        if (!launch_)
            return doubts;
        Tally tally = converter_.tally();
        if (!rounds_ && tally[TALLY_NOT_NUMBER] != 0 && launch_->was_given_nan())
            tally[TALLY_NOT_NUMBER] = 0;
        add_doubts(doubts, tally, feed_.held.value().label, rounds_);
        return doubts;
    }

private:
    Feed feed_;
    PixelConverter converter_;
    const LaunchRunner* launch_ = nullptr; ///< Set if its numbers were examined.
    bool rounds_ = false;
};

class StreamRunner : public PassRunner {
public:
    StreamRunner(Executor& executor, const UserCall& call, const Feed& result)
        : height_(call.size.height), halo_(call.kernel.halo.value()), launch_(executor, call),
          load_(executor, result, call.shape) {}

    void compute(const Operands& inputs, const Operand& output) override {
        launch_.run(inputs, {std::max(output.rows.begin - halo_, 0),
                             std::min(output.rows.end + halo_, height_)});
        load_.load(launch_, inputs, output);
    }

    std::vector<Doubt> finish() override {
        std::vector<Doubt> doubts = launch_.finish();
        std::ranges::move(load_.finish(), std::back_inserter(doubts));
        return doubts;
    }

private:
    int height_;
    int halo_;
    LaunchRunner launch_;
    LoadRunner load_;
};

} // namespace

std::shared_ptr<PassRunner> start_launch(Executor& executor, const UserCall& call) {
    return std::make_shared<LaunchRunner>(executor, call);
}

std::shared_ptr<PassRunner> start_load(Executor& executor, const Feed& feed, Shape shape) {
    return std::make_shared<LoadRunner>(executor, feed, shape);
}

std::shared_ptr<PassRunner> start_stream(Executor& executor, const UserCall& call,
                                         const Feed& result) {
    return std::make_shared<StreamRunner>(executor, call, result);
}

} // namespace clfilter
