#include "base/sizes.hpp"
#include "codec/formats.hpp"
#include "codec/image_reader.hpp"
#include "codec/image_writer.hpp"
#include "codec/jpeg/scan_cutter.hpp"
#include "support/check.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "verify/test_image.hpp"

namespace clfilter::test {
namespace {

constexpr std::array<std::array<int, 2>, 8> samplings{
    {{2, 2}, {1, 1}, {2, 1}, {1, 2}, {4, 1}, {4, 2}, {2, 4}, {3, 1}}};

/// All that reading a file shows.
struct Reading {
    Image image;
    std::string messages;
    std::size_t memory = 0;

    Reading(const std::string& path, int threads, bool lenient = false) {
        Recorder recorder;
        try {
            ImageReader reader(path, {.lenient = lenient, .threads = threads}, recorder);
            memory = reader.memory();
            Image rows(reader.extent());
            for (int y = 0; y < rows.height(); y += 50)
                reader.read(rows.rows().slice(y, std::min(50, rows.height() - y)));
            image = std::move(rows);
        } catch (const Error& error) {
            messages = error.what();
        }
        messages += recorder.warnings;
    }
};

/// Four bands and a part of a fifth.
Extent banded_extent(Random& random, int channels) {
    const int width = random.between(3700, 4000) * 3 / channels;
    return {width, 4 * 96 + random.between(0, 40), {channels, Sample::u8}};
}

TEST_CASE("the count of threads changes no byte of a JPEG") {
    const TempFolder folder;
    Random random(5);
    for (int turn = 0; turn < 24; ++turn) {
        // Noise at quality 100 ends its blocks in ones, which look like the padding of a last byte.
        const bool is_dense = turn % 3 != 0;
        const int channels = turn % 5 == 4 ? 1 : 3;
        const int width = turn < 4 ? 13 + turn : random.between(100, 4000);
        // Mostly two bands and a part of a third; now and then more bands than threads.
        const int rows = round_up(divide_up(1 << 20, width * channels), 96);
        const int height = (turn % 10 == 7 ? 8 : 2) * rows + random.between(0, 40);
        const Extent extent{width, height, {channels, Sample::u8}};
        const Image image =
            make_test_image(extent, is_dense ? Content::noise : Content::patches, turn);
        const Metadata metadata{.subsampling = samplings.at(turn % samplings.size())};
        WriteOptions options{.quality = is_dense ? 100 : random.between(1, 95)};
        save_image(folder / "one.jpg", image, metadata, options);
        options.threads = random.between(3, 5);
        save_image(folder / "several.jpg", image, metadata, options);
        CAPTURE(turn);
        CHECK((read_bytes(folder / "one.jpg") == read_bytes(folder / "several.jpg")));
    }
}

TEST_CASE("the count of threads changes no pixel of a JPEG") {
    const TempFolder folder;
    const std::string path = folder / "a.jpg";
    Random random(6);
    for (int turn = 0; turn < 16; ++turn) {
        const Extent extent = banded_extent(random, turn % 7 == 6 ? 1 : 3);
        const WriteOptions options{.quality = random.pick(std::array{5, 75, 92, 100}),
                                   .restart_interval = std::array{0, 0, 17, 250, 999}.at(turn % 5)};
        save_image(path, make_test_image(extent, static_cast<Content>(turn % 3), turn),
                   {.subsampling = samplings.at(turn % samplings.size())}, options);
        const Reading one(path, 1);
        const Reading several(path, 8);
        CAPTURE(turn);
        CHECK((several.memory > one.memory) == !stb_only());
        CHECK(several.messages == "");
        CHECK(several.image == one.image);
        if (stb_only())
            continue;
        // With no falling back to one decoder.
        Reporter silent;
        const ImageReader reader(path, {}, silent);
        const JpegScan scan = reader.coded_pixels<JpegScan>().value();
        ScanCutter cutter(scan);
        const int rows = divide_up(extent.height, scan.coding.mcu_height());
        CHECK(cutter.scan_of(cutter.stretches_of(1, rows)).size() > 100);
    }
}

TEST_CASE("the count of threads changes nothing in a damaged JPEG") {
    const TempFolder folder;
    Random random(7);
    const Image image = make_test_image(banded_extent(random, 3), Content::smooth, 1);
    for (int turn = 0; turn < 24; ++turn) {
        save_image(folder / "a.jpg", image, {}, {.restart_interval = turn % 2 * 100});
        std::string bytes = read_bytes(folder / "a.jpg");
        const int last = static_cast<int>(bytes.size()) - 2;
        const int at = turn < 4 ? last : random.between(1000, last - 20);
        if (turn % 3 == 0)
            bytes.insert(at, random.between(1, 30), static_cast<char>(turn));
        else if (turn % 3 == 1)
            bytes.erase(at - 20, random.between(1, 20));
        else
            bytes[at - 1] = static_cast<char>(bytes[at - 1] ^ 1 << random.between(0, 7));
        const std::string path = folder.write("b.jpg", bytes);
        const bool lenient = turn % 4 >= 2;
        const Reading one(path, 1, lenient);
        const Reading several(path, 8, lenient);
        CAPTURE(turn);
        CHECK(several.messages == one.messages);
        CHECK(several.image == one.image);
    }
}

} // namespace
} // namespace clfilter::test
