#include "base/text.hpp"
#include "codec/formats.hpp"
#include "support/check.hpp"
#include "support/command.hpp"

namespace clfilter::test {
namespace {

TEST_CASE("a slip that would do other work is refused before any") {
    const TempFolder folder;
    REQUIRE(shell(folder, "cp $IMAGES/text.png a.png; cp $KERNELS/examples/tiled.cl k.cl").status ==
            0);
    for (const auto& [line, advice] :
         {std::pair{"apply a.png -f copy invert --in-place", "its own -f"},
          {"apply a.png -f gray k.cl:gain=2 -o out/", "its own -f"},
          {"apply a.png -f gray k.cl --in-place", "its own -f"},
          {"apply a.png -fgray ./k.cl --in-place", "its own -f"},
          {"apply a.png --filter=gray k.cl -o out/", "its own -f"},
          {"apply a.png -f gaussian 3 -o out/", "follow colons"},
          {"apply a.png -f gaussian sigma=3 -o b.png", "follow colons"},
          {"apply a.png -f copy -o b.jpg -q 80", "--quality"},
          {"apply a.png -f copy -output b.png", "'--output'"},
          {"apply a.png -f copy -out b.png", "'--output'"},
          {"apply a.png -f copy -o out/ -format=jpg", "'--format'"},
          {"a.png b.jpg", "clfilter apply a.png -o b.jpg"},
          {"apply a.png -resize 50% -o b.png", "'-resize 50%'; here that is -f 'resize:50%'"},
          {"apply a.png -resize '80x60>' -o b.png", "-f resize:fit=80x60:enlarge=no"},
          {"apply a.png -crop 8x6+1+2 -o b.png", "-f crop:8x6+1+2"},
          {"apply a.png -rotate -5 -o b.png", "'-rotate -5'; here that is -f rotate:-5"},
          {"apply a.png -flip -o b.png", "-f flip:vertical"},
          {"apply a.png -o b.heic", "HEIC"},
          {"apply a.png -o out/ --format jxl", "JPEG XL cannot be written"},
          {"bench k.cl -f copy", "put -f before a kernel"},
          {"verify k.cl --against copy --junit ./k.cl", "would replace an input"}}) {
        const Outcome outcome = shell(folder, std::string("clfilter ") + line);
        CHECK(outcome.status == 2);
        CHECK_HAS(outcome.err, advice);
    }
    CHECK(shell(folder, "cmp a.png $IMAGES/text.png && cmp k.cl $KERNELS/examples/tiled.cl && ls")
              .out == "a.png\nk.cl\n");
}

TEST_CASE("help fits 80 columns") {
    const Outcome outcome =
        shell(TempFolder(), "for word in --help filters 'filters trim' 'apply --help' "
                            "'verify --help' 'tune --help'; do clfilter $word; done");
    CHECK_HAS(outcome.out, "Geometry:\n  resize ");
    for (const std::string_view line : split(outcome.out, '\n'))
        CHECK_MESSAGE(line.size() <= 80, line);
}

TEST_CASE("names and values that only look like slips are taken") {
    const Outcome outcome =
        shell(TempFolder(), "touch 3 invert ./-out; clfilter apply 3 invert -fcopy -oout/ "
                            "--suffix -out --dry-run -- -out");
    CHECK(outcome.out == "3 -> out/3-out\ninvert -> out/invert-out\n-out -> out/-out-out\n");
}

TEST_CASE("a kernel among the names of a wildcard is only one more input") {
    const Outcome outcome =
        shell(TempFolder(), "touch a.png k.cl; clfilter apply * -f copy -o out/ --dry-run");
    CHECK_HAS(outcome.out, "a.png -> out/a.png");
}

TEST_CASE("a dry run fails for a missing input") {
    const Outcome outcome = shell(TempFolder(), "clfilter apply no.png -f copy -o a.png --dry-run");
    CHECK(outcome.status == 1);
    CHECK(outcome.out.empty());
    CHECK_HAS(outcome.err, "no.png: cannot read: No such file");
}

TEST_CASE("a kernel of bytes warns that it rounds 16 bits") {
    const TempFolder folder;
    save_image(folder / "deep.pgm", Image({5, 4, {1, Sample::u16}}));
    const std::string line = "clfilter apply deep.pgm -f $KERNELS/examples/tiled.cl -o a.png";
    CHECK_HAS(shell(folder, line).err, "16-bit values are rounded");
    CHECK(shell(folder, line + " --depth 8").err.find("rounded") == std::string::npos);
}

} // namespace
} // namespace clfilter::test
