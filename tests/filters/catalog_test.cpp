#include "filters/catalog.hpp"

#include "support/check.hpp"
#include "support/device.hpp"
#include "verify/harness.hpp"

// Compiling is nearly all that these cost, so between them they leave out some pairs of shape and
// format. `clfilter verify --full` has them all.

namespace clfilter::test {
namespace {

/// Filters that share kernels are neighbours in the catalog, and so mostly stay in one half.
void check_half(int half, const std::vector<Sweep>& sweeps) {
    const auto middle = std::find(catalog().begin(), catalog().end(), find_filter("median"));
    Device device(builtin_kernels(), Device::Cache::off);
    for (const auto& filter :
         half == 0 ? std::span(catalog().begin(), middle) : std::span(middle, catalog().end())) {
        for (const Sweep& sweep : sweeps) {
            std::vector<Case> cases = make_cases(*filter, sweep);
            // The cases of one trial are neighbours, and two of each will do.
            const std::size_t each = cases.size() / filter->trials.size();
            REQUIRE(each >= 2);
            for (std::size_t i = 0; i < cases.size(); ++i) {
                const auto failure =
                    i % each < 2 ? run_case(device.executor, filter, cases[i]) : std::nullopt;
                if (failure)
                    FAIL_CHECK(fmt::format("{}:{} on {}: {}", filter->name, cases[i].settings,
                                           cases[i].describe(), failure->cause));
            }
        }
    }
}

std::vector<Sweep> sweeps(Shape shape, std::initializer_list<const char*> formats,
                          int most_pixels = Sweep().most_pixels) {
    std::vector<Sweep> result;
    for (const char* format : formats)
        result.push_back(
            {.format = pixel_format_named(format), .shape = shape, .most_pixels = most_pixels});
    return result;
}

const auto on_the_device = sweeps(Shape::cpu, {"gray8", "rgb8", "rgba8", "graya16"});

TEST_CASE("the first half of the catalog matches its references") {
    check_half(0, on_the_device);
}

TEST_CASE("the second half of the catalog matches its references") {
    check_half(1, on_the_device);
}

TEST_CASE("simulated CPU shapes" * doctest::test_suite("oclgrind")) {
    for (const int half : {0, 1})
        check_half(half, sweeps(Shape::cpu, {"graya8", "rgb16"}, 40));
}

TEST_CASE("simulated GPU shapes" * doctest::test_suite("oclgrind")) {
    for (const int half : {0, 1})
        check_half(half, sweeps(Shape::gpu, {"rgb8", "rgba16"}, 40));
}

} // namespace
} // namespace clfilter::test
