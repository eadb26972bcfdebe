#include "graph/schedule.hpp"
#include "image/measure/difference.hpp"
#include "support/check.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "verify/test_image.hpp"

namespace clfilter::test {
namespace {

TEST_CASE("a chain of every mechanism equals its filters run singly") {
    Device device;
    const std::vector<std::string> chain{
        "crop:3:5:150:110", "median:1",       "resize:scale=0.7", "unsharp",       "equalize",
        "rotate:90",        "box:2",          "contrast:1.2",     "resize:90:120", "gray",
        "gaussian:11",      "threshold:otsu", "dilate:2"};
    const Image image = make_test_image({160, 130, {3, Sample::u8}}, Content::patches, 1);
    Image singly = image;
    for (const std::string& filter : chain)
        singly = device.run({filter}, singly, {{Border::mirror}});
    for (const int strip_rows : {0, 1, 7})
        CHECK(device.run(chain, image, {.rules = {Border::mirror}, .strip_rows = strip_rows}) ==
              singly);
}

TEST_CASE("a run of tone curves is one launch that equals its filters run singly") {
    const TempFolder folder;
    const std::string tint =
        "lut:" + folder.write("tint.cube", "LUT_1D_SIZE 3\n0 0.1 1\n0.7 0.4 0.5\n1 0.9 0\n");
    const std::vector<std::string> filters{"gamma:0.3",
                                           "contrast:1.7:100",
                                           tint,
                                           "brightness:0.8:9",
                                           tint,
                                           "curves:40,90,200,180",
                                           "curves:99,50:green",
                                           "invert"};
    Chain chain;
    for (const std::string& filter : filters)
        chain.push_back(parse_step(filter).plan);
    Device device;
    for (const PixelFormat format : {PixelFormat{3, Sample::u8}, PixelFormat{4, Sample::u16}}) {
        const Image image = make_test_image({70, 30, format}, Content::noise, 1);
        Image singly = image;
        for (const std::string& filter : filters)
            singly = device.run({filter}, singly);
        CHECK(device.run(filters, image) == singly);
        // The source, the look-up and the sink.
        CHECK(
            make_schedule(graph_of(plan_of(chain), image.extent(), Shape::cpu), 30).tasks.size() ==
            3);
    }
}

TEST_CASE("hysteresis follows a weak edge however long it is") {
    // A faint line that winds over the whole image, with one bright spot at its very end.
    Image image({400, 400, {1, Sample::u8}});
    for (int y = 4; y < 396; ++y)
        for (int x = 4; x < 396; ++x)
            image.set(x, y, 0, y / 4 % 2 == 1 || (y / 8 % 2 == 0 ? x < 8 : x >= 392) ? 20 : 0);
    Device device;
    CHECK(device.run({"canny:30:200"}, image) == Image(image.extent()));
    image.set(200, 392, 0, 255);
    const Image edges = device.run({"canny:30:200"}, image);
    CHECK(edges == run_references({"canny:30:200"}, image));
    CHECK(difference(edges, Image(image.extent()), 0).pixels > 15000);
}

TEST_CASE("an expression that does not compile is blamed on its text") {
    Device device;
    const Image image = image_of(2, {3, Sample::u8}, {10, 20, 30, 40, 50, 60});
    CHECK(samples_of(device.run({"expr:x < 1 ? 1 \u2212 v : sqrt(-g)"}, image)) ==
          "245 235 225 0 0 0");
    CHECK(samples_of(device.run({"expr:clamp(max(abs(-v), 0) * 5, 0, 1)"}, image)) ==
          "50 100 150 200 250 255");
    CHECK_HAS(error_from(Fault::kernel, [&] { device.run({"expr:v * q"}, image); }),
              "'expr:v * q' does not compile: use of undeclared identifier 'q'");
}

} // namespace
} // namespace clfilter::test
