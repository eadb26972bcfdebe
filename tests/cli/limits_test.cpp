#include "support/check.hpp"
#include "support/command.hpp"

namespace clfilter::test {
namespace {

/// With no device to be had, a refusal shows that it came before any build.
Outcome apply(const TempFolder& folder, const std::string& filters, const char* device = "none") {
    return shell(folder, fmt::format("clfilter apply $IMAGES/text.png {} -o a.png --device {}",
                                     filters, device));
}

constexpr const char* any_device = "${CLFILTER_DEVICE:-auto}";

TEST_CASE("a chain may have 256 filters") {
    const TempFolder folder;
    const Outcome refused = apply(folder, "$(yes -- -f invert | head -257)");
    CHECK(refused.status == 2);
    CHECK_HAS(refused.err, "a chain of 257 filters is past the limit of 256");
    REQUIRE(apply(folder, "$(yes -- -f flip | head -256)", any_device).status == 0);
    CHECK(shell(folder, "clfilter compare a.png $IMAGES/text.png").status == 0);
}

TEST_CASE("a mask may be 101 wide") {
    const TempFolder folder;
    REQUIRE(shell(folder, "yes 1 | head -101 >fits; yes 1 | head -102 >long").status == 0);
    CHECK(apply(folder, "-f convolve:file=fits --dry-run").status == 0);
    CHECK_HAS(apply(folder, "-f convolve:file=long").err, "1x102 is past the limit of 101x101");
    CHECK_HAS(apply(folder, "-f convolve:file=/dev/zero").err, "limit of 1 MiB");
}

TEST_CASE("a source may be 16 MiB with its includes") {
    const TempFolder folder;
    REQUIRE(shell(folder, "truncate -s 17M large.cl").status == 0);
    const Outcome refused = apply(folder, "-f large.cl");
    CHECK(refused.status == 3);
    CHECK_HAS(refused.err, "limit of 16 MiB");

    // Each header includes the next twice, which would come to a million megabytes.
    for (int level = 0; level < 30; ++level)
        folder.write(fmt::format("{}.cl", level),
                     fmt::format("#include \"{0}.cl\"\n#include \"{0}.cl\"\n", level + 1));
    folder.write("30.cl", std::string(1000, ';'));
    CHECK_HAS(apply(folder, "-f 0.cl").err, "with its includes it is larger than the limit");
}

TEST_CASE("includes may be nested 64 deep") {
    const TempFolder folder;
    for (int level = 0; level < 65; ++level)
        folder.write(fmt::format("{}.cl", level), fmt::format("#include \"{}.cl\"\n", level + 1));
    folder.write("65.cl", read_bytes(source_path("kernels/examples/negate.cl")));
    CHECK(apply(folder, "-f 1.cl", any_device).status == 0);
    CHECK_HAS(apply(folder, "-f 0.cl", any_device).err, "nested past the limit of 64 levels");
}

} // namespace
} // namespace clfilter::test
