#include "codec/formats.hpp"
#include "support/check.hpp"
#include "support/command.hpp"
#include "support/pixels.hpp"

namespace clfilter::test {
namespace {

/// Kernels that pass their trial, and misbehave only on a real picture.
struct Misbehaving {
    TempFolder folder;
    const std::string apply = "clfilter apply --device cpu \"$IMAGES/text.png\" -o out.png -f ";
    /// Waits for a condition, for far longer than it can take.
    const std::string until = "await() { for i in $(seq 1200); do eval \"$1\" && return; sleep "
                              "0.1; done; echo \"never: $1\"; return 1; }; ";

    Misbehaving() {
        folder.write("wild.cl", "kernel void wild(global uchar4* p, int w, int from) { "
                                "p[get_global_id(0) + (w > from ? 900000000 : 0)] = 1; }");
        folder.write("spin.cl", "kernel void spin(global volatile uchar4* p, int w, int from) {\n"
                                "do p[get_global_id(0)] = 1; while (w > from); }");
    }
};

TEST_CASE_FIXTURE(Misbehaving, "a crash or a hang names the kernel and leaves no file") {
    for (const std::string from : {":from=0", ":from=400"}) {
        const Outcome crash = shell(folder, apply + "wild.cl" + from);
        CHECK(crash.status == 3);
        CHECK_HAS(crash.err, "wild.cl: kernel 'wild' crashed");
        const Outcome hang = shell(folder, apply + "spin.cl" + from + " --timeout 0.5");
        CHECK(hang.status == 3);
        CHECK_HAS(hang.err, "spin.cl: kernel 'spin' was stopped after running for 0.5 s");
    }
    CHECK(folder.files().size() == 2);
}

TEST_CASE_FIXTURE(Misbehaving, "no process outlives a supervisor that is killed or interrupted") {
    for (const auto& [signal, status] : {std::pair{"KILL", "137"}, {"INT", "130"}}) {
        // The pipe closes only when every process that has it as stdout has gone.
        const Outcome outcome = shell(
            folder, until +
                        "set -m; rm -f log pipe; mkfifo pipe; timeout 100 cat pipe & reader=$!; " +
                        apply +
                        "spin.cl:from=400 --timeout 200 >pipe 2>log & await 'grep -q binding: "
                        "log'; kill -" +
                        signal + " $!; wait $!; echo $?; wait $reader; echo $?; ls out.png");
        CHECK(outcome.out == std::string(status) + "\n0\n");
    }
}

TEST_CASE("a verdict belongs to the device and not to the word that chose it") {
    const TempFolder folder;
    const auto is_cached = [&](const std::string& before, const std::string& device) {
        const Outcome outcome =
            shell(folder, "cp -n $KERNELS/examples/negate.cl .; " + before +
                              " clfilter apply $IMAGES/text.png -f $PWD/negate.cl -o a.png -v "
                              "--device " +
                              device);
        CHECK(outcome.status == 0);
        return outcome.err.find("verdict of its probes and trial is cached") != std::string::npos;
    };
    CHECK_FALSE(is_cached("", "cpu"));
    CHECK(is_cached("", "portable"));
    // PoCL then offers another device, which the same word chooses.
    CHECK_FALSE(is_cached("POCL_DEVICES=basic", "cpu"));
}

TEST_CASE_FIXTURE(Misbehaving,
                  "pipes and folders work under supervision and the verdict is cached") {
    save_image(folder / "a.png", image_of(2, {3, Sample::u8}, {1, 2, 3, 4, 5, 6}));
    const std::string negate = " -f \"$KERNELS/examples/negate.cl\" ";
    CHECK(shell(folder, "mkdir in; cp a.png in/c.png; cat a.png | clfilter apply -" + negate +
                            "-o - --format png >in/b.png")
              .status == 0);
    CHECK(samples_of(load_image(folder / "in/b.png")) == "254 253 252 251 250 249");
    const Outcome outcome =
        shell(folder, "clfilter apply in -v" + negate + "-f copy" + negate + negate + "-o out/");
    CHECK_HAS(outcome.err, "the verdict of its probes and trial is cached");
    CHECK(load_image(folder / "out/b.png") == load_image(folder / "a.png"));
    CHECK(load_image(folder / "out/c.png") == load_image(folder / "in/b.png"));

    folder.write(
        "talk.cl",
        "kernel void talk(global uchar4* p) { p[get_global_id(0)] = 1; printf(\"here\\n\"); }");
    CHECK(shell(folder, "clfilter apply a.png -f talk.cl -o talk.png").out == "here\nhere\n");
    CHECK(shell(folder, "clfilter apply a.png -f talk.cl -o - --format png | cmp - talk.png")
              .status == 0);
}

TEST_CASE_FIXTURE(Misbehaving, "watching survives errors and follows includes and the input") {
    save_image(folder / "a.png", image_of(1, {3, Sample::u8}, {1, 2, 3}));
    save_image(folder / "b.png", image_of(1, {3, Sample::u8}, {10, 20, 30}));
    folder.write("k.cl", "#include \"v.h\"\nkernel void k(global uchar4* p) { p[get_global_id(0)] "
                         "+= (uchar4)(V); }\n");
    const Outcome outcome = shell(folder, until + R"sh(
        clfilter apply a.png -f k.cl -o out.png --watch 2>log & watcher=$!
        round() { await "[ \$(grep -c watching log) -ge $1 ]"; cp out.png $1.png; }
        round 1; echo '#define V 5' >v.h
        round 2; echo 'broken' >>k.cl
        round 3; sed -i '/broken/d; s/+=/*=/' k.cl
        round 4; cp b.png a.png
        round 5; kill $watcher; cat log)sh");
    CHECK_HAS(outcome.out, "cannot find \"v.h\"");
    CHECK_HAS(outcome.out, "k.cl:3:1: error:");
    for (const auto& [round, samples] :
         {std::pair{"2", "6 7 8"}, {"3", "6 7 8"}, {"4", "5 10 15"}, {"5", "50 100 150"}})
        CHECK(samples_of(load_image(folder / round + ".png")) == samples);
}

} // namespace
} // namespace clfilter::test
