#include "verify/cases.hpp"

#include "base/hash.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "verify/label_cases.hpp"

#include <algorithm>
#include <utility>

namespace clfilter {
namespace {

template <typename T>
std::vector<T> choices(const std::optional<T>& fixed, const std::vector<T>& all) {
    return fixed ? std::vector{*fixed} : all;
}

/// A filter with few trials repeats them at other sizes, up to this many cases.
constexpr std::size_t fewest_cases = 64;

std::vector<Trial> trials_of(const Filter& filter, const Sweep& sweep) {
    if (!sweep.settings)
        return filter.trials;
    // How slow the reference is with these settings is unknown, so the images are kept modest.
    constexpr int modest = 3000;
    const bool can_be_slow = std::ranges::any_of(
        filter.trials, [](const Trial& trial) { return trial.most_pixels < Trial().most_pixels; });
    return {can_be_slow ? Trial{*sweep.settings, modest} : Trial{*sweep.settings}};
}

/// Null for settings of the user's with which the reference might take hours.
const Trial* photograph_trial(const std::vector<Trial>& trials, const Sweep& sweep) {
    if (sweep.settings && trials[0].most_pixels < Trial().most_pixels)
        return nullptr;
    const auto marked = std::ranges::find(trials, true, &Trial::on_photograph);
    return marked != trials.end() ? &*marked : trials.data();
}

/// Whether the settings suit an image of this size, as a crop may not.
bool suits(const Filter& filter, const Trial& trial, const Extent& extent) {
    if (filter.parameters().empty())
        return true;
    const Step step = parse_step(std::make_shared<Filter>(filter), trial.settings);
    if (!step.links.pictures.empty())
        return true;
    try {
        graph_of(step.plan, extent, Shape::cpu);
        return true;
    } catch (const Error&) {
        return false;
    }
}

Extent draw_extent(Random& random, const Filter& filter, const Trial& trial, PixelFormat format,
                   int most_pixels) {
    constexpr int draws_before_growing = 20;
    for (int misses = 0, growth = 0;;) {
        const auto [width, height] = awkward_size(random);
        if (width * height > std::min(most_pixels, trial.most_pixels))
            continue;
        const Extent extent{width + growth, height + growth, format};
        if (growth > 4096 || suits(filter, trial, extent))
            return extent;
        if (++misses > draws_before_growing)
            growth = 2 * growth + 8;
    }
}

} // namespace

std::string Case::describe() const {
    return fmt::format("{}, {}{}, shape {}, border {}, alpha {}, strips of {}", extent.name(),
                       content_names.at(static_cast<int>(content)),
                       has_missing  ? " with missing samples"
                       : has_labels ? " as labels"
                                    : "",
                       run.shape ? shape_names.at(static_cast<int>(*run.shape)) : "auto",
                       border_names.at(static_cast<int>(run.rules.border)),
                       alpha_names.at(static_cast<int>(run.rules.alpha)),
                       run.strip_rows > 0 ? std::to_string(run.strip_rows) + " rows"
                                          : "the default height");
}

std::vector<Case> make_cases(const Filter& filter, const Sweep& sweep) {
    constexpr std::array strip_heights{0, 0, 1, 2, 3, 5, 8, 13, 32};
    const auto formats = choices(sweep.format, pixel_formats());
    const auto shapes = choices(sweep.shape, {Shape::cpu, Shape::gpu});
    const auto trials = trials_of(filter, sweep);
    const std::size_t repeats =
        divide_up(fewest_cases, formats.size() * shapes.size() * trials.size());
    Random random(sweep.seed ^ hash64(filter.name));
    std::vector<Case> cases;
    int number = 0;
    bool has_missing = false;
    bool has_labels = false;
    const auto keep = [&](const Trial& trial, const Extent& extent, Content content, Shape shape,
                          const PixelRules& rules, int strip_rows) {
        const std::uint64_t seed = random.next();
        RunOptions run{rules, shape, sweep.strip_rows.value_or(strip_rows), seed};
        run.rules.draw = seed;
        if (++number; sweep.only_case.value_or(number) == number)
            cases.push_back({number, trial.settings, extent, content, seed, run, trial.exact,
                             has_missing, has_labels});
    };
    const auto add = [&](const Trial& trial, PixelFormat format, Shape shape,
                         const PixelRules& rules) {
        if (trial.only_8_bits && (format.sample != Sample::u8 || has_missing))
            return;
        const Extent extent = draw_extent(random, filter, trial, format, sweep.most_pixels);
        const int strip_rows = random.pick(strip_heights);
        const auto content = static_cast<Content>(random.between(0, content_names.size() - 1));
        if (!has_labels || takes_labels(filter, trial, extent))
            keep(trial, extent, content, shape, rules, strip_rows);
    };
    std::vector<PixelRules> all_rules;
    for (const Border border : choices(sweep.border, {Border::clamp, Border::mirror, Border::zero}))
        for (const Alpha alpha : choices(sweep.alpha, {Alpha::weighted, Alpha::straight}))
            all_rules.push_back({border, alpha});
    for (const PixelFormat format : formats) {
        for (const Shape shape : shapes)
            for (const Trial& trial : trials)
                for (std::size_t i = 0; i < repeats * (sweep.full ? all_rules.size() : 1); ++i)
                    add(trial, format, shape,
                        sweep.full ? all_rules[i % all_rules.size()] : random.pick(all_rules));
    }
    const Trial* trial = sweep.photographs ? photograph_trial(trials, sweep) : nullptr;
    const Extent photograph{2048, 1365, sweep.format.value_or(PixelFormat{3, Sample::u8})};
    const PixelRules rules{sweep.border.value_or(Border::clamp),
                           sweep.alpha.value_or(Alpha::weighted)};
    if (trial && suits(filter, *trial, photograph))
        for (const Shape shape : shapes)
            keep(*trial, photograph, Content::noise, shape, rules, 0);
    const auto add_each_once = [&] {
        for (const PixelFormat format : formats)
            for (const Shape shape : shapes)
                for (const Trial& each : trials)
                    add(each, format, shape, random.pick(all_rules));
    };
    has_missing = true;
    if (sweep.meanings && filter.missing != MissingRule::refuses)
        add_each_once();
    has_labels = std::exchange(has_missing, false);
    if (sweep.meanings && filter.labels != LabelRule::refuses)
        add_each_once();
    return cases;
}

NamedImages named_images(const Step& step, const Case& test, const Image& input) {
    NamedImages images;
    for (const std::string& picture : step.links.pictures) {
        Random random(test.seed ^ hash64(picture));
        // Each further format is more programs to compile, so it follows from the case's own.
        const PixelFormat own = test.extent.format;
        const Sample next = own.sample == Sample::u8 ? Sample::u16
                            : own.is_float()         ? Sample::u8
                                                     : Sample::f32;
        Extent extent = test.extent;
        if (picture == "@small")
            extent = {
                random.between(1, 40), random.between(1, 40), {own.channels % 4 + 1, own.sample}};
        else if (picture == "@grey" || picture == "@grey2")
            extent.format = {1, picture == "@grey" ? next : own.sample};
        else if (picture == "@other")
            extent.format.channels = 5 - own.channels;
        else if (picture != "@input")
            throw Error(Fault::usage, "a test has no picture {}", quote(picture))
                .with_hint("use @input, @other, @grey or @small");
        images[picture.substr(1)] =
            picture == "@input" ? input : make_test_image(extent, test.content, random.next());
    }
    return images;
}

} // namespace clfilter
