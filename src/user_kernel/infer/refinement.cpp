#include "user_kernel/infer/refinement.hpp"

#include "image/convert.hpp"
#include "user_kernel/check/trial.hpp"
#include "user_kernel/run/host_pixels.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

class Refiner {
public:
    Refiner(Executor& executor, Binder& binder, Words words)
        : executor_(executor), binder_(binder), words_(std::move(words)),
          binding_(binder.bind(words_)) {}

    Words run() && {
        if (!binding_.kernel->output)
            return std::move(words_);
        if (std::ranges::count(binder_.kernel().parameters, UserArgument::Kind::sampler,
                               &KernelParameter::kind) > 0)
            take_if_it_shows_more("@sampler", "normalized,clamp-to-edge,nearest");
        if (binding_.kernel->in.sample == Scalar::u16)
            take_if_it_shows_more("@scale", "65535");
        if (!words_.find("@scale"))
            take_if_it_shows_more("@scale", "255");
        if (is_open("@alpha") && binding_.kernel->input && binding_.kernel->in.channels() == 4 &&
            binding_.kernel->out.channels() == 4) {
            if (binding_.options.resizes() ? filters_alpha() : moves_pixels() && filters_alpha())
                words_.set({"@alpha", "filtered"});
            else if (makes_only_alpha(TrialSize::small) || makes_only_alpha(TrialSize::large))
                words_.set({"@alpha", "kernel"});
        }
        // A copy of the input would be the only conversion between it and the kernel before it.
        const UserKernel& kernel = *binding_.kernel;
        if (is_open("@start") && binder_.kernel().context.follows_kernel &&
            kernel.in != kernel.out && !binding_.options.resizes() && writes_all())
            words_.set({"@start", "zeros"});
        return std::move(words_);
    }

private:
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

    /// How many levels its pictures span. One that is washed out by far spans none.
    [[nodiscard]] int contrast_of(const Binding& binding) const {
        PixelTrial trial(executor_, binding);
        const UserKernel& kernel = *binding.kernel;
        const auto numbers = trial.numbers(Pattern::noise, kernel.output.value(), kernel.out);
        const auto share_above = [&](double size) {
            const auto count = std::ranges::count_if(
                numbers, [&](double number) { return std::abs(number) > size; });
            return static_cast<double>(count) / static_cast<double>(numbers.size());
        };
        if (share_above(16) > 0.3 || share_above(1.01) > 0.8)
            return 0;
        return std::max(spread_of(trial.picture(Pattern::noise)),
                        spread_of(trial.picture(Pattern::patches)));
    }

    void take_if_it_shows_more(const char* option, const char* value) {
        if (!is_open(option))
            return;
        Words words = words_;
        words.set({option, value});
        Binding other = binder_.bind(words);
        const bool changes = option != std::string_view("@scale") ||
                             other.kernel->in != binding_.kernel->in ||
                             other.kernel->out != binding_.kernel->out;
        const auto shows_nothing = [&] {
            return contrast_of(binding_) <= 16 || (keeps_colours(binding_, Pattern::noise) &&
                                                   !keeps_colours(other, Pattern::noise));
        };
        if (changes && shows_nothing() && contrast_of(other) > 48) {
            words_ = std::move(words);
            binding_ = std::move(other);
        }
    }

    /// As a key does: the colours stay, and alpha is the result.
    [[nodiscard]] bool makes_only_alpha(TrialSize size) const {
        if (!keeps_colours(binding_, Pattern::noise) || !keeps_colours(binding_, Pattern::patches))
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

    [[nodiscard]] bool keeps_colours(const Binding& binding, Pattern pattern) const {
        PixelTrial trial(executor_, binding);
        const Image input = trial.pattern(pattern);
        const Storage seen{binding.kernel->in.layout};
        return !binding.options.resizes() &&
               !differ(trial.picture(input),
                       load_pixels(store_pixels(input, seen, trial.size(), 0, Border::clamp), seen,
                                   trial.size(), 0, trial.size()));
    }

    /// As a mirror or a warp does, whose alpha must move along: it keeps a flat grey, changes a
    /// slope, and unlike a filter of ranks makes the negative of that slope's negative.
    [[nodiscard]] bool moves_pixels() const {
        PixelTrial trial(executor_, binding_);
        const ImageSize size = trial.size();
        const auto through = [&](int start, int gain) {
            Image slope({size.width, size.height, {3, Sample::u8}});
            for (int y = 0; y < size.height; ++y)
                for (int x = 0; x < size.width; ++x)
                    for (int c = 0; c < 3; ++c)
                        slope.set(
                            x, y, c,
                            start + gain * (c == 1 ? 255 * y / size.height : 255 * x / size.width));
            return std::pair(trial.picture(slope), slope);
        };
        const auto [rising, slope] = through(0, 1);
        const Image falling = through(255, -1).first;
        const Image flat = through(77, 0).first;
        bool moves = false;
        for (int y = size.height * 2 / 5; y < size.height * 3 / 5; ++y) {
            for (int x = size.width * 2 / 5; x < size.width * 3 / 5; ++x) {
                for (int c = 0; c < 2; ++c) {
                    if (std::abs(flat.at(x, y, c) - 77) > 1 ||
                        std::abs(rising.at(x, y, c) + falling.at(x, y, c) - 255) > 2)
                        return false;
                    moves |= std::abs(rising.at(x, y, c) - slope.at(x, y, c)) > 8;
                }
            }
        }
        return moves && !mixes_colours(trial);
    }

    static bool mixes_colours(PixelTrial& trial) {
        const Image flat = trial.pattern(Pattern::flat);
        const Image result = trial.picture(flat);
        const int x = flat.width() / 2;
        const int y = flat.height() / 2;
        return std::abs(result.at(x, y, 0) - flat.at(x, y, 0)) +
                   std::abs(result.at(x, y, 1) - flat.at(x, y, 1)) +
                   std::abs(result.at(x, y, 2) - flat.at(x, y, 2)) >
               3;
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
    Words words_;
    Binding binding_;
};

} // namespace

Words refine(Executor& executor, Binder& binder, Words words) {
    return Refiner(executor, binder, std::move(words)).run();
}

} // namespace clfilter
