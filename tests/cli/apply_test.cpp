#include "base/os/machine.hpp"
#include "codec/formats.hpp"
#include "opencl/quirks.hpp"
#include "support/check.hpp"
#include "support/command.hpp"
#include "support/device.hpp"

#include <unistd.h>

namespace clfilter::test {
namespace {

using Names = std::vector<std::string>;
const std::string apply_coffee = "clfilter apply \"$IMAGES/coffee.png\" ";

TEST_CASE("the Laplacian of a photograph is exact from file to file") {
    const TempFolder folder;
    const Outcome outcome =
        shell(folder, apply_coffee + "-f laplacian --border mirror -o edges.png");
    REQUIRE(outcome.status == 0);
    CHECK((outcome.out + outcome.err).empty());
    CHECK(load_image(folder / "edges.png") ==
          run_references({"laplacian"}, load_image(source_path("images/coffee.png")),
                         {Border::mirror}));
}

TEST_CASE("quality is 90 unless it is given") {
    const TempFolder folder;
    REQUIRE(shell(folder, apply_coffee + "-f copy -o a.jpg && " + apply_coffee +
                              "-f copy -o b.jpg --quality 90 && " + apply_coffee +
                              "-f copy -o c.jpg --quality 30")
                .status == 0);
    CHECK(read_bytes(folder / "a.jpg") == read_bytes(folder / "b.jpg"));
    CHECK(read_bytes(folder / "c.jpg").size() < read_bytes(folder / "a.jpg").size() / 2);
}

TEST_CASE("a user's kernel runs in a chain") {
    const TempFolder folder;
    const std::string negate = "-f \"$KERNELS/examples/negate.cl\" ";
    REQUIRE(shell(folder, apply_coffee + negate + "-f copy " + negate + "-o a.png").status == 0);
    CHECK(load_image(folder / "a.png") == load_image(source_path("images/coffee.png")));
}

TEST_CASE("a kernel that does not build is exit 3 and only our message") {
    const TempFolder folder;
    folder.write("k.cl", "kernel void k() {\n  oops = 1;\n}\n");
    const Outcome outcome = shell(folder, apply_coffee + "-f k.cl -o a.png");
    CHECK(outcome.status == 3);
    CHECK_HAS(outcome.err, "k.cl:2:3: error:");
    CHECK(outcome.err.find("generated") == std::string::npos);
    CHECK(folder.files() == Names{"k.cl"});
    CHECK_HAS(shell(folder, apply_coffee + "-f k.cl -o a.png -v").err, "raw build log");
}

TEST_CASE("a truncated or missing image is exit 1 and no output") {
    const TempFolder folder;
    folder.write("cut.jpg", read_bytes(source_path("images/rocket.jpg")).substr(0, 50000));
    for (const std::string name : {"cut.jpg", "absent.jpg"}) {
        const Outcome outcome = shell(folder, "clfilter apply " + name + " -f laplacian -o a.png");
        CHECK(outcome.status == 1);
        CHECK_HAS(outcome.err, name + ": cannot read");
        CHECK(folder.files() == Names{"cut.jpg"});
    }
}

TEST_CASE("a failed write is exit 1 and leaves the old file alone") {
    const TempFolder folder;
    for (const std::string name : {"a.png", "a.jpg", "a.bmp"}) {
        const std::string command =
            fmt::format("{}-f laplacian --quality 100 -o {}", apply_coffee, name);
        REQUIRE(shell(folder, command).status == 0);
        folder.write(name, "old");
        const Outcome outcome = shell(folder, "ulimit -f 100; " + command);
        CHECK(outcome.status == 1);
        CHECK_HAS(outcome.err, name + ": cannot write: File too large");
        CHECK(read_bytes(folder / name) == "old");
    }
    CHECK(folder.files() == Names{"a.bmp", "a.jpg", "a.png"});
}

TEST_CASE("a file-size limit that stops the compiler is exit 1 with its cause") {
    const TempFolder folder;
    const Outcome outcome =
        shell(folder, "ulimit -f 100; " + apply_coffee + "-f laplacian --no-cache -o a.png");
    CHECK(outcome.status == 1);
    CHECK_HAS(outcome.err, "File too large");
    CHECK(folder.files().empty());
}

TEST_CASE("wrong usage is exit 2 and touches nothing") {
    const TempFolder folder;
    const std::string photo = read_bytes(source_path("images/text.png"));
    folder.write("in.png", photo);
    for (const std::string arguments :
         {"in.png -f laplacian", "in.png --in-place", "-f copy -o a.png",
          "in.png -f lapalcian -o a.png", "in.png -f copy -o a.xyz", "in.png -f copy -o ./in.png",
          "in.png -f copy -o a.png --quality 0", "in.png -f copy -o a.png --border wrap",
          "in.png -f copy -o a.png --bordr zero", "in.png -f copy -o"}) {
        CAPTURE(arguments);
        CHECK(shell(folder, "clfilter apply " + arguments).status == 2);
    }
    CHECK(folder.files() == Names{"in.png"});
    CHECK(read_bytes(folder / "in.png") == photo);
}

TEST_CASE("a file's name is never syntax") {
    const TempFolder folder;
    for (const std::string name : {"[a,b]", "-f", "apply"}) {
        folder.write(name, read_bytes(source_path("images/text.png")));
        CHECK(shell(folder, "clfilter -q apply -f copy -o '[o,p].png' -- '" + name + "'").status ==
              0);
    }
    CHECK(folder.files() == Names{"-f", "[a,b]", "[o,p].png", "apply"});
}

TEST_CASE("a first run says that it compiles and does so side by side") {
    const TempFolder folder;
    const auto on_terminal = [&] {
        const Outcome outcome = shell(
            folder, "mkdir -p tmp; export CLFILTER_CACHE_DIR=cache TMPDIR=$PWD/tmp TERM=xterm; "
                    "unset POCL_CACHE_DIR; script -qec '" +
                        apply_coffee +
                        "-v -f invert -f flip:vertical -o a.png' /dev/null && rmdir tmp");
        CHECK(outcome.status == 0);
        CHECK(load_image(folder / "a.png") ==
              run_references({"invert", "flip:vertical"},
                             load_image(source_path("images/coffee.png"))));
        return outcome.out;
    };
    const std::string first = on_terminal();
    CHECK_HAS(first, "compiling 2 programs");
    if (usable_cores() > 1 && usable_memory() >= 2048 * mebibyte &&
        is_pocl_cpu(Device().engine.device())) {
        CHECK_HAS(first, "2 processes compiled 2 programs");
        CHECK(first.find("built in") == std::string::npos);
    }
    CHECK(on_terminal().find("compil") == std::string::npos);
}

TEST_CASE("the state of the cache changes no byte") {
    const TempFolder folder;
    const auto run = [&](const std::string& before) {
        const Outcome outcome = shell(folder, "export CLFILTER_CACHE_DIR=cache; " + before +
                                                  apply_coffee + "-v -f laplacian -o a.png");
        CHECK(outcome.status == 0);
        CHECK(load_image(folder / "a.png") ==
              run_references({"laplacian"}, load_image(source_path("images/coffee.png"))));
        return outcome.err;
    };
    CHECK_HAS(run(""), "cache miss");
    CHECK_HAS(run(""), "cache hit");
    CHECK_HAS(run("truncate -s 999 cache/*; "), "cache miss");
    CHECK_HAS(run(""), "cache hit");
    CHECK_HAS(run("unset CLFILTER_CACHE_DIR; XDG_CACHE_HOME=$PWD/a.png "), "cache miss");
    CHECK(shell(folder,
                "rm -r cache; export CLFILTER_CACHE_DIR=cache; printf '%s\\n' 1 2 3 4 | xargs -P 4 "
                "-I N " +
                    apply_coffee +
                    "-f laplacian -o N.png && cmp 1.png 4.png && test $(ls -A cache | wc -l) = 1")
              .status == 0);
}

TEST_CASE("the driver's files are gone after a run and damage to them heals") {
    const TempFolder folder;
    const std::string run =
        "mkdir -p home tmp; unset XDG_CACHE_HOME POCL_CACHE_DIR CLFILTER_CACHE_DIR; "
        "export HOME=$PWD/home TMPDIR=$PWD/tmp CUDA_CACHE_DISABLE=1; " +
        apply_coffee + "-f copy -o a.png";
    REQUIRE(shell(folder, run).status == 0);
    const Names after_one = folder.files();
    CHECK(after_one.size() == 2);
    const std::string entry = read_bytes(folder / after_one[1]);
    REQUIRE(shell(folder, run).status == 0);
    CHECK(read_bytes(folder / after_one[1]) == entry);
    if (entry.find("poclbin") != std::string::npos)
        CHECK_HAS(entry, "smallgrid/copy.so"); // What PoCL compiles at the launch is kept too.

    // What a killed run leaves is cleared, and not trusted.
    folder.write(fmt::format("tmp/clfilter-{}-0/AB/program.bc", ::geteuid()), "");
    REQUIRE(shell(folder, "chmod 700 tmp/*; find home -type f -exec truncate -s 0 {} +; " + run)
                .status == 0);
    CHECK(folder.files() == after_one);
}

} // namespace
} // namespace clfilter::test
