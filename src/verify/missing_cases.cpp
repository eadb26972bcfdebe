#include "verify/missing_cases.hpp"

#include "filters/reference.hpp"
#include "image/numbers.hpp"
#include "verify/judge.hpp"

#include <fmt/core.h>

namespace clfilter {
namespace {

Missing missing_for(PixelFormat format) {
    const float value = format.is_float() ? -9999.0F : format.sample == Sample::u8 ? 0 : 65535.0F;
    return {value, scalar_for(format.sample)};
}

Plane with_holes(Plane plane) {
    plane.missing = missing_for(plane.format);
    return plane;
}

bool has_hole(const Image& image, int x, int y, int channel, bool in_any_colour) {
    const int colours = image.format().colours();
    for (int c = 0; c < colours; ++c)
        if ((in_any_colour || c == channel % colours) &&
            missing_for(image.format()).marks(image.value(x, y, c)))
            return true;
    return false;
}

void punch_holes(Image& image, std::uint64_t seed) {
    Random random(seed);
    const PixelFormat format = image.format();
    const int side = random.between(3, 9);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            Random patch(seed + x / side + (std::uint64_t{1} << 32) * (y / side));
            const bool is_in_patch = patch.between(0, 4) == 0;
            for (int c = 0; c < format.colours(); ++c) {
                // Infinity less infinity would be missing too, on some ways of summing only.
                if (is_in_patch || random.between(0, 30) == 0 ||
                    !std::isfinite(image.value(x, y, c)))
                    image.set_value(x, y, c, missing_for(format).value);
            }
            // Under no alpha at all a sample has no weight either.
            if (const int c = format.colours(); format.has_alpha())
                image.set_value(x, y, c, std::max(image.value(x, y, c), 128 * format.unit()));
        }
    }
}

/// In floats, with NaN for the missing samples.
Image marked_image(const Image& image) {
    const Image floats = reference::in_type(image, Sample::f32);
    return reference::map_colours(floats, [&](int x, int y, int c) {
        return has_hole(image, x, y, c, false) ? NAN : floats.value(x, y, c);
    });
}

/// `result`, with `missing` for each colour that is NaN or that `is_gap` names.
Image patched(const Image& result, const Missing& missing,
              const std::function<bool(int, int, int)>& is_gap) {
    return reference::generate(result.extent(), [&](int x, int y, int c) -> double {
        const double value = result.value(x, y, c);
        if (c == result.format().colours())
            return std::isnan(value) ? 0 : value;
        if (std::isnan(value) || is_gap(x, y, c))
            return missing.value;
        return value != missing.value ? value : value == 0 ? 1 : value - 1;
    });
}

Image expected_with_holes(const Step& step, const Image& input, PixelRules rules,
                          const std::vector<std::string>& holed, const Missing& missing) {
    const MissingRule rule = step.links.picks_bands ? MissingRule::own : step.filter->missing;
    if (rule == MissingRule::moves)
        return step.reference(input, rules);
    NamedImages marked_others;
    for (const auto& [name, other] : *rules.named)
        marked_others[name] = std::ranges::count(holed, name) > 0 ? marked_image(other) : other;
    const auto on_marked = [&] {
        PixelRules own = rules;
        own.missing = Missing();
        own.named = &marked_others;
        return step.reference(marked_image(input), own);
    };
    const bool has_own_gaps = rule == MissingRule::marked || rule == MissingRule::own;
    const Image marked = has_own_gaps || rule == MissingRule::by_window ? on_marked() : Image();
    const bool is_float = input.format().is_float();
    rules.missing = is_float ? Missing() : missing_for(input.format());
    const Image result = rule == MissingRule::marked
                             ? reference::in_type(marked, input.format().sample)
                             : step.reference(is_float ? marked_image(input) : input, rules);
    const bool mixes = rule == MissingRule::by_pixel || step.links.picks_colours ||
                       result.format().colours() < input.format().colours();
    return patched(result, missing, [&](int x, int y, int c) {
        if (marked.width() > 0 && std::isnan(marked.value(x, y, c)))
            return true;
        const auto has_gap = [&](const std::string& name) {
            return has_hole(rules.named->at(name), x, y, c, false);
        };
        return !has_own_gaps &&
               (has_hole(input, x, y, c, mixes) || std::ranges::any_of(holed, has_gap));
    });
}

} // namespace

StepWithHoles::StepWithHoles(const Step& step, Image& input, NamedImages& others, const Case& test)
    : Step(step) {
    punch_holes(input, test.seed);
    std::vector<std::string> holed;
    Graph graph(test.run.rules, Shape::cpu);
    for (auto& [name, other] : others) {
        // Only merge takes a second grey picture, and may take it for alpha.
        if ((filter->missing == MissingRule::combines || filter->missing == MissingRule::own) &&
            name != "grey2")
            punch_holes(other, test.seed ^ hash64(holed.emplace_back(name)));
        graph.name(name, graph.add_source(other.extent()));
    }
    plan = [plain = step.plan, holed](Graph& own, const Plane& in) {
        for (const std::string& name : holed)
            own.name(name, with_holes(own.picture("@" + name)));
        return plain(own, with_holes(in));
    };
    missing_ = plan(graph, graph.add_source(input.extent())).missing;
    if (missing_)
        reference = [step, holed, missing = *missing_](const Image& image,
                                                       const PixelRules& rules) {
            return expected_with_holes(step, image, rules, holed, missing);
        };
}

std::optional<std::string> StepWithHoles::judge(const Case& test, const Image& input,
                                                const Image& expected, const Image& actual) const {
    // The missing value must not count as the size of the input, by which errors are measured.
    auto cause = clfilter::judge(
        *this, test, input.format().is_float() ? marked_image(input) : input, expected, actual);
    for (int y = 0; !cause && missing_ && y < actual.height(); ++y)
        for (int x = 0; x < actual.width(); ++x)
            for (int c = 0; c < actual.format().colours(); ++c)
                if (const bool is_missing = missing_->marks(actual.value(x, y, c));
                    is_missing != missing_->marks(expected.value(x, y, c)))
                    return fmt::format("pixel ({}, {}) channel {} is {}", x, y, c,
                                       is_missing ? "missing" : "not missing");
    return cause;
}

} // namespace clfilter
