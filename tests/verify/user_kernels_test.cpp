#include "codec/formats.hpp"
#include "support/check.hpp"
#include "support/command.hpp"
#include "support/pixels.hpp"
#include "verify/suite.hpp"

#include <nlohmann/json.hpp>

namespace clfilter::test {
namespace {

/// The system's Python is the one that has the system's packages.
const std::string python = "PATH=${PATH%%:*}:/usr/bin:$PATH; ";

TEST_CASE("the example kernels pass their suite") {
    const Outcome outcome =
        shell(TempFolder(), python + "clfilter verify --suite \"$KERNELS/examples/suite.toml\"");
    CHECK_HAS(outcome.out, "250 passed, 0 failed");
    CHECK(outcome.status == 0);
}

TEST_CASE("a mismatch gives pictures and a report and a command that repeats it") {
    const TempFolder folder;
    const std::string verify = "cp \"$KERNELS/examples/textbook.cl\" '<a & b>.cl'; clfilter verify "
                               "'<a & b>.cl' --against laplacian ";
    const Outcome outcome =
        shell(folder, verify + "--seed 9 --alpha straight --json --diff d --junit j.xml");
    CHECK(outcome.status == 1);
    const auto failure =
        nlohmann::json::parse(outcome.out).at("filters").at(0).at("failures").at(0);
    const std::string repeat = failure.at("repeat");
    CHECK_HAS(repeat, "--seed 9 --alpha straight");
    const Outcome again = shell(folder, repeat);
    CHECK_HAS(again.out, failure.at("cause").get<std::string>());
    CHECK_HAS(again.out, "0 passed, 1 failed");
    CHECK(shell(folder, "ls d/*-diff.png d/*-input.png d/*-expected.png d/*-actual.png | wc -l")
              .out == "12\n");
    CHECK(shell(folder, python + "python3 -c \"import xml.etree.ElementTree as x; "
                                 "print(x.parse('j.xml').find('.//failure/..').get('name'))\"")
              .out == "<a & b>.cl\n");
    CHECK(shell(folder, verify + "--tolerance 255").status == 0);
}

TEST_CASE("a reference command gets paths as arguments and no shell") {
    const TempFolder folder;
    folder.write("k.cl", "kernel void k(global const uchar4* a, global uchar4* b) { "
                         "b[get_global_id(0)] = a[get_global_id(0)]; }");
    CHECK(shell(folder, "mkdir 'a $b'; TMPDIR='a $b' clfilter verify k.cl --against-command 'cp "
                        "{in} \"{out}\"'")
              .status == 0);
    const Outcome outcome =
        shell(folder, "clfilter verify k.cl --against-command 'cp {in} {out} ; touch made'");
    CHECK(outcome.status == 1);
    CHECK_HAS(outcome.err, "failed with exit status 1");
    CHECK(folder.files().size() == 1);
    CHECK(shell(folder, "clfilter verify k.cl --against-command 'cp {in}'").status == 2);
}

TEST_CASE("a suite keeps golden images and goes on after a crash") {
    const TempFolder folder;
    folder.write("s/k.cl", "kernel void k(global uchar4* p, int far, uchar add) { "
                           "p[get_global_id(0) + far] += add; }");
    save_image(folder / "s/in.png", image_of(1, {3, Sample::u8}, {1, 2, 3}));
    const auto run = [&](int add, const std::string& rest) {
        folder.write(
            "s/suite.toml",
            fmt::format("\xEF\xBB\xBF[[case]]\r\nname = 'wild'\r\nkernel = "
                        "'k.cl:far=900000000:add=1'\r\nagainst = 'copy'\r\n\r\n"
                        "[[case]]\t \r\nname = 'gold'\r\nkernel = 'k.cl:far=0:add={}'\r\ninput = "
                        "'in.png'\r\ngolden = 'g/out.png'\r\n",
                        add));
        return shell(folder, "clfilter verify --device cpu --suite s/suite.toml " + rest);
    };
    CHECK_HAS(run(5, "gold").out, "--update writes it");
    const Outcome outcome = run(5, "--update");
    CHECK(outcome.status == 1);
    CHECK_HAS(outcome.out, "kernel 'k' crashed");
    CHECK_HAS(outcome.out, "1 passed, 1 failed");
    CHECK(run(5, "gold").status == 0);
    CHECK_HAS(run(6, "gold").out, "pixel (0, 0) channel 0 is 7, not 6");
    CHECK(samples_of(load_image(folder / "s/g/out.png")) == "6 7 8");

    const Outcome unwritable = run(6, "gold --diff s/k.cl/d --junit j.xml");
    CHECK_HAS(unwritable.out, "s/k.cl/d: cannot create the folder");
    CHECK_HAS(unwritable.out, "0 passed, 1 failed");
    CHECK(shell(folder, "grep -c '<failure' j.xml").out == "1\n");
}

TEST_CASE("a kernel whose name is not UTF-8 can be verified") {
    const TempFolder folder;
    folder.write("\xE9.cl", "kernel void k(global uchar4* p) {}");
    CHECK_HAS(shell(folder, "clfilter verify *.cl --against copy --case 1").out,
              "1 passed, 0 failed");
}

TEST_CASE("a suite reads the same however it was saved") {
    const TempFolder folder;
    const std::string plain = "[[case]]\nkernel = 'k.cl:n=1'\nagainst = 'copy'\n";
    std::string wide = "\xFF\xFE";
    for (const char c : plain)
        wide += {c, '\0'};
    const std::string loose =
        "\xEF\xBB\xBF\r\n[[case]] \r\n\r\n\tkernel\t= 'k.cl:n=1' \t\r\nagainst = 'copy'";
    for (const std::string& text : {plain, wide, loose})
        CHECK(load_suite(folder.write("s.toml", text), {}, false).at(0).subject[0].text ==
              "k.cl:n=1");
}

TEST_CASE("a wrong suite is refused with its line") {
    const TempFolder folder;
    const std::string head = "[[case]]\nkernel = 'k.cl'\n";
    const std::pair<std::string, std::string> table[] = {
        {"version = 2\n" + head, "s.toml:1: this clfilter reads only suites of version 1"},
        {"", "needs at least one [[case]]"},
        {head + "against = ", "s.toml:3:"},
        {head + "against = 'copy'\nignore_border = 1",
         "s.toml:4: a case has no key 'ignore_border'; did you mean 'ignore-border'?"},
        {head + "against = 'copy'\ntolerance = '1'", "s.toml:4: tolerance must be a number"},
        {head, "s.toml:1: a case needs one of"},
        {head + "global = 4", "needs something to expect"},
        {head + "input = 'a.png'\ngolden = './a.png'", "--update cannot rewrite"}};
    for (const auto& entry : table)
        CHECK_HAS(error_from(Fault::usage,
                             [&] { load_suite(folder.write("s.toml", entry.first), {}, true); }),
                  entry.second);
}

} // namespace
} // namespace clfilter::test
