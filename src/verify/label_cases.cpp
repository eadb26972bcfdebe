#include "verify/label_cases.hpp"

#include "image/numbers.hpp"
#include "verify/judge.hpp"

#include <fmt/core.h>

namespace clfilter {
namespace {

Plan on_labels(Plan plan, Scalar type) {
    return [plan = std::move(plan), type](Graph& graph, Plane in) {
        in.codes = std::make_shared<const Codes>(Codes{.type = type, .are_labels = true});
        return plan(graph, in);
    };
}

/// `image` in numbers of `type`, most of which no float holds. Those that a setting may name stay.
Image widened(const Image& image, Scalar type) {
    Image wide(image.extent().with_sample(moved_sample(type)));
    std::uint8_t* to = wide.bytes().data();
    for (int y = 0; y < image.height(); ++y) {
        for (int i = 0; i < image.extent().row_samples(); ++i, to += size_of(type)) {
            const int channels = image.format().channels;
            std::uint64_t code = image.at(i / channels, y, i % channels);
            code *= code > 255 ? 0x9E3779B97F4A7C15 : 1;
            std::memcpy(to, &code, size_of(type));
        }
    }
    return wide;
}

} // namespace

bool takes_labels(const Filter& filter, const Trial& trial, const Extent& extent) {
    if (filter.labels == LabelRule::refuses)
        return false;
    try {
        const Step step = parse_step(std::make_shared<Filter>(filter), trial.settings, "", true);
        if (step.links.pictures.empty())
            graph_of(on_labels(step.plan, scalar_for(extent.format.sample)), extent, Shape::cpu);
        return step.links.pictures.empty();
    } catch (const Error&) {
        return false;
    }
}

std::optional<Failure>
run_label_case(Executor& executor, const std::shared_ptr<const Filter>& filter, const Case& test) {
    const Step step = parse_step(filter, test.settings, "", true);
    const Image input = make_test_image(test.extent, test.content, test.seed);
    const PixelFormat format = input.format();
    PixelRules rules = test.run.rules;
    rules.are_labels = true;
    const Image expected = step.reference(input, rules);
    try {
        const Image actual =
            executor.run(on_labels(step.plan, scalar_for(format.sample)), input, test.run);
        if (auto cause = mismatch(expected, actual, 0))
            return Failure{test, *cause, Pictures{input, expected, actual}};
        if (filter->labels != LabelRule::moves || format.sample != Sample::u16 ||
            format.has_alpha())
            return std::nullopt;
        for (const Scalar type : {Scalar::u32, Scalar::u64})
            if (executor.run(on_labels(step.plan, type), widened(input, type), test.run) !=
                widened(expected, type))
                return Failure{test, fmt::format("as {} they differ", number_type_name(type))};
        return std::nullopt;
    } catch (const Error& error) {
        return Failure{test, error.what()};
    }
}

} // namespace clfilter
