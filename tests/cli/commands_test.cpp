#include "support/check.hpp"
#include "support/command.hpp"

#include <nlohmann/json.hpp>

namespace clfilter::test {
namespace {

const std::string no_driver =
    "mkdir -p none; unset OCL_ICD_FILENAMES; OCL_ICD_VENDORS=$PWD/none clfilter ";

TEST_CASE("without a driver only what needs a device is exit 4") {
    const TempFolder folder;
    folder.write("k.cl", "int a; // é\r\n");
    for (const std::string arguments : {"--help", "--version", "filters", "apply --help"})
        CHECK(shell(folder, no_driver + arguments).status == 0);
    CHECK(shell(folder, no_driver + "sanitize k.cl").out == "int a; // _\n");
    for (const std::string arguments :
         {"devices", "verify", "bench -f copy", "apply \"$IMAGES/text.png\" -f copy -o a.png"}) {
        const Outcome outcome = shell(folder, no_driver + arguments);
        CHECK(outcome.status == 4);
        CHECK_HAS(outcome.err, "pocl-opencl-icd");
    }
    CHECK(folder.files().size() == 1);
}

TEST_CASE("a device is chosen by option or by environment") {
    const TempFolder folder;
    const auto devices = nlohmann::json::parse(
        shell(folder, "CLFILTER_DEVICE=nonesuch clfilter devices --device 0 --json").out);
    CHECK(devices.at(0).at("selected") == true);
    const Outcome miss = shell(folder, "CLFILTER_DEVICE=nonesuch clfilter bench -f copy");
    CHECK(miss.status == 4);
    CHECK_HAS(miss.err, devices.at(0).at("name").get<std::string>());
}

TEST_CASE("sanitize refuses what it cannot make ASCII") {
    const TempFolder folder;
    folder.write("k.cl", "\nx²");
    const Outcome outcome = shell(folder, "clfilter sanitize k.cl");
    CHECK(outcome.status == 3);
    CHECK(outcome.out.empty());
    CHECK_HAS(outcome.err, "k.cl:2:2: error: U+00B2");
}

TEST_CASE("bench reports the device and both times") {
    const auto result = nlohmann::json::parse(
        shell(TempFolder(), "clfilter bench -f laplacian --size 300x200 --pixels rgb8 --json").out);
    CHECK_FALSE(result.at("device").get<std::string>().empty());
    CHECK(result.at("pixels") == "rgb8");
    CHECK(result.at("kernel_ms").get<double>() > 0);
    CHECK(result.at("copy_ms").get<double>() > 0);
}

TEST_CASE("verify names the device and counts its cases") {
    const Outcome outcome =
        shell(TempFolder(),
              "clfilter verify laplacian:4 --pixels rgb8 --shape cpu --border zero --case 1");
    CHECK(outcome.status == 0);
    CHECK_HAS(outcome.out, "device: ");
    CHECK_HAS(outcome.out, "1 passed, 0 failed");
    CHECK(shell(TempFolder(), "clfilter verify copy --case 99999").status == 2);
}

TEST_CASE("filters describes a filter and a wrong command gets a suggestion") {
    const TempFolder folder;
    CHECK_HAS(shell(folder, "clfilter filters laplacian").out, "neighbours: 8 or 4 (default 8)");
    const Outcome outcome = shell(folder, "clfilter aply");
    CHECK(outcome.status == 2);
    CHECK_HAS(outcome.err, "did you mean 'apply'?");
}

TEST_CASE("a result that cannot be printed is a failure") {
    CHECK(shell(TempFolder(), "clfilter filters >/dev/full").status == 1);
}

} // namespace
} // namespace clfilter::test
