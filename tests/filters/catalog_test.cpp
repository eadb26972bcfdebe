#include "filters/catalog.hpp"

#include "base/text.hpp"
#include "filters/chain.hpp"
#include "support/check.hpp"
#include "support/device.hpp"
#include "verify/harness.hpp"

#include <set>

// Compiling is nearly all that these cost, so between them they leave out some pairs of shape and
// format. `clfilter verify --full` has them all.

namespace clfilter::test {
namespace {

using Filters = std::span<const std::shared_ptr<const Filter>>;

/// Filters that share kernels are neighbours in the catalog, and so mostly stay in one half.
Filters half(int which) {
    const auto middle = std::find(catalog().begin(), catalog().end(), find_filter("median"));
    return which == 0 ? Filters(catalog().begin(), middle) : Filters(middle, catalog().end());
}

/// The first `count` cases that a sweep has for one of the filter's trials, unless that refuses the
/// sweep's format.
std::vector<Case> cases_of(const Filter& filter, std::size_t trial, const Sweep& sweep,
                           std::size_t count) {
    const Trial& wanted = filter.trials[trial];
    if (wanted.only_8_bits && sweep.format.value().sample != Sample::u8)
        return {};
    std::vector<Case> cases = make_cases(filter, sweep);
    std::erase_if(cases, [&](const Case& each) { return each.settings != wanted.settings; });
    REQUIRE(cases.size() >= count);
    cases.resize(count);
    return cases;
}

void check_case(Executor& executor, const std::shared_ptr<const Filter>& filter, const Case& test) {
    const auto failure = run_case(executor, filter, test);
    CHECK_MESSAGE(!failure, fmt::format("{}:{} on {}: {}", filter->name, test.settings,
                                        test.describe(), failure ? failure->cause : ""));
}

void check(Device& device, Filters filters, const Sweep& sweep) {
    for (const auto& filter : filters)
        for (std::size_t trial = 0; trial < filter->trials.size(); ++trial)
            for (const Case& test : cases_of(*filter, trial, sweep, 4)) {
                Executor executor(device.engine, device.reporter);
                check_case(executor, filter, test);
            }
}

void check_on_device(Filters filters) {
    Device device(builtin_kernels(), Device::Cache::off);
    for (const char* format : {"gray8", "rgb8", "rgba8", "graya16", "rgb32f"})
        check(device, filters, {.format = pixel_format_named(format), .shape = Shape::cpu});
}

/// Runs each trial in each format. A wide window can take Oclgrind half a minute, so the trials
/// with a slow reference get one format each, in turn.
void simulate(Filters filters, Shape shape, const std::vector<const char*>& formats,
              const SourceTree& kernels = builtin_kernels()) {
    Device device(kernels, Device::Cache::off);
    for (const auto& filter : filters) {
        std::size_t turn = 0;
        for (std::size_t trial = 0; trial < filter->trials.size(); ++trial) {
            std::span chosen(formats);
            if (filter->trials[trial].most_pixels < Trial().most_pixels)
                chosen = chosen.subspan(turn++ % formats.size(), 1);
            for (const char* format : chosen) {
                const Sweep sweep{
                    .format = pixel_format_named(format), .shape = shape, .most_pixels = 24};
                const std::vector<Case> cases = cases_of(*filter, trial, sweep, 1);
                if (cases.empty())
                    continue;
                Case test = cases.front();
                // Guard bands would hide a stray access, and so would a buffer that is reused.
                test.run.guard_seed.reset();
                Executor executor(device.engine, device.reporter);
                check_case(executor, filter, test);
                test.has_missing = trial == 0 && format == chosen.front() &&
                                   is_among(filter->name, {"unsharp", "median", "rotate"});
                if (Executor fresh(device.engine, device.reporter); test.has_missing)
                    check_case(fresh, filter, test);
            }
        }
    }
}

TEST_CASE("the first half of the catalog matches its references" * doctest::test_suite("slow")) {
    check_on_device(half(0));
}

TEST_CASE("the second half of the catalog matches its references" * doctest::test_suite("slow")) {
    check_on_device(half(1));
}

void check_with_missing(Filters filters, Shape shape, const std::vector<const char*>& formats) {
    Device device(builtin_kernels(), Device::Cache::off);
    for (const auto& filter : filters) {
        for (const char* format : formats) {
            const Sweep sweep{.format = pixel_format_named(format),
                              .shape = shape,
                              .meanings = true,
                              .most_pixels = 5000};
            std::vector<Case> cases = make_cases(*filter, sweep);
            std::erase_if(cases, [](const Case& test) { return !test.has_missing; });
            CHECK(cases.empty() == (filter->missing == MissingRule::refuses));
            for (const Case& test : cases)
                check_case(device.executor, filter, test);
        }
    }
}

TEST_CASE("each filter that takes labels gives its reference's classes") {
    Device device;
    int cases = 0;
    for (const auto& filter : catalog()) {
        const Sweep sweep{.format = pixel_format_named("gray16"),
                          .shape = Shape::cpu,
                          .meanings = true,
                          .most_pixels = 2000};
        for (const Case& test : make_cases(*filter, sweep)) {
            if (!test.has_labels)
                continue;
            CHECK(filter->labels != LabelRule::refuses);
            check_case(device.executor, filter, test);
            ++cases;
        }
    }
    CHECK(cases > 50);
}

TEST_CASE("the catalog matches its references where samples are missing" *
          doctest::test_suite("slow")) {
    check_with_missing(catalog(), Shape::cpu, {"rgb8", "gray32f"});
}

// A CPU driver turns barriers into loops over the items, and can get that wrong for a sound kernel.
TEST_CASE("kernels with barriers match their references on the device" *
          doctest::test_suite("slow")) {
    Device device(builtin_kernels(), Device::Cache::off);
    const std::vector filters{find_filter("clahe"), find_filter("gaussian"), find_filter("box")};
    for (const char* format : {"gray8", "gray16"})
        check(device, filters, {.format = pixel_format_named(format), .shape = Shape::gpu});
}

/// Runs each trial in the GPU shape, over several groups both ways. The formats take turns.
void check_gpu_shapes(Filters filters) {
    Device device(builtin_kernels(), Device::Cache::off);
    for (const auto& filter : filters) {
        std::size_t turn = 0;
        for (const Trial& trial : filter->trials) {
            // A group covers up to 2048 samples of a row, or 64 rows.
            const PixelFormat format = turn++ % 4 == 3 && !trial.only_8_bits
                                           ? PixelFormat{2, Sample::u16}
                                           : PixelFormat{3, Sample::u8};
            const bool slow = trial.most_pixels < 5000;
            if (trial.most_pixels < 500)
                continue;
            const Case test{1,
                            trial.settings,
                            {4300 / format.channels, slow ? 11 : 139, format},
                            Content::noise,
                            turn,
                            {{static_cast<Border>(turn % 3)}, Shape::gpu, 0, turn},
                            trial.exact};
            check_case(device.executor, filter, test);
        }
    }
}

TEST_CASE("the first half of the catalog matches in GPU shapes of several groups" *
          doctest::test_suite("slow")) {
    check_gpu_shapes(half(0));
}

TEST_CASE("the second half of the catalog matches in GPU shapes of several groups" *
          doctest::test_suite("slow")) {
    check_gpu_shapes(half(1));
}

TEST_CASE("every filter is found by its name") {
    for (const auto& filter : catalog())
        CHECK(find_filter(filter->name) == filter);
}

TEST_CASE("every filter has a case at the size of a photograph in each shape") {
    for (const auto& filter : catalog()) {
        const std::vector<Case> cases = make_cases(*filter, {.photographs = true});
        CHECK_MESSAGE(
            std::ranges::count_if(
                cases, [](const Case& test) { return test.extent.pixels() > 2'000'000; }) == 2,
            filter->name);
    }
}

/// What the engine would compile for `step`.
std::set<std::string> programs_of(const Step& step, const Extent& source, Shape shape) {
    std::set<std::string> programs;
    const Graph graph = graph_of(
        [&](Graph& empty, const Plane& in) {
            for (const std::string& picture : step.links.pictures)
                empty.name(picture.substr(1),
                           empty.add_source(picture.starts_with("@grey") ? source.with_channels(1)
                                                                         : source));
            return step.plan(empty, in);
        },
        source, shape);
    for (const Pass& pass : graph.nodes())
        if (const auto* call = std::get_if<KernelCall>(&pass.call))
            programs.insert(fmt::format("{} {} {} {} {}x{}", call->name, join(call->defines, " "),
                                        call->tile.columns,
                                        call->tile.rows_compiled_in ? call->tile.rows : 0,
                                        call->tile.group[0], call->tile.group[1]));
    return programs;
}

TEST_CASE("photographs of mixed sizes share their programs") {
    const auto check_sizes = [](const Step& step, Shape shape) {
        const PixelFormat rgb{3, Sample::u8};
        for (const auto& [width, height] : {std::pair{1013, 1777}, {4032, 3024}, {8256, 5504}})
            CHECK(programs_of(step, {width, height, rgb}, shape) ==
                  programs_of(step, {640, 480, rgb}, shape));
    };
    for (const Shape shape : {Shape::cpu, Shape::gpu}) {
        for (const auto& filter : catalog())
            check_sizes(filter->name == "resize" ? parse_step("resize:fit=200x200")
                                                 : parse_step(filter, filter->trials[0].settings),
                        shape);
        check_sizes(parse_step("resize:fit=600x400:method=area"), shape);
    }
}

TEST_CASE("simulated CPU shapes" * doctest::test_suite("oclgrind")) {
    simulate(catalog(), Shape::cpu, {"graya8", "rgb16", "gray32f"});
    // Without alpha these are sure to work in fixed point.
    simulate(std::vector{find_filter("gaussian"), find_filter("unsharp")}, Shape::cpu, {"rgb8"});
}

TEST_CASE("simulated GPU shapes" * doctest::test_suite("oclgrind")) {
    simulate(catalog(), Shape::gpu, {"rgb8", "rgba16", "graya32f"});
}

TEST_CASE("simulated race" * doctest::test_suite("oclgrind")) {
    SourceTree kernels = builtin_kernels();
    std::string text(kernels.at("blur/tile.cl"));
    const std::string barrier = "GROUP_WAIT();";
    kernels["blur/tile.cl"] = text.erase(text.rfind(barrier), barrier.size());
    simulate(std::vector{find_filter("gaussian")}, Shape::gpu, {"rgb8"}, kernels);
}

} // namespace
} // namespace clfilter::test
