#include "batch/letter_case.hpp"

#include "base/utf8.hpp"
#include "batch/output_plan.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace clfilter::test {
namespace {

TEST_CASE("letters of any script are folded and other bytes stay") {
    CHECK(folded_case("IMG_1.JPG") == "img_1.jpg");
    CHECK(folded_case("\u00C9T\u00C9") == "\u00E9t\u00E9");
    CHECK(folded_case("\u03A3\u03C2") == "\u03C3\u03C3");
    CHECK(folded_case("A\xFF\xC3") == "a\xFF\xC3");
}

TEST_CASE("asking whether a folder folds case leaves nothing in it") {
    const TempFolder folder;
    CHECK_FALSE(folds_case(folder / "not/yet/made"));
    CHECK(folder.files().empty());
    folder.write("a", "");
    folder.write("A", "");
    CHECK_FALSE(folds_case(folder.path()));
}

TEST_CASE("outputs that differ only in case clash where the file system folds it") {
    const TempFolder folder;
    const auto plan = [&](const std::string& second, bool folds) {
        return plan_outputs({.paths = {folder.write("1/Sub/a.png", ""), folder.write(second, "")}},
                            {.path = folder / "out/"}, [&](const std::string&) { return folds; });
    };
    CHECK(plan("2/A.PNG", false).size() == 2);
    CHECK(plan("2/b.png", true).size() == 2);
    CHECK_HAS(error_from(Fault::usage, [&] { plan("2/A.PNG", true); }), "ignores case");
    folder.write("3/sub/a.png", "");
    CHECK_HAS(error_from(Fault::usage,
                         [&] {
                             plan_outputs(
                                 {.paths = {folder / "1", folder / "3"}, .recursive = true},
                                 {.path = folder / "out/"},
                                 [](const std::string&) { return true; });
                         }),
              "ignores case");
}

TEST_CASE("a page is not split onto an input whose name differs only in case") {
    const TempFolder folder;
    const auto plan = [&](bool folds) {
        return plan_outputs(
            {.paths = {folder.write("scan.tif", ""), folder.write("Scan-0002.tif", "")}},
            {.path = folder.path() + "/", .splits = true},
            [&](const std::string&) { return folds; });
    };
    CHECK(plan(false).size() == 2);
    CHECK_HAS(error_from(Fault::usage, [&] { plan(true); }), "the output is the input");
}

} // namespace
} // namespace clfilter::test
