#include "verify/jpeg_cases.hpp"

#include "support/check.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace clfilter::test {
namespace {

std::string findings(const Verdict& verdict) {
    std::string text;
    for (const Failure& failure : verdict.failures)
        text += fmt::format("case {} ({}): {}\n", failure.failed.number, failure.conditions,
                            failure.cause);
    return text;
}

/// What `verify jpeg` finds on a few 4:2:0 cases, once `from` is replaced in a kernel's file.
std::string findings_with(const char* file, const std::string& from, const std::string& to) {
    SourceTree kernels = builtin_kernels();
    std::string text(kernels.at(file));
    kernels[file] = text.replace(text.find(from), from.size(), to);
    Device device(kernels);
    return findings(
        verify_jpeg(device.executor, std::span<const JpegCase>(make_jpeg_cases({})).first(10)));
}

TEST_CASE("the device's JPEG codec equals libjpeg-turbo") {
    const auto cases = make_jpeg_cases({.photographs = true});
    REQUIRE(cases.empty() == stb_only());
    Device device;
    CHECK(findings(verify_jpeg(device.executor, cases)) == "");
}

TEST_CASE("verify jpeg sees wrong rounding and damage that is let through" *
          doctest::test_suite("slow")) {
    if (stb_only())
        return;
    CHECK_HAS(findings_with("jpeg/from_pixels.cl", "LANE_INDEX / 2 % 2 +", ""), "encoding: ");
    CHECK_HAS(findings_with("jpeg/to_pixels.cl", "sum + 8 - is_right", "sum + 8"),
              "decoding at 1/1: ");
    CHECK_HAS(findings_with("jpeg/reduced_dct.cl", "29692u", "29000u"), "decoding at 1/");
    CHECK_HAS(findings_with("jpeg/unpack_blocks.cl", "is_whole ? 0 : STATUS_DAMAGED", "0"),
              "damaged copy");
}

TEST_CASE("simulated JPEG" * doctest::test_suite("oclgrind")) {
    // A case of each sampling in each shape. Each also decodes its damaged copies.
    std::vector<JpegCase> cases = make_jpeg_cases({.most_pixels = 600});
    std::erase_if(cases, [](const JpegCase& test) { return test.number % 10 != 1; });
    REQUIRE(cases.size() == 12);
    Device device(builtin_kernels(), Device::Cache::off);
    CHECK(findings(verify_jpeg(device.executor, cases)) == "");
}

} // namespace
} // namespace clfilter::test
