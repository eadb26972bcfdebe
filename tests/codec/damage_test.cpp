#include "base/random.hpp"
#include "codec/exif.hpp"
#include "codec/formats.hpp"
#include "codec/image_reader.hpp"
#include "support/check.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "verify/test_image.hpp"

#include <filesystem>

namespace clfilter::test {
namespace {

using namespace std::string_view_literals;

Image read_with(const std::string& path, const ReadOptions& options, Reporter& reporter) {
    ImageReader reader(path, options, reporter);
    Image image(reader.extent());
    reader.read(image.rows());
    return image;
}

TEST_CASE("a lenient read keeps the rows before the cut and warns") {
    const TempFolder folder;
    for (const std::string name : {"a.jpg", "a.png", "a.ppm"}) {
        if (stb_only() && name != "a.ppm")
            continue;
        save_image(folder / name, load_image(source_path("images/coffee.png")));
        const Image whole = load_image(folder / name);
        const std::string bytes = read_bytes(folder / name);
        Recorder recorder;
        const Image kept = read_with(folder.write("cut", bytes.substr(0, bytes.size() / 2)),
                                     {.lenient = true}, recorder);
        REQUIRE(kept.extent() == whole.extent());
        CHECK(std::equal(kept.rows()[0].data(), kept.rows()[100].data(), whole.bytes().data()));
        CHECK(kept.at(5, kept.height() - 1, 1) == 128);
        CHECK_HAS(recorder.warnings, "truncated");
    }
}

TEST_CASE("stray bytes behind a scan are damage and zeros are not") {
    const TempFolder folder;
    save_image(folder / "a.jpg", make_test_image({40, 30, {3, Sample::u8}}, Content::noise, 1));
    const auto warnings = [&](const std::string& extra) {
        std::string bytes = read_bytes(folder / "a.jpg");
        Recorder recorder;
        read_with(folder.write("b", bytes.insert(bytes.size() - 2, extra)), {}, recorder);
        return recorder.warnings;
    };
    CHECK(warnings("").empty());
    CHECK(warnings(std::string(40, '\0')).empty());
    CHECK_HAS(warnings(std::string(40, 'x')), "probably damaged");
}

TEST_CASE("any changed byte of a PNG's pixels is noticed") {
    if (stb_only())
        return;
    const TempFolder folder;
    save_image(folder / "a.png", make_test_image({12, 9, {3, Sample::u8}}, Content::noise, 1));
    const std::string whole = read_bytes(folder / "a.png");
    for (std::size_t at = 0; at < whole.rfind("IEND") - 4; ++at) {
        std::string bytes = whole;
        bytes[at] ^= 0x10;
        CAPTURE(at);
        CHECK_THROWS_AS(load_image(folder.write("bad", bytes)), Error);
    }
}

TEST_CASE("random damage gives a picture or a file error that names the file") {
    const TempFolder folder;
    const Metadata metadata{.exif = exif_block(density_fields({300, 150})), .xmp = "<x/>"};
    Random random(1);
    Reporter silent;
    for (const std::string& extension : writable_extensions()) {
        const std::string path = folder / ("a." + extension);
        save_image(path, make_test_image({12, 9, {3, Sample::u8}}, Content::patches, 1), metadata);
        const std::string whole = read_bytes(path);
        for (int i = 0; i < 300; ++i) {
            std::string bytes = whole;
            bytes[random.next() % bytes.size()] = static_cast<char>(random.next());
            try {
                read_with(folder.write("bad", bytes), {.limits = {.pixels = 100'000}}, silent);
            } catch (const Error& error) {
                CHECK(error.fault() == Fault::file);
                CHECK_HAS(error.what(), "/bad: ");
            }
        }
    }
}

TEST_CASE("any kind of BMP GIF TGA PNM PFM NPY or AVIF survives random damage") {
    const TempFolder folder;
    Reporter silent;
    int kinds = 0;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(source_path("tests/fuzz/seeds"))) {
        const std::string extension = extension_of(entry.path().string());
        if (entry.path().parent_path().filename() != "pnm" && extension != "bmp" &&
            extension != "gif" && extension != "npy" && extension != "pfm" && extension != "tga" &&
            extension != "avif")
            continue;
        ++kinds;
        const std::string whole = read_bytes(entry.path());
        Random random(whole.size());
        for (int i = 0; i < 200; ++i) {
            std::string bytes = whole;
            for (int changes = 1 + i % 3; changes > 0; --changes)
                bytes[random.next() % bytes.size()] =
                    static_cast<char>(random.next() % (i % 2 == 0 ? 256 : 17));
            const ReadOptions options{.page = 1 + (i % 4 == 1 ? 1 : 0),
                                      .lenient = i % 5 == 0,
                                      .limits = {.pixels = 20'000}};
            try {
                read_with(folder.write("bad", bytes), options, silent);
            } catch (const Error& error) {
                CHECK(error.fault() == Fault::file);
                CHECK_HAS(error.what(), "/bad: ");
            }
        }
    }
    CHECK(kinds >= 20);
}

TEST_CASE("a format that cannot be read is named") {
    const TempFolder folder;
    for (const auto& kind : {std::pair{"\0\0\0\x10"
                                       "ftypcrx \0\0\0\0"sv,
                                       "CR3 camera RAW"},
                             {"II*\0\x10\0\0\0CR\2\0"sv, "CR2 camera RAW"},
                             {"v/1\1\2\0\0\0"sv, "OpenEXR"},
                             {"#?RADIANCE\n"sv, "Radiance HDR"}})
        CHECK_HAS(error_from(Fault::file, [&] { load_image(folder.write("a.jpg", kind.first)); }),
                  kind.second);
}

} // namespace
} // namespace clfilter::test
