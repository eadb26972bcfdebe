#include "user_kernel/check/check.hpp"

#include "base/text.hpp"
#include "image/measure/difference.hpp"
#include "user_kernel/check/bounds_guard.hpp"
#include "user_kernel/check/pitch.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

class Checker {
public:
    Checker(Executor& executor, const Binding& binding, TrialSize size)
        : executor_(executor), binding_(binding), kernel_(*binding.kernel),
          sizes_(PixelTrial::sizes_for(binding, size)) {}

    std::vector<Finding> run(const Image* own) && {
        for (const ImageSize size : sizes_)
            check_memory(PixelTrial(executor_, binding_, size).pattern(Pattern::noise));
        // An index that comes from the pixels is largest on white.
        check_memory(PixelTrial(executor_, binding_, sizes_[0]).pattern(Pattern::extremes));
        if (own)
            check_memory(*own);
        PixelTrial trial(executor_, binding_, sizes_[0]);
        const Coverage cover = trial.coverage();
        const auto wrong_pitch = find_wrong_pitch(binding_, trial, cover);
        if (wrong_pitch)
            add(Severity::error,
                *wrong_pitch + "; a row is the width times the channels, never the height");
        else if (kernel_.output)
            check_coverage(cover);
        if (kernel_.output) {
            check_alpha(trial, cover);
            check_scale(trial);
            check_start(cover);
        }
        check_numbers(trial);
        if (reported_.contains("overrun") || wrong_pitch)
            return std::move(findings_);
        // The order of atomic functions may rightly change a result.
        if (varies_ || order_matters())
            add(binding_.built->usage.counted.empty() ? Severity::error : Severity::warning,
                "gives results that vary between runs: items race for the same memory, or it reads "
                "a variable that was never set");
        else if (kernel_.halo && reported_.empty())
            check_halo();
        return std::move(findings_);
    }

private:
    void add(Severity severity, const std::string& text) {
        findings_.push_back({severity, kernel_.entry.label + " " + text});
    }

    [[nodiscard]] std::string name_of(std::optional<int> argument) const {
        return quote(binding_.built->parameters[argument.value()].name());
    }

    void check_memory(const Image& input) {
        PixelTrial trial(executor_, binding_, {input.width(), input.height()});
        const MemoryFaults faults = trial.memory_faults(input);
        const auto kinds = faults.describe(kernel_.entry, trial.plan().launch);
        const auto sentences = trial.describe(faults);
        for (std::size_t i = 0; i < sentences.size(); ++i)
            if (reported_.insert(faults.overrun ? "overrun" : kinds[i]).second)
                findings_.push_back({Severity::error, under_guess(kernel_.guess, sentences[i])});
        varies_ |= faults.varies;
    }

    void check_start(const Coverage& cover) {
        const BuiltKernel& built = *binding_.built;
        if (cover.reads_start && !varies_ && !built.words.find("@start") && kernel_.repeat == 1 &&
            built.usage.counted.empty())
            add(Severity::error,
                fmt::format("reads {} before anything is written there; if its host fills it "
                            "first, add :@start=zeros or :@start=input",
                            name_of(kernel_.output)));
    }

    void check_coverage(const Coverage& cover) {
        const ImageSize size = cover.size;
        // Where it works in place, a pixel that keeps its value looks the same as a skipped one.
        if (cover.is_full() || (kernel_.in_place() && cover.count > 0 &&
                                cover.left + cover.top + cover.right + cover.bottom == 0))
            return;
        add(Severity::warning,
            fmt::format(
                "leaves {} of {}x{} pixels of {} unwritten{}; they {}", size.pixels() - cover.count,
                size.width, size.height, name_of(kernel_.output),
                cover.rectangular
                    ? fmt::format(" (a border of {} left, {} above, {} right and {} below)",
                                  cover.left, cover.top, cover.right, cover.bottom)
                    : "",
                kernel_.starts_as_input && !binding_.options.resizes() ? "keep the input's values"
                                                                       : "stay zero"));
    }

    void check_alpha(PixelTrial& trial, const Coverage& cover) {
        const Image picture = trial.picture(Pattern::noise);
        int clear = 0;
        for (std::size_t at = 3; at < picture.bytes().size(); at += 4)
            clear += picture.bytes()[at] == 0 ? 1 : 0;
        if (2 * clear > cover.count &&
            (kernel_.alpha == AlphaSource::input || clear >= cover.count))
            add(Severity::warning,
                fmt::format("zeroes the alpha of {}; {}", name_of(kernel_.output),
                            kernel_.alpha == AlphaSource::input
                                ? "clfilter keeps the input's, but another host would show nothing"
                                : "under @alpha=kernel the picture is invisible"));
    }

    /// Reals may overshoot white, but not most of them and not by far.
    void check_scale(PixelTrial& trial) {
        const Storage& out = kernel_.out;
        if (!is_real(out.sample) || out.white != 1)
            return;
        const auto numbers = trial.numbers(Pattern::noise, kernel_.output.value(), out);
        if (2 * std::ranges::count_if(numbers, [](double number) { return number > 16; }) >
            std::ssize(numbers))
            add(Severity::warning,
                fmt::format("writes values far above white, which is 1, to {}; for levels from 0 "
                            "to 255 add :@scale=255",
                            name_of(kernel_.output)));
    }

    /// A NaN on a flat patch may be meant, as the angle of no slope.
    void check_numbers(PixelTrial& trial) {
        std::vector<std::pair<int, Storage>> outputs;
        if (kernel_.output)
            outputs.emplace_back(*kernel_.output, kernel_.out);
        for (const NamedArgument& other : kernel_.named) {
            if (other.is_array && !other.is_new)
                return; // The zeros that stand for it may be the cause.
            if (other.is_new)
                outputs.emplace_back(other.index, other.is_array
                                                      ? Storage{Layout::gray, other.storage.sample}
                                                      : other.storage);
        }
        for (const auto& [argument, storage] : outputs) {
            for (const Pattern pattern : {Pattern::noise, Pattern::patches}) {
                const auto numbers = is_real(storage.sample)
                                         ? trial.numbers(pattern, argument, storage)
                                         : std::vector<double>();
                const auto count = std::ranges::count_if(
                    numbers, [](double number) { return std::isnan(number); });
                if (count == 0)
                    continue;
                add(pattern == Pattern::noise ? Severity::error : Severity::warning,
                    fmt::format("writes {} of {} values of {} as NaN, which is not a number, on {}",
                                count, numbers.size(), name_of(argument),
                                pattern == Pattern::noise ? "noise" : "flat patches"));
                break;
            }
        }
    }

    /// A CPU runs items in much the same order each time, so the order is also turned round.
    bool order_matters() {
        const ImageSize size =
            binding_.options.size.value_or(ImageSize{sizes_[0].width + 96, sizes_[0].height});
        PixelTrial trial(executor_, binding_, size);
        UserLaunch launch = trial.launch_on(Pattern::noise);
        const RunResult first = trial.run(launch);
        for (int round = 0; round < 6; ++round) {
            launch.ids.backward = round % 2 == 0;
            if (trial.run(launch).memory != first.memory)
                return true;
        }
        return false;
    }

    void check_halo() {
        const int halo = kernel_.halo.value_or(0);
        const Image noise =
            PixelTrial(executor_, binding_, {sizes_[0].height, sizes_[0].width + 4 * halo})
                .pattern(Pattern::noise);
        const auto result = [&](int strip_rows) {
            return executor_.run(binding_.plan(), noise, {.strip_rows = strip_rows});
        };
        if (const auto first = difference(result(noise.height()), result(3), 0).first)
            add(Severity::warning,
                fmt::format(
                    "has a false @halo={}: in strips, pixel ({}, {}) changes; it reads more "
                    "rows than that, or depends on the row's number or the height",
                    halo, first->x, first->y));
    }

    Executor& executor_;
    const Binding& binding_;
    const UserKernel& kernel_;
    std::vector<ImageSize> sizes_;
    std::set<std::string> reported_;
    bool varies_ = false;
    std::vector<Finding> findings_;
};

} // namespace

KernelCheck check_kernel(Executor& executor, const Binding& binding, const Image* own) {
    const auto hush = executor.reporter().hush(Chatter::trial);
    if (executor.engine().device().is_simulator()) {
        // More than one 16x16 group each way.
        PixelTrial(executor, binding, binding.options.size.value_or(ImageSize{23, 19}))
            .picture(Pattern::extremes);
        if (own)
            PixelTrial(executor, binding, {own->width(), own->height()}).picture(*own);
        return {};
    }
    KernelCheck check{Checker(executor, binding, TrialSize::small).run(own)};
    if (const TrialSize room = PixelTrial::room_for_numbers(binding);
        !check.findings.empty() && room != TrialSize::small)
        check.findings = Checker(executor, binding, room).run(own);
    // A kernel that strays under its own range would do so under any.
    if (std::ranges::count(check.findings, Severity::error, &Finding::severity) > 0)
        return check;
    const auto [kind, message] = test_bounds_guard(executor, binding);
    check.has_guard = kind == BoundsGuard::Kind::sound;
    if (!message.empty())
        check.findings.push_back(
            {kind == BoundsGuard::Kind::wrong ? Severity::error : Severity::warning, message});
    return check;
}

} // namespace clfilter
