#include "codec/formats.hpp"
#include "support/check.hpp"
#include "support/command.hpp"
#include "verify/test_image.hpp"

#include <nlohmann/json.hpp>

namespace clfilter::test {
namespace {

/// Checks a kernel over grey bytes whose body may use x, y and i.
Outcome check(const std::string& body, const std::string& rest = "",
              const std::string& type = "uchar") {
    const TempFolder folder;
    folder.write("k.cl", "kernel void mine(global const " + type + "* in, global " + type +
                             "* out, int width, int height) {\n"
                             "const int x = get_global_id(0), y = get_global_id(1), i = y * width "
                             "+ x; if (x >= width || y >= height) return;\n" +
                             body + "\n}");
    return shell(folder, "clfilter check k.cl" + rest);
}

void check_fails(const Outcome& outcome, const std::string& finding) {
    CHECK(outcome.status == 3);
    CHECK_HAS(outcome.out, finding);
}

void check_warns(const Outcome& outcome, const std::string& finding) {
    CHECK(outcome.status == 0);
    CHECK_HAS(outcome.out, "warning: k.cl: kernel 'mine' " + finding);
}

TEST_CASE("check passes sound kernels that move pixels or depend on their place") {
    for (const char* body : {"out[i] = in[(height - 1 - y) * width + width - 1 - x];",
                             "out[i] = in[i] * (x + y) / (width + height);"}) {
        const Outcome outcome = check(body);
        CHECK_HAS(outcome.out, "@range=pixels:@layout=gray:@out=gray");
        CHECK_HAS(outcome.out, "0 errors, 0 warnings");
        CHECK(outcome.status == 0);
    }
}

TEST_CASE("check names the buffer and the side of a stray access") {
    check_fails(check("out[i - 1] = in[i];"), "writes up to 1 byte before the start of 'out'");
    check_fails(check("out[i] = in[i - 1] > 128 ? 255 : 0;"),
                "depends on memory before the start of 'in'");
    const auto result = nlohmann::json::parse(check("out[i] = in[i + 1];", " --json").out);
    CHECK_HAS(result.at("errors").at(0).get<std::string>(),
              "depends on memory past the end of 'in'");
    CHECK(result.at("arguments").at(2).at("value") == "w");
}

TEST_CASE("check finds a wrong row pitch") {
    check_fails(check("out[i] = in[y * height + x];"), "reads 'in' with a wrong row pitch");
    check_fails(check("out[i] = in[y * (width - 1) + x];", "", "uchar4"),
                "reads 'in' with a wrong row pitch");
    check_fails(check("out[y * height + x] = in[y * height + x];"),
                "writes 'out' with a wrong row pitch");
    check_fails(check("for (int c = 0; c < 4; ++c) out[4 * (y * height + x) + c] = in[4 * (y * "
                      "height + x) + c];"),
                "@layout=rgba");
}

TEST_CASE("check warns of gaps and alpha and a false halo") {
    check_warns(check("if (y > 0) out[i] = in[i];"),
                "leaves 61 of 61x43 pixels of 'out' unwritten");
    check_warns(check("out[i] = in[i] - in[y * width];", "", "uchar4"),
                "zeroes the alpha of 'out'");
    const std::string two_up = "out[i] = in[max(y - 2, 0) * width + x];";
    check_warns(check(two_up, ":@halo=1"), "has a false @halo=1");
    CHECK_HAS(check(two_up, ":@halo=2").out, "0 errors, 0 warnings");
}

TEST_CASE("a race that changes the result is an error") {
    check_fails(check("out[i] = out[max(i - 1, 0)] + in[i];", ":@layout=gray"),
                "error: k.cl: kernel 'mine' gives results that vary between runs");
}

TEST_CASE("check warns of reals on the scale of bytes") {
    check_warns(check("out[i] = 255 - in[i];", ":@layout=gray:@scale=1", "float"),
                "writes values far above white");
    CHECK_HAS(check("out[i] = 255 - in[i];", ":@layout=gray:@scale=255", "float").out,
              "0 errors, 0 warnings");
}

TEST_CASE("a deep check gives the lines of races and stray reads under Oclgrind") {
    const Outcome outcome = check("out[i] = in[i - 1];\nout[0] = x;", ":@layout=gray --deep");
    check_fails(outcome,
                "Invalid read of size 1 in global memory\n  k.cl:3:10: out[i] = in[i - 1];");
    check_fails(outcome, "data race in global memory\n  k.cl:3:8: out[i] = in[i - 1];\n  k.cl:4:8");
    CHECK(shell(TempFolder(), "clfilter check --deep \"$KERNELS/examples/tiled.cl\"").status == 0);
}

TEST_CASE("the conversion of pixels has no stray access and no race under Oclgrind") {
    const TempFolder folder;
    const Image image = make_test_image({5, 7, {4, Sample::u16}}, Content::noise, 1);
    save_image(folder / "in.png", image);
    folder.write("k.cl", "kernel void k(global float* p) {}");
    for (const std::string shape : {"cpu", "gpu"}) {
        const Outcome outcome =
            shell(folder, "oclgrind --data-races --log log --build-options -cl-opt-disable "
                          "clfilter apply in.png -o out.png "
                          "--device oclgrind --no-cache --border mirror --strip-rows 2 -f "
                          "k.cl:@layout=planar:@pad=2:@halo=1 -f k.cl:@layout=bgra --shape " +
                              shape + " && cat log");
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        CHECK(outcome.out.empty());
        CHECK(load_image(folder / "out.png") == image);
    }
}

} // namespace
} // namespace clfilter::test
