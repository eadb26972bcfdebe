#include "batch/output_names.hpp"

#include "batch/output_plan.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace clfilter::test {
namespace {

TEST_CASE("the names of pages sort in their order") {
    CHECK(page_name("d/a.png", 7) == "d/a-0007.png");
    CHECK(page_name("d/a.png", 9999) == "d/a-9999.png");
    CHECK(page_name("d/a.png", 10000) == "d/a-a10000.png");
    for (int last = 9; last < 1'000'000'000 - 1; last = 10 * last + 9) {
        CHECK(page_name("a.png", last) < page_name("a.png", last + 1));
        CHECK(as_first_page(page_name("/x-1234/a-b.png", last + 1)) ==
              std::vector<std::string>{"/x-1234/a-b-0001.png"});
    }
}

TEST_CASE("a suffix or a number goes before the whole ending of an OME-TIFF") {
    CHECK(saved_name("d/a.ome.tif", {.suffix = "-s"}) == "d/a-s.ome.tif");
    CHECK(saved_name("a.b.OME.TIFF", {.suffix = "-s"}) == "a.b-s.OME.TIFF");
    CHECK(saved_name("a.ome.tiff", {.suffix = "-s", .format = "tif"}) == "a-s.ome.tif");
    CHECK(saved_name("home.tif", {.suffix = "-s"}) == "home-s.tif");
    CHECK(saved_name("a.ome/b.tif", {.suffix = "-s"}) == "a.ome/b-s.tif");
    CHECK(page_name("a.ome.tif", 2) == "a-0002.ome.tif");
    const TempFolder folder;
    CHECK(plan_outputs({.paths = {folder.write("a.ome.tif", "")}},
                       {.path = folder / "out/", .suffix = "-s"})
              .at(0)
              .output == folder / "out/a-s.ome.tif");
}

TEST_CASE("an empty output counts as missing") {
    const TempFolder folder;
    const Selection selection{.paths = {folder.write("a.png", "")}};
    const Destination destination{.path = folder.write("out.png", ""), .skip_existing = true};
    CHECK(plan_outputs(selection, destination).at(0).skip == Skip::no);
    folder.write("out.png", "done");
    CHECK(plan_outputs(selection, destination).at(0).skip == Skip::exists);
}

} // namespace
} // namespace clfilter::test
