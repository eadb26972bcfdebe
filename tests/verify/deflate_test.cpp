#include "verify/deflate_cases.hpp"

#include "support/check.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace clfilter::test {
namespace {

std::string deflate_findings(Device& device, const std::vector<DeflateCase>& cases) {
    std::string text;
    for (const Failure& failure : verify_deflate(device.executor, cases).failures)
        text += fmt::format("case {} ({}): {}\n", failure.failed.number, failure.conditions,
                            failure.cause);
    return text;
}

/// The five that each shape has beside its drawn ones.
std::vector<DeflateCase> fixed_deflate_cases(Shape shape) {
    const std::vector<DeflateCase> cases = make_deflate_cases({.shape = shape});
    return {cases.end() - 5, cases.end()};
}

std::string deflate_findings_with(const char* file, const std::string& from,
                                  const std::string& to) {
    SourceTree kernels = builtin_kernels();
    std::string text(kernels.at(file));
    kernels[file] = text.replace(text.find(from), from.size(), to);
    Device device(kernels);
    return deflate_findings(device, fixed_deflate_cases(Shape::cpu));
}

TEST_CASE("the device's deflate gives the pixels in the host's size" *
          doctest::test_suite("slow")) {
    const auto cases = make_deflate_cases({.photographs = true});
    REQUIRE(cases.empty() == stb_only());
    Device device;
    CHECK(deflate_findings(device, cases) == "");
}

TEST_CASE("verify deflate sees long codes and a wrong checksum and a large file" *
          doctest::test_suite("slow")) {
    if (stb_only())
        return;
    CHECK_HAS(deflate_findings_with("deflate/huffman.cl", "LONGEST_CODE = 15", "LONGEST_CODE = 16"),
              "lopsided");
    CHECK_HAS(deflate_findings_with("deflate/pack.cl", "(uint2)(1, size)", "(uint2)(0, size)"),
              "checksum");
    CHECK_HAS(deflate_findings_with("deflate/matches.cl", "pays ? length : LITERAL", "LITERAL"),
              "bytes for the host's");
}

TEST_CASE("simulated deflate" * doctest::test_suite("oclgrind")) {
    Device device(builtin_kernels(), Device::Cache::off);
    for (const Shape shape : {Shape::cpu, Shape::gpu}) {
        const std::vector<DeflateCase> cases = fixed_deflate_cases(shape);
        CHECK(deflate_findings(device, {cases.begin() + 2, cases.end()}) == "");
    }
}

} // namespace
} // namespace clfilter::test
