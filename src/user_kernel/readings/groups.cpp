#include "base/os/launch_watch.hpp"
#include "user_kernel/readings/readings.hpp"

#include <numeric>

namespace clfilter {
namespace {

/// The kernel's picture in other groups, if it writes as many pixels there as in `own`.
std::optional<Image> picture_in_groups(Executor& executor, const Binding& own, const Words& words,
                                       const std::string& group, const FatalStages& fatal) {
    const std::string stage = "groups " + group;
    const std::vector<std::size_t> sides = parse_sizes(group, 1);
    if (fatal.contains(stage) || std::accumulate(sides.begin(), sides.end(), std::size_t{1},
                                                 std::multiplies()) > own.built->largest_group)
        return std::nullopt;
    enter_stage(stage);
    BuiltKernel regrouped = *own.built;
    regrouped.words.set({"@local", group});
    const Binding other = Binder(std::move(regrouped)).bind(words);
    PixelTrial trial(executor, other);
    if (trial.overrun() || trial.coverage().count < PixelTrial(executor, own).coverage().count)
        return std::nullopt;
    return trial.picture(Pattern::noise);
}

/// A dimension in which a guessed range has groups that only repeat the first one's work, and may
/// race with it.
std::optional<int> dimension_of_one_group(Executor& executor, const Binding& binding) {
    const BuiltKernel& built = *binding.built;
    const Usage& usage = built.usage;
    if (!usage.needs_groups || built.words.find("@range") || usage.mentions("get_global_size") ||
        usage.mentions("get_num_groups"))
        return std::nullopt;
    for (const ImageSize size : PixelTrial::stretched(binding, PixelTrial::sizes_for(binding)[0])) {
        PixelTrial trial(executor, binding, size);
        const UserLaunch whole =
            trial.launch_on(trial.pattern(Pattern::noise), trial.pattern(Pattern::noise, 2));
        const NdRange& range = whole.ids.range;
        const int d = range.global[0] * range.local[1] > range.global[1] * range.local[0] ||
                              range.local[1] == 1
                          ? 0
                          : 1;
        if (range.local.at(d) == 0 || range.global.at(d) < 3 * range.local.at(d))
            continue;
        UserLaunch part = whole;
        part.ids.range.global.at(d) = range.local.at(d);
        // It is enough that this leaves as little unwritten.
        const Bytes& start = whole.arguments[binding.kernel->output.value()].bytes;
        const auto unchanged = [&](const UserLaunch& launch) {
            const Bytes after = trial.run(launch).memory[binding.kernel->output.value()];
            return std::inner_product(start.begin(), start.end(), after.begin(), std::size_t{0},
                                      std::plus(), std::equal_to());
        };
        if (const std::size_t left = unchanged(whole);
            2 * left < start.size() && unchanged(part) < left + start.size() / 8)
            return d;
    }
    return std::nullopt;
}

} // namespace

// The kernel is told a larger size than the picture's, which must not show.
void doubt_enlargement(Reading& reading) {
    const BindingOptions& options = reading.binding().options;
    const bool rounds = options.rounding == Rounding::image && reading.is_open("@round");
    if (!reading.is_open("@multiple") || options.size || (!rounds && options.multiple.empty()))
        return;
    const Binding larger = reading.with("@multiple=160,160");
    if (differ(reading.trial().picture(Pattern::noise),
               PixelTrial(reading.executor(), larger).picture(Pattern::noise)))
        reading.doubt({"it needs a picture that is enlarged to fit its range, and its result "
                       "depends on that size",
                       "crop the picture to fit, or state @round, @multiple or another @local",
                       Assumption::Matters::when_enlarged});
}

// A group from the user is held against the one that the source suggests. A mere default is held
// against a smaller and a larger one.
void doubt_groups(Reading& reading, const FatalStages& fatal) {
    const BuiltKernel& built = reading.built();
    const Usage& usage = built.usage;
    const Words& words = reading.choice().words;
    if (const auto d = dimension_of_one_group(reading.executor(), reading.binding())) {
        reading.doubt({fmt::format("one work-group does all its work in dimension {}", *d),
                       "state its @range and @local"});
        return;
    }
    if (!usage.needs_groups || !built.required_group.empty() || usage.dimensions == 0)
        return;
    const auto& local = reading.binding().options.local;
    const std::string suggested = default_group(built);
    const bool is_stated = !reading.is_open("@local");
    if (is_stated ? usage.tile.empty() || parse_sizes(suggested, 1) == local
                  : !usage.tile.empty() || words.find("@local"))
        return;
    std::vector<std::string> others{suggested};
    if (!is_stated)
        others = local.size() == 1 ? std::vector<std::string>{"32", "128"}
                 : local[1] == 1   ? std::vector<std::string>{"32,1", "128,1"}
                 : local[0] == 1   ? std::vector<std::string>{"1,32", "1,128"}
                                   : std::vector<std::string>{"8,8", "32,8"};
    const Image own = reading.trial().picture(Pattern::noise);
    bool differs = false;
    for (const std::string& group : others) {
        const auto other =
            picture_in_groups(reading.executor(), reading.binding(), words, group, fatal);
        if (other && !differ(own, *other))
            return;
        differs |= other.has_value();
    }
    if (differs)
        reading.doubt({"its picture depends on the size of its work-groups",
                       is_stated ? "its source seems written for @local=" + suggested
                                 : "@local=" + suggested + " is only a guess, so state its own"});
}

} // namespace clfilter
