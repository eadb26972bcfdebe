#include "user_kernel/infer/refinement.hpp"

#include "image/convert.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

class Refiner {
public:
    Refiner(Executor& executor, Binder& binder, Choice choice)
        : executor_(executor), binder_(binder), choice_(std::move(choice)), words_(choice_.words),
          binding_(binder.bind(words_)) {}

    Choice run() && {
        if (!binding_.kernel->output)
            return std::move(choice_);
        if (std::ranges::count(binder_.kernel().parameters, UserArgument::Kind::sampler,
                               &KernelParameter::kind) > 0)
            take_if_it_shows_more("@sampler", "normalized,clamp-to-edge,nearest");
        if (binding_.kernel->in.sample == Scalar::u16)
            take_if_it_shows_more("@scale", "65535");
        if (!words_.find("@scale"))
            take_if_it_shows_more("@scale", "255");
        if (is_open("@layout") && is_open("@out") && reads_one_channel())
            take_grey_image();
        const bool moves = dependence().moves;
        if (is_open("@alpha") && binding_.kernel->input && binding_.kernel->in.channels() == 4 &&
            binding_.kernel->out.channels() == 4) {
            if ((binding_.options.resizes() || (moves && !dependence().mixes_channels())) &&
                filters_alpha())
                words_.set({"@alpha", "filtered"});
            else if (makes_only_alpha(TrialSize::small) || makes_only_alpha(TrialSize::large))
                words_.set({"@alpha", "kernel"});
        }
        if (is_open("@start") && !binding_.options.resizes() && !binding_.kernel->in_place())
            choose_start(moves);
        if (moves_whole_words()) {
            words_.set({"@layout", "each"});
            words_.suggest("@alpha", "filtered");
        }
        return std::move(choice_);
    }

private:
    const Dependence& dependence() {
        if (!choice_.dependence) {
            choice_.size = PixelTrial::sizes_for(binding_)[0];
            choice_.dependence = measure_dependence(executor_, binding_, choice_.size);
        }
        return *choice_.dependence;
    }

    void take(Words words) {
        words_ = std::move(words);
        binding_ = binder_.bind(words_);
        choice_.dependence.reset();
    }

    void choose_start(bool moves) {
        const UserKernel& kernel = *binding_.kernel;
        const Coverage cover = PixelTrial(executor_, binding_).coverage();
        // A copy of the input would be the only conversion between it and the kernel before it.
        const bool saves_a_copy =
            binder_.kernel().context.follows_kernel && kernel.in != kernel.out && writes_all();
        // The input has no place beside pixels that have moved.
        if (saves_a_copy || (cover.reads_start && kernel.repeat == 1) ||
            (moves && !cover.is_full()))
            words_.set({"@start", "zeros"});
        else if (!cover.rectangular || !cover.reaches_blue)
            words_.set({"@start", "input"});
    }

    /// Whether it computes with the first channel of an image alone, and does not just pick it.
    bool reads_one_channel() {
        if (!binding_.kernel->input || !binding_.kernel->in.texel ||
            !dependence().reads_channel(0) || dependence().reads_channel(1) ||
            dependence().reads_channel(2))
            return false;
        PixelTrial trial(executor_, binding_);
        const Image noise = trial.pattern(Pattern::noise);
        const Image result = trial.picture(noise);
        bool picks = !binding_.options.resizes();
        for (int x = 0; picks && x < noise.width(); ++x)
            picks = result.at(x, noise.height() / 2, 0) == noise.at(x, noise.height() / 2, 0);
        return !picks;
    }

    void take_grey_image() {
        const auto& effect = dependence().effect[0];
        Words words = words_;
        words.set({"@layout", "gray"});
        if (binding_.kernel->out.texel && effect[1] == effect[2] &&
            (effect[1] == 0 || effect[1] == effect[0]))
            words.set({"@out", "gray"});
        take(std::move(words));
    }

    /// A kernel that only moves 32-bit words suits packed colour as well as grey. Each channel in
    /// turn then gives the picture of either host.
    [[nodiscard]] bool moves_whole_words() const {
        const UserKernel& kernel = *binding_.kernel;
        const BuiltKernel& built = binder_.kernel();
        if (!is_open("@layout") || !is_open("@out") || !is_open("@packed") || !kernel.input ||
            !kernel.named.empty() || binding_.only_size || built.context.follows_kernel ||
            built.context.precedes_kernel || kernel.in != kernel.out || kernel.in.channels() > 1 ||
            !could_be_packed(built.parameters[*kernel.input]))
            return false;
        const Binding packed =
            binder_.bind(words_.with(Words::parse("@layout=rgba:@out=rgba:@packed=yes")));
        PixelTrial as_colour(executor_, packed);
        PixelTrial as_grey(executor_, binding_);
        const Image noise = as_grey.pattern(Pattern::noise);
        const Image colour = as_colour.picture(noise);
        for (int c = 0; c < 3; ++c) {
            Image channel = noise;
            for (std::size_t at = 0; at < channel.bytes().size(); ++at)
                channel.bytes()[at] = noise.bytes()[at / 3 * 3 + c];
            const Image grey = as_grey.picture(channel);
            for (std::size_t at = c; at < grey.bytes().size(); at += 4)
                if (grey.bytes()[at] != colour.bytes()[at])
                    return false;
        }
        return true;
    }

    [[nodiscard]] bool writes_all() const {
        PixelTrial trial(executor_, binding_, TrialSize::medium);
        const int output = binding_.kernel->output.value();
        return std::ranges::all_of(
            std::array{Pattern::noise, Pattern::patches}, [&](Pattern pattern) {
                const Image input = trial.pattern(pattern);
                return trial.run(trial.launch_on(input, trial.pattern(Pattern::noise, 2)))
                           .memory[output] ==
                       trial.run(trial.launch_on(input, trial.pattern(Pattern::noise, 3)))
                           .memory[output];
            });
    }

    [[nodiscard]] bool is_open(const char* option) const {
        return !binder_.kernel().words.find(option);
    }

    void take_if_it_shows_more(const char* option, const char* value) {
        if (!is_open(option))
            return;
        Words words = words_;
        words.set({option, value});
        const Binding other = binder_.bind(words);
        const bool changes = option != std::string_view("@scale") ||
                             other.kernel->in != binding_.kernel->in ||
                             other.kernel->out != binding_.kernel->out;
        PixelTrial own(executor_, binding_);
        PixelTrial rival(executor_, other);
        const auto shows_nothing = [&] {
            return contrast_of(own) <= 16 ||
                   (keeps_colours(own, Pattern::noise) && !keeps_colours(rival, Pattern::noise));
        };
        if (changes && shows_nothing() && contrast_of(rival) > 48)
            take(std::move(words));
    }

    /// As a key does: the colours stay, and alpha is the result.
    [[nodiscard]] bool makes_only_alpha(TrialSize size) const {
        if (PixelTrial small(executor_, binding_);
            !keeps_colours(small, Pattern::noise) || !keeps_colours(small, Pattern::patches))
            return false;
        PixelTrial trial(executor_, binding_, size);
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
    [[nodiscard]] bool filters_alpha() const {
        constexpr int alpha = 100;
        PixelTrial trial(executor_, binding_);
        Image input({trial.size().width, trial.size().height, {4, Sample::u8}});
        for (std::size_t at = 0; at < input.bytes().size(); ++at)
            input.bytes()[at] = at % 4 == 3 ? alpha : 2 * alpha;
        const Image result = trial.picture(input);
        return std::abs(result.at(result.width() / 2, result.height() / 2, 3) - alpha) <= 2;
    }

    Executor& executor_;
    Binder& binder_;
    Choice choice_;
    Words& words_;
    Binding binding_;
};

} // namespace

Choice refine(Executor& executor, Binder& binder, Choice choice) {
    return Refiner(executor, binder, std::move(choice)).run();
}

} // namespace clfilter
