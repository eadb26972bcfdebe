#include "support/check.hpp"
#include "support/device.hpp"
#include "support/pixels.hpp"

// The references, pinned by cases that are worked out from each filter's definition.

namespace clfilter::test {
namespace {

std::string filtered(const std::string& filter, const Image& image, Border border = Border::clamp) {
    return samples_of(run_references({filter}, image, {border}));
}

TEST_CASE("the Laplacian of a dot is its mask") {
    const Image dot = image_of(3, {1, 8}, {0, 0, 0, 0, 10, 0, 0, 0, 0});
    CHECK(filtered("laplacian", dot) == "0 0 0 / 0 80 0 / 0 0 0");
    CHECK(filtered("laplacian:output=abs", dot) == "10 10 10 / 10 80 10 / 10 10 10");
    CHECK(filtered("laplacian:4:output=offset", dot) == "128 118 128 / 118 168 118 / 128 118 128");
    CHECK(filtered("laplacian:output=offset", image_of(1, {1, 16}, {9})) == "32768");
}

TEST_CASE("the Laplacian follows the border and leaves alpha alone") {
    const Image row = image_of(2, {2, 8}, {20, 7, 10, 9});
    CHECK(filtered("laplacian", row, Border::clamp) == "30 7 0 9");
    CHECK(filtered("laplacian", row, Border::mirror) == "60 7 0 9");
    CHECK(filtered("laplacian", row, Border::zero) == "150 7 60 9");
    CHECK(filtered("laplacian", image_of(1, {1, 8}, {32}), Border::zero) == "255");
}

} // namespace
} // namespace clfilter::test
