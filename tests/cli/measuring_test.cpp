#include "codec/formats.hpp"
#include "support/check.hpp"
#include "support/command.hpp"
#include "support/pixels.hpp"

#include <nlohmann/json.hpp>

namespace clfilter::test {
namespace {

const std::string no_device = "export CLFILTER_DEVICE=none; ";

TEST_CASE("compare fails only past the tolerance and shows where") {
    const TempFolder folder;
    folder.write("a.pgm", "P2 3 1 255 40 40 0");
    folder.write("b.pgm", "P2 3 1 255 40 41 255");
    const Outcome outcome =
        shell(folder, no_device + "clfilter compare a.pgm b.pgm --tolerance 1 --diff d.png --json");
    CHECK(outcome.status == 1);
    const auto found = nlohmann::json::parse(outcome.out);
    CHECK(found.at("max_difference") == 255);
    CHECK(found.at("differing_pixels") == 2);
    CHECK(found.at("pixels_past_tolerance") == 1);
    CHECK(found.at("psnr").get<double>() == doctest::Approx(4.771146));
    CHECK(samples_of(load_image(folder / "d.png")) == "10 10 10 10 10 10 255 255 255");
    CHECK(shell(folder, "clfilter compare a.pgm b.pgm --tolerance 254").status == 1);
    CHECK(shell(folder, "clfilter compare a.pgm b.pgm --tolerance 255").status == 0);
    CHECK(shell(folder, "clfilter compare a.pgm b.pgm --diff b.pgm").status == 2);
}

TEST_CASE("compare widens formats and refuses other sizes") {
    const TempFolder folder;
    folder.write("a", "P2 1 1 255 2");
    folder.write("b", "P3 1 1 65535 514 514 514");
    folder.write("c", "P2 1 2 255 2 2");
    CHECK_HAS(shell(folder, "clfilter compare a b --json").out,
              R"("psnr":null,"ssim":1.0,"tolerance":0,"passed":true)");
    const Outcome outcome = shell(folder, "clfilter compare a c");
    CHECK(outcome.status == 1);
    CHECK_HAS(outcome.err, "a is 1x1 gray8, and c is 1x2 gray8");
}

TEST_CASE("stats of a folder keep names as text and go on past a bad file") {
    const TempFolder folder;
    // Mirrored, the Laplacian is 20 and -20.
    folder.write("=1+1,\"x\".pgm", "P2 2 1 255 10 20");
    folder.write("bad.png", "no");
    const Outcome outcome = shell(folder, no_device + "clfilter stats * --csv");
    CHECK(outcome.status == 1);
    CHECK_HAS(outcome.out,
              "\n\"'=1+1,\"\"x\"\".pgm\",PNM,2,1,gray8,400,10,20,15,5,,,,,,,,,,,,,,,,,1,ok,\n");
    CHECK_HAS(outcome.out, ",failed,\"bad.png: cannot read");
    CHECK_HAS(outcome.err, "bad.png: cannot read");
    CHECK_HAS(shell(folder, "clfilter stats .").out,
              "400.00  gray       10    20     15.00      5.00  ./=1+1");
    CHECK_HAS(shell(folder, "clfilter stats . --json").out,
              R"({"input":"./bad.png","status":"failed")");
}

} // namespace
} // namespace clfilter::test
