#include "support/check.hpp"
#include "support/device.hpp"
#include "support/pixels.hpp"

// The references, pinned by cases that are worked out from each filter's definition.

namespace clfilter::test {
namespace {

std::string filtered(const std::string& filter, const Image& image, Border border = Border::clamp) {
    return samples_of(run_references({filter}, image, {border}));
}

TEST_CASE("the Laplacian of a dot is its mask") {
    const Image dot = image_of(3, {1, Sample::u8}, {0, 0, 0, 0, 10, 0, 0, 0, 0});
    CHECK(filtered("laplacian", dot) == "0 0 0 / 0 80 0 / 0 0 0");
    CHECK(filtered("laplacian:output=abs", dot) == "10 10 10 / 10 80 10 / 10 10 10");
    CHECK(filtered("laplacian:4:output=offset", dot) == "128 118 128 / 118 168 118 / 128 118 128");
    CHECK(filtered("laplacian:output=offset", image_of(1, {1, Sample::u16}, {9})) == "32768");
}

TEST_CASE("the Laplacian follows the border and leaves alpha alone") {
    const Image row = image_of(2, {2, Sample::u8}, {20, 7, 10, 9});
    CHECK(filtered("laplacian", row, Border::clamp) == "30 7 0 9");
    CHECK(filtered("laplacian", row, Border::mirror) == "60 7 0 9");
    CHECK(filtered("laplacian", row, Border::zero) == "150 7 60 9");
    CHECK(filtered("laplacian", image_of(1, {1, Sample::u8}, {32}), Border::zero) == "255");
}

Image grey(int width, const std::vector<int>& samples) {
    return image_of(width, {1, Sample::u8}, samples);
}

TEST_CASE("gradients are unscaled lengths") {
    const Image ramp = grey(3, {0, 3, 6, 4, 7, 10, 8, 11, 14});
    const auto centre = [&](const std::string& filter) {
        return run_references({filter}, ramp).at(1, 1, 0);
    };
    CHECK(centre("sobel:x") == 24);
    CHECK(centre("sobel:y") == 32);
    CHECK(centre("sobel") == 40);
    CHECK(centre("prewitt") == 30);
    CHECK(centre("scharr") == 160);
}

TEST_CASE("canny keeps a weak edge only where it joins a strong one") {
    // A step of 40 has a gradient of 160, and one of 20 has 80.
    CHECK(filtered("canny:50:150", grey(4, {0, 0, 40, 40})) == "0 255 0 0");
    CHECK(filtered("canny:50:160", grey(4, {0, 0, 40, 40})) == "0 0 0 0");
    CHECK(filtered("canny:50:150", grey(4, {0, 0, 20, 20})) == "0 0 0 0");
    const Image fading = grey(4, {0, 15, 30, 30, 0, 13, 26, 26, 0, 11, 22, 22});
    CHECK(filtered("canny:50:120", fading) == "0 255 0 0 / 0 255 0 0 / 0 255 0 0");
    CHECK(filtered("canny:110:120", fading) == "0 255 0 0 / 0 255 0 0 / 0 0 0 0");
}

TEST_CASE("a mask is a correlation") {
    const Image dot = grey(3, {0, 0, 0, 0, 10, 0, 0, 0, 0});
    CHECK(filtered("convolve:1,2,3,4,5,6,7,8,9", dot) == "90 80 70 / 60 50 40 / 30 20 10");
    CHECK(filtered("convolve:1,3:rows=1:scale=2:bias=1", grey(3, {2, 4, 8})) == "5 8 15");
    CHECK(filtered("convolve:1:bias=1", image_of(1, {1, Sample::u16}, {3})) == "260");
    CHECK(filtered("sharpen", dot) == "0 0 0 / 0 50 0 / 0 0 0");
    CHECK(filtered("emboss", dot) == "20 10 0 / 10 10 0 / 0 0 0");
}

TEST_CASE("a Gaussian has the normal curve's weights out to three sigma") {
    // e^(-k^2 / 2) is 1, 0.6065, 0.1353 and 0.0111, which add up to 2.506 over -3..3.
    const Image line = image_of(9, {1, Sample::u16}, {0, 0, 0, 0, 10000, 0, 0, 0, 0});
    CHECK(filtered("gaussian:1", line) == "0 44 540 2420 3991 2420 540 44 0");
    CHECK(filtered("unsharp:1:amount=2", line) == "0 0 0 0 22019 0 0 0 0");
    CHECK(filtered("unsharp:1:amount=2:threshold=24", line) == "0 0 0 0 10000 0 0 0 0");
}

TEST_CASE("a hidden colour does not bleed into a blur unless alpha is straight") {
    const Image pair = image_of(2, {2, Sample::u8}, {200, 0, 50, 255});
    CHECK(filtered("box:1", pair) == "50 85 50 170");
    CHECK(samples_of(run_references({"box:1"}, pair, {.alpha = Alpha::straight})) ==
          "150 85 100 170");
    CHECK(filtered("resize:1:1:method=area", pair) == "50 128");
    for (const char* filter : {"gaussian:1", "bilateral:1:900", "nlmeans:900:1:3"})
        CHECK(run_references({filter}, pair).at(0, 0, 0) == 50);
}

TEST_CASE("filters that preserve edges weigh a neighbour by its likeness") {
    // The other pixel weighs e^-1; the centre 1, and its three clamped neighbours e^-0.5 each.
    CHECK(filtered("bilateral:1:100:1", grey(2, {0, 100})) == "12 88");
    // Three of the nine neighbours are the other pixel, and weigh e^-1.
    CHECK(filtered("nlmeans:100:1:3", grey(2, {0, 100})) == "16 84");
}

TEST_CASE("rank filters pick from their window") {
    const Image row = grey(7, {5, 90, 6, 7, 0, 8, 9});
    CHECK(filtered("median:1", row) == "5 6 7 6 7 8 9");
    CHECK(filtered("erode:1", row) == "5 5 6 0 0 0 8");
    CHECK(filtered("dilate:1", row) == "90 90 90 7 8 9 9");
    CHECK(filtered("open:1", row) == "5 6 6 6 0 8 8");
    CHECK(filtered("close:1", row) == "90 90 7 7 7 8 9");
    CHECK(filtered("dilate:1:disk", grey(3, {0, 0, 0, 0, 1, 0, 0, 0, 0})) ==
          "0 1 0 / 1 1 1 / 0 1 0");
}

TEST_CASE("tone curves work in levels at every depth") {
    const Image row = grey(3, {0, 64, 200});
    CHECK(filtered("invert", image_of(1, {2, Sample::u16}, {1, 2})) == "65534 2");
    CHECK(filtered("gamma:2", row) == "0 128 226");
    CHECK(filtered("levels:13:98", row) == "0 153 255");
    CHECK(filtered("levels:1:52", image_of(1, {1, Sample::u16}, {357})) == "500");
    CHECK(filtered("brightness:1.5:2", row) == "2 98 255");
    CHECK(filtered("contrast:0.5", row) == "44 76 144");
    CHECK(filtered("contrast:2:100", row) == "0 28 255");
}

TEST_CASE("colours mix by their matrix") {
    const Image red = image_of(1, {4, Sample::u8}, {200, 0, 0, 9});
    CHECK(filtered("gray", red) == "60 9");
    CHECK(filtered("gray", image_of(1, {3, Sample::u16}, {1000, 20000, 3000})) == "12381");
    CHECK(filtered("saturation:0.5", red) == "130 30 30 9");
    CHECK(filtered("sepia", grey(1, {100})) == "135 120 94");
    CHECK(filtered("color-matrix:0,0,0,7,1,0,0,0,0.5,0,0,1", red) == "7 200 101 9");
    CHECK(filtered("flatten:#0000ff", image_of(1, {2, Sample::u8}, {100, 51})) == "20 20 224");
}

TEST_CASE("histogram filters follow the image's own values") {
    CHECK(filtered("autocontrast", grey(3, {10, 20, 61})) == "0 50 255");
    CHECK(filtered("autocontrast:20", grey(5, {0, 10, 20, 61, 99})) == "0 0 50 255 255");
    CHECK(filtered("equalize", grey(7, {3, 3, 4, 9, 9, 9, 200})) == "0 0 51 204 204 204 255");
    CHECK(filtered("equalize", image_of(2, {3, Sample::u8}, {10, 10, 10, 90, 100, 110})) ==
          "0 0 0 247 255 255");
    CHECK(filtered("clahe:0:1", grey(5, {3, 3, 4, 9, 200})) == "102 102 153 204 255");
    // Each bin is cut to 1, and the 3 that are cut off go to the bins 0, 85 and 170.
    CHECK(filtered("clahe:1:1", grey(5, {90, 90, 90, 90, 200})) == "153 153 153 153 255");
}

TEST_CASE("above a threshold is white") {
    CHECK(filtered("threshold:100", grey(3, {99, 100, 101})) == "0 0 255");
    CHECK(filtered("threshold:1", image_of(2, {1, Sample::u16}, {257, 258})) == "0 65535");
    CHECK(filtered("threshold:otsu", grey(5, {10, 12, 30, 200, 210})) == "0 0 0 255 255");
    CHECK(filtered("adaptive-threshold:1", grey(4, {10, 10, 16, 10})) == "0 0 255 0");
    CHECK(filtered("adaptive-threshold:1:offset=2", grey(4, {10, 10, 16, 10})) == "255 0 255 0");
    // In the middle the mean is 80 and the deviation 28.3, so the level is 67.5.
    CHECK(filtered("adaptive-threshold:1:sauvola", grey(3, {100, 40, 100})) == "255 0 255");
}

/// A row of runs, each a length and a level.
Image runs(const std::vector<std::pair<int, int>>& parts) {
    std::vector<int> samples;
    for (const auto& [length, level] : parts)
        samples.insert(samples.end(), length, level);
    return grey(static_cast<int>(samples.size()), samples);
}

TEST_CASE("binarize keeps faint strokes, and drops what is fainter than it is told") {
    const Image page =
        runs({{20, 240}, {3, 20}, {20, 240}, {3, 200}, {20, 240}, {3, 235}, {20, 240}});
    CHECK(filtered("binarize", page) ==
          samples_of(runs({{20, 255}, {3, 0}, {20, 255}, {3, 0}, {43, 255}})));
    CHECK(filtered("binarize:25", page) == samples_of(runs({{20, 255}, {3, 0}, {66, 255}})));
}

TEST_CASE("binarize fills a dark area that has edges, but not a shadow of the same level") {
    CHECK(filtered("binarize", runs({{40, 240}, {40, 60}, {40, 240}})) ==
          samples_of(runs({{40, 255}, {40, 0}, {40, 255}})));
    std::vector<std::pair<int, int>> shadow{{40, 60}};
    for (int level = 61; level <= 240; ++level)
        shadow.emplace_back(1, level);
    CHECK(filtered("binarize", runs(shadow)) == samples_of(runs({{220, 255}})));
}

TEST_CASE("binarize doubles only a page that has greys and is below the size") {
    CHECK(filtered("binarize:double-below=6", grey(3, {255, 0, 255})) == "255 0 255");
    const Image page = grey(5, {250, 250, 0, 250, 250});
    CHECK(filtered("binarize:double-below=5", page) == "255 255 0 255 255");
    const std::string row = "255 255 255 255 0 0 255 255 255 255";
    CHECK(filtered("binarize:double-below=6", page) == row + " / " + row);
}

TEST_CASE("despeckle leaves a speck that has a neighbour") {
    const Image row = grey(8, {0, 255, 0, 0, 255, 255, 255, 0});
    CHECK(filtered("despeckle:1", row) == "255 255 0 0 255 255 255 255");
    CHECK(filtered("despeckle:1:apart=3", row) == "0 255 0 0 255 255 255 255");
    CHECK(filtered("despeckle:1:apart=4", row) == "0 255 0 0 255 255 255 255");
    CHECK(filtered("despeckle:1:apart=5", row) == "0 255 0 0 255 255 255 0");
    CHECK(filtered("despeckle:2:apart=3", row) == "0 255 255 255 255 255 255 255");
}

TEST_CASE("geometry moves pixels exactly") {
    const Image image = grey(3, {1, 2, 3, 4, 5, 6});
    CHECK(filtered("rotate:90", image) == "4 1 / 5 2 / 6 3");
    CHECK(filtered("rotate:180", image) == "6 5 4 / 3 2 1");
    CHECK(filtered("rotate:270", image) == "3 6 / 2 5 / 1 4");
    CHECK(filtered("flip", image) == "3 2 1 / 6 5 4");
    CHECK(filtered("flip:vertical", image) == "4 5 6 / 1 2 3");
    CHECK(filtered("crop:1:1", image) == "5 6");
    CHECK_HAS(error_from(Fault::file, [&] { filtered("crop:1:0:3:1", image); }), "does not fit");
}

TEST_CASE("resizing is antialiased and keeps the aspect") {
    CHECK(filtered("resize:4:1:method=bilinear", grey(2, {0, 100})) == "0 25 75 100");
    CHECK(filtered("resize:2:1:method=bilinear", grey(4, {70, 0, 0, 0})) == "30 0");
    CHECK(filtered("resize:2:1:method=area", grey(4, {10, 20, 30, 50})) == "15 40");
    CHECK(filtered("resize:2:1:method=nearest", grey(4, {10, 20, 30, 50})) == "20 50");
    const Image image({60, 40, {1, Sample::u8}});
    for (const char* filter :
         {"resize:30", "resize:height=20", "resize:scale=0.5", "resize:fit=30x99"})
        CHECK(run_references({filter}, image).extent().name() == "30x20 gray8");
    CHECK(run_references({"resize:fit=90x90:enlarge=no"}, image).extent().name() == "60x40 gray8");
    CHECK(run_references({"resize:fit=90x20:enlarge=no"}, image).extent().name() == "30x20 gray8");
}

} // namespace
} // namespace clfilter::test
