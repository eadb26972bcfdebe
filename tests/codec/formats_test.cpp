#include "codec/formats.hpp"

#include "base/sizes.hpp"
#include "codec/exif.hpp"
#include "codec/image_reader.hpp"
#include "codec/image_writer.hpp"
#include "image/convert.hpp"
#include "image/measure/difference.hpp"
#include "support/check.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "verify/test_image.hpp"

#include <set>

namespace clfilter::test {
namespace {

using namespace std::string_view_literals;

std::vector<PixelFormat> integer_formats() {
    std::vector<PixelFormat> formats = pixel_formats();
    std::erase_if(formats, [](PixelFormat format) { return format.is_float(); });
    return formats;
}

TEST_CASE("PNG keeps every sample of every integer format") {
    const TempFolder folder;
    for (const PixelFormat format : integer_formats()) {
        CAPTURE(format.name());
        const Image image = make_test_image({37, 11, format}, Content::noise, 1);
        save_image(folder / "a.png", image);
        CHECK(load_image(folder / "a.png") ==
              (stb_only() ? converted(image, {format.channels, Sample::u8}) : image));
    }
}

TEST_CASE("a PNG's bytes do not depend on where the compressor's memory lies") {
    const TempFolder folder;
    // The picture is small so that the compressor's hash table is, and it repeats its beginning.
    Image image = make_test_image({60, 1, {1, Sample::u8}}, Content::noise, 1);
    std::copy_n(image.rows()[0].begin() + 1, 12, image.rows()[0].begin() + 20);
    std::set<std::string> files;
    std::vector<std::vector<char>> spacers(400);
    for (std::vector<char>& spacer : spacers) {
        spacer.reserve(80'000);
        save_image(folder / "a.png", image, {}, {.compression = 1});
        files.insert(read_bytes(folder / "a.png"));
    }
    CHECK(files.size() == 1);
    CHECK(load_image(folder / "a.png") == image);
}

TEST_CASE("BMP and TGA keep 8-bit colour and alpha") {
    const TempFolder folder;
    for (const char* name : {"a.bmp", "a.TGA"}) {
        for (const int channels : {3, 4}) {
            const Image image = make_test_image({13, 5, {channels, Sample::u8}}, Content::noise, 1);
            save_image(folder / name, image);
            CHECK(load_image(folder / name) == image);
        }
    }
}

TEST_CASE("JPEG keeps a photograph close") {
    const TempFolder folder;
    const Image photo = load_image(source_path("images/coffee.png"));
    save_image(folder / "a.jpg", photo);
    const Image back = load_image(folder / "a.jpg");
    REQUIRE(back.extent() == photo.extent());
    CHECK(difference(photo, back, 0).mean_square < 25); // A PSNR of 34 dB.
}

TEST_CASE("16-bit PNM is big-endian") {
    const TempFolder folder;
    CHECK(samples_of(load_image(folder.write("a", "P5 2 1 65535\n\x01\x02\xFF\0"sv))) ==
          "258 65280");
}

TEST_CASE("every kind of PNM is stretched to the full range") {
    const TempFolder folder;
    const auto samples = [&](std::string_view bytes) {
        return samples_of(load_image(folder.write("a", bytes)));
    };
    CHECK(samples("P1\n# comment\n3 1\n10 1") == "0 255 0");
    CHECK(samples("P2 3 1 15 0 1 15\n") == "0 17 255");
    CHECK(samples("P3 1 1 1023 0 512 1023") == "0 32800 65535");
    CHECK(samples("P4 2 2\n\x80\x40") == "0 255 / 255 0");
    CHECK(samples("P5 2 1 100\n\x0A\x64") == "26 255");
    CHECK(samples("P5\r\n2 1\r\n255\r\nAB") == "65 66");
    CHECK(samples(
              "P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\nAB") ==
          "65 66");
    CHECK_HAS(error_from(Fault::file, [&] { samples("P2 1 1 15 16"); }), "maximum value");
    CHECK_HAS(error_from(Fault::file, [&] { samples("P5 1 1 255\nAP5 1 1 255\nB"); }), "--page N");
}

TEST_CASE("TIFF and PAM keep every sample of every integer format") {
    const TempFolder folder;
    for (const PixelFormat format : integer_formats()) {
        const Image image = make_test_image({37, 11, format}, Content::noise, 1);
        for (const char* name : {"a.pam", stb_only() ? "a.pam" : "a.tif"}) {
            save_image(folder / name, image);
            CHECK(load_image(folder / name) == image);
        }
    }
}

TEST_CASE("a TIFF that could pass 4 GiB is a BigTIFF and keeps its EXIF") {
    if (stb_only())
        return;
    const TempFolder folder;
    const Image image = make_test_image({300, 300, {3, Sample::u8}}, Content::noise, 1);
    const Field taken{36867, Field::ascii, 20, std::string("2020:01:02 03:04:05") + '\0'};
    const std::string exif = exif_block({{.tag = tag::exif_directory, .children = {taken}}});
    Reporter silent;
    ImageWriter writer(folder / "a.tif", output_format("a.tif"), {}, silent, 20'000);
    writer.begin_page(image.extent(), {.exif = exif});
    writer.write(image.rows());
    writer.end_page();
    writer.file().commit();
    CHECK(read_bytes(folder / "a.tif").starts_with("II+"));
    CHECK(load_image(folder / "a.tif") == image);
    CHECK(ImageReader(folder / "a.tif", {}, silent).metadata().exif == exif);
}

TEST_CASE("the count of threads changes no byte of a PNG") {
    const TempFolder folder;
    const Image image = make_test_image({1500, 1000, {3, Sample::u8}}, Content::smooth, 1);
    save_image(folder / "a.png", image, {}, {.threads = 1});
    save_image(folder / "b.png", image, {}, {.threads = 3});
    CHECK((read_bytes(folder / "a.png") == read_bytes(folder / "b.png")));
    CHECK(load_image(folder / "b.png") == image);
}

TEST_CASE("a file is read by its content and not its name") {
    const TempFolder folder;
    const std::string png = source_path("images/text.png");
    CHECK(load_image(folder.write("a.jpg", read_bytes(png))) == load_image(png));
    CHECK_HAS(error_from(Fault::file, [&] { load_image(folder.write("b.png", "hello")); }),
              "b.png: cannot read");
    CHECK_HAS(error_from(Fault::file, [&] { load_image(folder.write("c.png", "")); }), "empty");
}

TEST_CASE("a file that is cut at any point is refused") {
    const TempFolder folder;
    for (const std::string& extension : writable_extensions()) {
        const std::string name = "a." + extension;
        save_image(folder / name, make_test_image({12, 9, {3, Sample::u8}}, Content::noise, 1));
        const std::string whole = read_bytes(folder / name);
        // Without its end marker a JPEG still has every pixel, which libjpeg can tell.
        // So has a GIF without its end code, its last block and its trailer.
        const std::size_t needed = whole.size() - (extension == "gif"                  ? 3
                                                   : extension == "jpg" && !stb_only() ? 2
                                                                                       : 0);
        for (std::size_t size = 0; size < whole.size(); ++size) {
            INFO(name, " cut at ", size);
            const std::string cut = folder.write("cut", whole.substr(0, size));
            if (size < needed)
                CHECK_THROWS_AS(load_image(cut), Error);
            else
                CHECK(load_image(cut) == load_image(folder / name));
        }
    }
}

TEST_CASE("a size that the format cannot hold is refused") {
    const TempFolder folder;
    CHECK_HAS(error_from(Fault::file,
                         [&] {
                             save_image(folder / "a.jpg", Image({70000, 1, {1, Sample::u8}}));
                         }),
              "65500");
    CHECK(folder.files().empty());
}

} // namespace
} // namespace clfilter::test
