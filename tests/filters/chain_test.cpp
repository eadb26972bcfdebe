#include "filters/chain.hpp"

#include "support/check.hpp"

namespace clfilter::test {
namespace {

std::string refusal(const std::string& text) {
    return error_from(Fault::usage, [&] { parse_step(text); });
}

TEST_CASE("a bare value sets the first parameter and the rest have defaults") {
    const Settings settings = parse_step("laplacian:4").settings;
    CHECK(settings.text("neighbours") == "4");
    CHECK(settings.text("output") == "clamp");
    CHECK(parse_step("laplacian:output=abs").settings.text("neighbours") == "8");
}

TEST_CASE("a wrong filter is refused with the way to mend it") {
    CHECK_HAS(refusal("laplacain"), "did you mean 'laplacian'?");
    CHECK_HAS(refusal("laplacian:neighbors=4"), "did you mean 'neighbours'?");
    CHECK_HAS(refusal("laplacian:6"), "laplacian: neighbours must be 8 or 4, not '6'");
    CHECK_HAS(refusal("laplacian:4:neighbours=8"), "given twice");
    CHECK_HAS(refusal("copy:1"), "no parameters");
}

TEST_CASE("a name that ends in .cl is a kernel") {
    CHECK(kernel_path("a b/c:d.cl") == "a b/c:d.cl");
    CHECK(kernel_path("copy.CL:gain=2") == "copy.CL");
    CHECK_FALSE(kernel_path("laplacian:output=a.cl"));
    CHECK_FALSE(kernel_path("a.clx"));
}

} // namespace
} // namespace clfilter::test
