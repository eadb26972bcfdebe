#include "cli/tree.hpp"
#include "support/check.hpp"
#include "support/device.hpp"

#include <filesystem>

namespace clfilter::test {
namespace {

TEST_CASE("a tree is mirrored in sorted order with one device and one build") {
    const Tree tree({"in/z.png", "in/sub/b.PNG", "in/a.bmp", "in/.hidden/c.png", "in/._a.png"});
    tree.write("in/notes.txt", "");
    const Outcome outcome = tree.run("clfilter apply in -r -f laplacian -o out --json -v -j 3");
    REQUIRE(outcome.status == 0);
    CHECK(tree.below("out/") == Names{"a.bmp", "sub/b.PNG", "z.png"});
    CHECK(load_image(tree / "out/sub/b.PNG") == run_references({"laplacian"}, picture(2)));
    CHECK(statuses(outcome.out) == Names{"in/._a.png:skipped", "in/a.bmp:ok",
                                         "in/notes.txt:skipped", "in/sub/b.PNG:ok", "in/z.png:ok"});
    CHECK_HAS(outcome.err, "3 files written, 0 failed, 3 skipped (2 hidden, 1 without an image");
    for (const char* once : {"device: ", "program laplacian"}) {
        CHECK_HAS(outcome.err, once);
        CHECK(outcome.err.find(once) == outcome.err.rfind(once));
    }
}

TEST_CASE("options choose the files and their names") {
    const Tree tree({"in/a.png", "in/b.JPG", "in/sub/c.jpg"});
    CHECK_HAS(tree.run("copy in -o 1/").err, "1 folder that -r would enter");
    CHECK(tree.below("1/") == Names{"a.png", "b.JPG"});
    REQUIRE(tree.run("copy in -r --include '*.jpg' --suffix -x --format BMP -o 2/").status == 0);
    CHECK(tree.below("2/") == Names{"b-x.bmp", "sub/c-x.bmp"});
    CHECK(read_bytes(tree / "2/b-x.bmp").starts_with("BM"));
    REQUIRE(tree.run("copy in -r --include 'sub/*' --include a.png -o 3/").status == 0);
    CHECK(tree.below("3/") == Names{"a.png", "sub/c.jpg"});
    REQUIRE(tree.run("copy in/a.png in/sub/c.jpg -o 4 && copy in/b.JPG -o 4").status == 0);
    CHECK(tree.below("4/") == Names{"a.png", "b.JPG", "c.jpg"});
}

TEST_CASE("a dry run needs no device and touches nothing") {
    const Tree tree({"in/a.png"});
    CHECK(tree.run("copy in -o out/ --dry-run --device none").out == "in/a.png -> out/a.png\n");
    CHECK(!std::filesystem::exists(tree / "out"));
}

TEST_CASE("a list of files comes in any usual form") {
    const Tree tree({"a b.png", "c.png", "new\nline.png"});
    REQUIRE(tree.run(R"(printf '\xEF\xBB\xBFa b.png\r\n\r\n \nc.png' | copy --files-from - -o 1/)")
                .status == 0);
    CHECK(tree.below("1/") == Names{"a b.png", "c.png"});
    REQUIRE(
        tree.run(R"(printf 'new\nline.png\0c.png\0' >l; copy --files-from l -0 -o 2/)").status ==
        0);
    CHECK(tree.below("2/") == Names{"c.png", "new\nline.png"});
    CHECK_HAS(tree.run("copy --files-from l -o 2/").err, "add -0");
    REQUIRE(
        tree.run(R"(printf 'c.png\r\n' | iconv -t UTF-16 | copy --files-from - -o 3/)").status ==
        0);
    CHECK(tree.below("3/") == Names{"c.png"});
}

TEST_CASE("blanks around a listed name count only if a file has them") {
    const Tree tree({"a.png", " b.png", "c.png", " c.png"});
    REQUIRE(tree.run(R"(printf '\ta.png \t\r\n b.png\n' | copy --files-from - -o 1/)").status == 0);
    CHECK(tree.below("1/") == Names{" b.png", "a.png"});
    const Outcome doubt = tree.run(R"(printf 'a.png\n c.png\n' >l; copy --files-from l -o 2/)");
    CHECK(doubt.status == 2);
    CHECK_HAS(doubt.err, "l:2: both ' c.png' and 'c.png' exist");
}

TEST_CASE("any bytes in a name are kept on disk and escaped in print") {
    const Tree tree({"in/-f.png", "in/a[0],%d:{}.png", "in/\x1B[2J\n\xFF\xC3\xA9.png"});
    const Outcome outcome = tree.run("copy in -o out/ --json -v");
    REQUIRE(outcome.status == 0);
    CHECK(tree.below("out/") == tree.below("in/"));
    CHECK_HAS(outcome.out, R"("input":"in/\u001b[2J\n\udcff\u00e9.png")");
    CHECK_HAS(outcome.err, R"(in/\x1B[2J\x0A\xFF)");
}

TEST_CASE("link loops end and neither a FIFO nor the output folder is read") {
    const Tree tree({"in/sub/a.png", "else/b.png"});
    REQUIRE(
        tree.run("ln -s .. in/sub/up; ln -s sub in/alias; ln -s ../else in/far; ln -s . else/me;"
                 "ln -s ../in else/back; ln -s .. in/top; mkfifo in/pipe.png;"
                 "copy in -r -o in/out && copy in -r -o in/out")
            .status == 0);
    CHECK(tree.below("in/out/") == Names{"far/b.png", "sub/a.png"});
}

TEST_CASE("a clash of names is exit 2 before any work") {
    const Tree tree({"in/0.png", "in/a.png", "in/a.bmp", "other/a.png"});
    REQUIRE(tree.run("ln -s in link; mkdir soft hard twice; ln -s ../in/a.png soft/0.png;"
                     "ln in/a.png hard/a.png; ln -s 0.png twice/a.png")
                .status == 0);
    const Names before = tree.files();
    for (const std::string arguments :
         {"in -o out/ --format png", "in other -o out/", "in -o in", "in -o link/", "in -o soft/",
          "in -o hard/", "in -o twice/", "in soft --in-place", "in -o out.png",
          "in -o - --format tif", "in --in-place -o out/", "in --in-place --format png",
          "in --in-place --page 1", "in -o out/ --shard 0/2", "in -o out/ --shard 3/2",
          "in -o out/ --suffix /x", "- in -o out/", "- -o in/a.png <in/a.png",
          "in/a.png -o - --json"}) {
        CAPTURE(arguments);
        CHECK(tree.run("copy " + arguments).status == 2);
    }
    CHECK(tree.files() == before);
}

TEST_CASE("a bad file is named and the rest are done") {
    const Tree tree({"in/a.png", "in/z.png"});
    tree.write("in/cut.jpg", read_bytes(source_path("images/rocket.jpg")).substr(0, 50000));
    tree.write("in/phone.jxl", "\xFF\x0A and so on");
    const Outcome outcome = tree.run("copy in -o out/ --json -j 1");
    CHECK(outcome.status == 1);
    CHECK(statuses(outcome.out) ==
          Names{"in/a.png:ok", "in/cut.jpg:failed", "in/phone.jxl:failed", "in/z.png:ok"});
    CHECK_HAS(outcome.err, "in/cut.jpg: cannot read: the file is truncated");
    CHECK_HAS(outcome.err, "in/phone.jxl: cannot read: JPEG XL files are not supported");
    CHECK_HAS(outcome.err, "2 files written, 2 failed");
    CHECK(tree.below("out/") == Names{"a.png", "z.png"});
    CHECK(load_image(tree / "out/z.png") == picture(2));
}

TEST_CASE("a missing folder and a filter that does not fit one image are named") {
    const Tree tree({"in/a.png"});
    CHECK_HAS(tree.run("copy absent/ -o out").err, "absent/: cannot read: No such file");
    save_image(tree / "in/b.png", Image({40, 40, {1, Sample::u8}}));
    const Outcome outcome = tree.run("copy in -f crop:width=30:height=30 -o out");
    CHECK(outcome.status == 1);
    CHECK_HAS(outcome.err, "in/a.png: ");
    CHECK(tree.below("out/") == Names{"b.png"});
}

TEST_CASE("without a device no file is blamed") {
    const Outcome outcome =
        Tree({"in/a.png", "in/b.png"}).run("copy in -o out/ --json --device none");
    CHECK(outcome.status == 4);
    CHECK(outcome.out.empty());
    CHECK(outcome.err.find(".png") == std::string::npos);
}

TEST_CASE("a loss is warned of once") {
    const Tree tree({});
    for (const char* name : {"in/a.png", "in/b.png"})
        save_image(tree.write(name, ""), Image({8, 8, {4, Sample::u8}}));
    const Outcome outcome = tree.run("copy in -o out/ --format jpg");
    CHECK_HAS(outcome.err, "onto white");
    CHECK(outcome.err.find("onto white") == outcome.err.rfind("onto white"));
    CHECK(load_image(tree / "out/b.jpg").at(3, 3, 0) == 255);
}

TEST_CASE("a killed run leaves whole files and a rerun finishes the job") {
    const Tree tree({});
    REQUIRE(tree.run("mkdir in; for i in {10..69}; do ln -s \"$IMAGES/coffee.png\" in/$i.png; done")
                .status == 0);
    const Image coffee = load_image(source_path("images/coffee.png"));
    for (const std::string signal : {"INT", "KILL"}) {
        // Its output fills a pipe that nobody reads, so it cannot finish before the signal.
        const Outcome killed =
            tree.run("rm -rf out full; mkfifo full; exec 3<>full; dd if=/dev/zero of=full bs=1 "
                     "oflag=nonblock;"
                     "set -m; clfilter apply in -f copy -o out/ --json >&3 &"
                     "while [[ ! -e out/10.png ]] && kill -0 $!; do sleep 0.01; done; kill -" +
                     signal + " $!; wait $!");
        CHECK(killed.status == (signal == "INT" ? 130 : 137));
        CHECK(tree.below("out/").size() < 60);
        for (const std::string& name : tree.below("out/"))
            CHECK((name.starts_with('.') || load_image(tree / ("out/" + name)) == coffee));
    }
    const Outcome rerun = tree.run("copy in -o out/ --skip-existing --json");
    CHECK(rerun.status == 0);
    CHECK(statuses(rerun.out).at(0) == "in/10.png:skipped");
    CHECK(tree.below("out/") == tree.below("in/"));
}

TEST_CASE("a run that writes beside its inputs can be resumed") {
    const Tree tree({"a.png", "b.png"});
    REQUIRE(
        tree.run("copy a.png -o . --suffix _x && copy . -o . --suffix _x --skip-existing").status ==
        0);
    CHECK(tree.files() == Names{"a.png", "a_x.png", "b.png", "b_x.png"});
}

TEST_CASE("shards under GNU parallel do each file once wherever the tree lies") {
    Names names;
    for (int i = 0; i < 30; ++i)
        names.push_back(fmt::format("in/{}/{}.png", i % 3, i));
    const Tree tree(names);
    const Outcome all = tree.run(
        "export PARALLEL_HOME=$PWD/parallel;"
        "parallel clfilter apply in/ -r -f laplacian -o out/ --json --shard {}/4 ::: 1 2 3 4");
    REQUIRE(all.status == 0);
    CHECK(statuses(all.out).size() == names.size());
    CHECK(tree.below("out/") == tree.below("in/"));
    REQUIRE(tree.run("copy in -r -o 1/ --shard 2/4 && mv in moved && copy $PWD/moved/ -r -o 2/ "
                     "--shard 2/4")
                .status == 0);
    CHECK(tree.below("1/") == tree.below("2/"));
    CHECK(!tree.below("1/").empty());
}

TEST_CASE("only a terminal shows the progress bar") {
    const Tree tree({"in/a.png", "in/b.png"});
    const Outcome terminal =
        tree.run("TERM=xterm script -qec 'clfilter apply in -f copy -o out/' /dev/null");
    CHECK_HAS(terminal.out, "#-");
    CHECK_HAS(terminal.out, "files/s  0:");
    CHECK(tree.run("copy in -o out/").err.find("files/s") == std::string::npos);
}

TEST_CASE("many files need few descriptors") {
    const Tree tree({"a.png"});
    CHECK_HAS(tree.run("mkdir in; for i in {1..300}; do ln a.png in/$i.png; done; ulimit -n 100; "
                       "copy in -o out/ -j 4")
                  .err,
              "300 files written, 0 failed");
}

TEST_CASE("a dash is standard input or output") {
    const Tree tree({"a.png"});
    REQUIRE(tree.run("set -o pipefail; cat a.png | copy - -o - --format bmp | copy - -o - | cat >b")
                .status == 0);
    CHECK(read_bytes(tree / "b").starts_with("BM"));
    CHECK(load_image(tree / "b") == picture());
    const Outcome cut = tree.run("head -c 50000 \"$IMAGES/rocket.jpg\" | copy - -o -");
    CHECK(cut.status == 1);
    CHECK(cut.out.empty());
    CHECK_HAS(cut.err, "standard input: cannot read");
    CHECK_HAS(tree.run("copy a.png -o - >/dev/full").err,
              "standard output: cannot write: No space");
}

TEST_CASE("work past a limit is refused with its flag") {
    const Tree tree({});
    const auto errors = [&](const std::string& options) {
        return tree
            .run("{ echo P5 4000 3000 255; head -c 12000000 /dev/zero; } | copy - " + options)
            .err;
    };
    CHECK(errors("-o a.pgm --max-pixels 12e6 --max-memory 2M").empty());
    CHECK_HAS(errors("-o b.pgm --max-pixels 11999999"),
              "limit of 11999999 pixels; raise --max-pixels");
    CHECK_HAS(errors("-o b.pgm --max-pixels 12e6 -f resize:scale=2"),
              "standard input: once filtered, 8000x6000 is past");
    CHECK_HAS(errors("-o b.tga --max-memory 2M"), "limit of 2 MiB; raise --max-memory");
    CHECK_HAS(errors("-o b.pgm --max-memory 0.01GiB -f \"$KERNELS/examples/negate.cl\""),
              "--max-memory");
    CHECK_HAS(errors("-o b.pgm --max-memory 2X"), "must be a size");
    CHECK(tree.files() == Names{"a.pgm"});
}

TEST_CASE("memory does not grow with the height") {
    if (stb_only())
        return;
    const Tree tree({});
    const auto peak_kib = [&](int height) {
        const Outcome outcome = tree.run(fmt::format(
            "echo P6 2000 {0} 255 >a.ppm; truncate -s +$((6000 * {0})) a.ppm; copy a.ppm -o a.jpg "
            "&&"
            "copy a.jpg -o a.png && copy a.png -o a.tif && copy a.tif -o /dev/null --format jpg",
            height));
        CHECK(outcome.status == 0);
        return outcome.peak_kib;
    };
    peak_kib(1); // The compiler takes more than any image.
    const long low = peak_kib(5000);
    CHECK(peak_kib(25000) < low + 40 * 1024); // The further rows are 114 MiB.
}

} // namespace
} // namespace clfilter::test
