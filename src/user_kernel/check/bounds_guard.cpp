#include "user_kernel/check/bounds_guard.hpp"

#include "base/random.hpp"
#include "base/text.hpp"
#include "user_kernel/check/image_margin.hpp"
#include "user_kernel/check/trial.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// What further ids in one dimension do.
enum class Harm { none, limited, growing };

class GuardTest {
public:
    GuardTest(Executor& executor, const Binding& binding)
        : executor_(executor), binding_(binding), entry_(binding.kernel->entry),
          exact_(PixelTrial(executor, binding, PixelTrial::room_for_numbers(binding))
                     .launch_on(Pattern::noise)),
          range_(exact_.ids.range) {}

    BoundsGuard run() {
        if (binding_.kernel->out.texel && is_among(binding_.options.range, {"pixels", "swapped"}) &&
            2 * std::max(step(0), step(1)) <= ImageMargin::width)
            margin_ = ImageMargin::add(entry_, exact_);
        if (binding_.built->usage.dimensions == 0 || !can_see_harm())
            return {};
        plain_ = result_of(exact_);
        if (plain_.overrun && margin_ && binding_.options.rounding == Rounding::range)
            return wrong(damage_of(plain_), "compare both ids with the image's size");
        if (plain_.overrun || result_of(exact_).memory != plain_.memory)
            return {};
        std::vector<Harm> harms;
        int culprit = -1;
        for (int d = 0; d < std::min(range_.dimensions, 2); ++d) {
            // No host has to round up to groups of 1.
            if (range_.local.at(d) == 1)
                continue;
            const Harm harm = harms.emplace_back(harm_along(d));
            if (harm == Harm::limited)
                return wrong(
                    fmt::format("the first ids past the range in dimension {} get through, and {}",
                                d, damage_),
                    "> may stand for >=, or <= for <");
            culprit = harm == Harm::growing ? d : culprit;
        }
        if (culprit < 0)
            return {BoundsGuard::Kind::sound};
        if (std::ranges::count(harms, Harm::none) > 0 && knows_both_sides())
            return wrong(fmt::format("it does not check id {}, and {}", culprit, damage_),
                         "check both ids");
        if (harms.size() == 2 && std::ranges::count(harms, Harm::none) == 0 && spares_far_corner())
            return wrong("it stops only ids that are past the range in both dimensions, and " +
                             damage_,
                         "&& may stand for ||");
        return {BoundsGuard::Kind::missing,
                entry_.label +
                    " has no bounds guard, so it needs an exact range; under a host that rounds "
                    "the range up to whole work-groups, " +
                    damage_};
    }

private:
    [[nodiscard]] BoundsGuard wrong(const std::string& fault, const char* hint) const {
        return {BoundsGuard::Kind::wrong,
                fmt::format("{} has a wrong bounds guard: under a host that rounds the range up to "
                            "whole work-groups, {}; {}",
                            entry_.label, fault, hint)};
    }

    [[nodiscard]] std::size_t step(int d) const {
        return round_up<std::size_t>(8, std::max<std::size_t>(range_.local.at(d), 1));
    }

    /// What the further ids write must land inside the bands, or in a margin.
    [[nodiscard]] bool can_see_harm() const {
        const int last = std::min(range_.dimensions, 2) - 1;
        return std::ranges::none_of(exact_.arguments, [&](const UserArgument& argument) {
            if (argument.kind == UserArgument::Kind::image)
                return argument.writable && !margin_;
            const std::size_t ids =
                std::max<std::size_t>(std::min(range_.global[0], range_.global.at(last)), 1);
            return argument.size / ids * 2 * std::max(step(0), step(last)) > band_around(argument);
        });
    }

    [[nodiscard]] bool knows_both_sides() const {
        const auto has = [&](Role role) {
            return std::ranges::any_of(
                binding_.built->parameters,
                [&](const KernelParameter& each) { return role_of(each) == role; });
        };
        return (has(Role::width) && has(Role::height)) || margin_;
    }

    /// What it reads outside are zeros, which are safe as indexes.
    RunResult result_of(const UserLaunch& launch) {
        RunResult result = run_once(
            executor_, entry_, launch, [&](int argument, Side, std::span<std::uint8_t> band) {
                const auto& parameter = binding_.built->parameters[argument];
                if (argument == binding_.kernel->output ||
                    binding_.built->usage.exposed.contains(parameter.name()))
                    Random(1).fill(band);
            });
        if (margin_ && !result.overrun)
            result.overrun = margin_->overrun(launch, result);
        return result;
    }

    [[nodiscard]] std::string damage_of(const RunResult& result) const {
        if (!result.overrun)
            return "its result changes";
        const UserArgument& argument = exact_.arguments[result.overrun->argument];
        return fmt::format("it writes {} of {}",
                           argument.kind == UserArgument::Kind::image
                               ? "outside"
                               : result.overrun->breach.describe(),
                           quote(argument.name));
    }

    [[nodiscard]] bool is_harmless(const RunResult& result) const {
        return !result.overrun && result.memory == plain_.memory;
    }

    Harm harm_along(int d) {
        UserLaunch launch = exact_;
        launch.ids.range.global.at(d) += step(d);
        const RunResult near = result_of(launch);
        if (is_harmless(near))
            return Harm::none;
        damage_ = damage_of(near);
        launch.ids.range.global.at(d) += step(d);
        const RunResult far = result_of(launch);
        const auto reach = [](const RunResult& result) {
            return result.overrun ? result.overrun->breach.bytes : 0;
        };
        // Without a write outside, items that race for the same pixels may hide a limit.
        const bool grows = far.overrun ? reach(far) > reach(near) + 1 : far.memory != near.memory;
        return grows ? Harm::growing : Harm::limited;
    }

    bool spares_far_corner() {
        if (!exact_.ids.may_split)
            return false;
        UserLaunch launch = exact_;
        NdRange& range = launch.ids.range;
        for (const int d : {0, 1}) {
            range.offset.at(d) += range.global.at(d) + step(d);
            range.global.at(d) = 2;
        }
        const RunResult result = result_of(launch);
        for (std::size_t index = 0; index < result.memory.size(); ++index) {
            Bytes before = launch.arguments[index].bytes;
            before.resize(result.memory[index].size());
            if (result.memory[index] != before)
                return false;
        }
        return !result.overrun;
    }

    Executor& executor_;
    const Binding& binding_;
    EntryPoint entry_;
    UserLaunch exact_;
    NdRange range_;
    std::optional<ImageMargin> margin_;
    RunResult plain_;
    std::string damage_; ///< Of the latest dimension in which there was any.
};

} // namespace

BoundsGuard test_bounds_guard(Executor& executor, const Binding& binding) {
    const auto hush = executor.reporter().hush(Chatter::trial);
    return GuardTest(executor, binding).run();
}

} // namespace clfilter
