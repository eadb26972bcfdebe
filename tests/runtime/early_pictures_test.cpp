#include "runtime/early_pictures.hpp"

#include "codec/image_reader.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace clfilter::test {
namespace {

TEST_CASE("a picture that was decoded early stands in for its file") {
    const TempFolder folder;
    const std::string header = "P5 3 2 255\n";
    const std::vector<Entry> entries{
        {.path = folder.write("skipped.pgm", header + "abcdef"), .skip = Skip::exists},
        {.path = folder.write("a.pgm", header + "abcdef"), .output = folder / "out.pgm"},
        {.path = folder.write("b.pgm", header + "ghijkl"), .output = folder / "out.pgm"},
        {.path = folder.write("cut.pgm", header + "mno"), .output = folder / "out.pgm"}};
    const JobSettings settings;
    EarlyPictures early(entries, settings, 1, std::size_t{1} << 30);
    std::optional<Image> second;
    for (int tries = 0; tries < 10'000 && !second; ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        second = early.take(entries[2]);
    }
    CHECK_FALSE(early.take(entries[0]));
    CHECK(early.take(entries[1]));
    CHECK_FALSE(early.take(entries[1]));
    CHECK_FALSE(early.take(entries[3]));

    // The rows of another file show that the reader has not decoded its own.
    Reporter silent;
    ImageReader reader(entries[1].path, {}, silent);
    reader.take_early(second.value_or(Image()));
    Image read(reader.extent());
    reader.read(read.rows());
    CHECK(std::string(read.bytes().begin(), read.bytes().end()) == "ghijkl");
}

} // namespace
} // namespace clfilter::test
