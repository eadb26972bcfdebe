#include "base/random.hpp"
#include "codec/density.hpp"
#include "codec/exif.hpp"
#include "codec/fit_metadata.hpp"
#include "codec/formats.hpp"
#include "codec/image_reader.hpp"
#include "codec/photoshop.hpp"
#include "codec/xmp/xmp.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace clfilter::test {
namespace {

std::string seed(const std::string& name) {
    return read_bytes(source_path("tests/fuzz/seeds/" + name));
}

std::string mutated(std::string bytes, Random& random) {
    for (auto count = 1 + random.next() % 3; count > 0; --count)
        bytes[random.next() % bytes.size()] = static_cast<char>(random.next());
    return bytes;
}

/// As it would be written to a grey JPEG that is a part of the page, turned.
Metadata fitted(Metadata metadata, int orientation) {
    metadata.stored = {50, 40, {3, Sample::u8}};
    metadata.placement = upright_placement(metadata.stored, orientation);
    Page page{{30, 20, {1, Sample::u8}}, std::move(metadata)};
    Reporter silent;
    fit_metadata(page, false, *writable_format("jpg"), {}, silent);
    return page.metadata;
}

TEST_CASE("a fraction is exact where it can be, and never out of range") {
    using Pair = std::array<std::uint32_t, 2>;
    CHECK(nearest_fraction(300, 65535) == Pair{300, 1});
    CHECK(nearest_fraction(100.0 / 3, 65535) == Pair{100, 3});
    CHECK(nearest_fraction(3.14159265358979, 400) == Pair{355, 113});
    CHECK(nearest_fraction(1e30, 400) == Pair{400, 1});
    CHECK(nearest_fraction(0, 400) == Pair{1, 400});
}

TEST_CASE("an area is found again in every orientation") {
    for (int orientation = 1; orientation <= 8; ++orientation) {
        Metadata metadata{.stored = {50, 40, {}}};
        metadata.placement =
            upright_placement(metadata.stored, orientation).then({{2, 3}, {0.5, 0}, {0, 0.25}});
        const auto area = Reframing(metadata, {70, 140, {}}).pixels(Area::around({20, 15}, {4, 2}));
        REQUIRE(area);
        CHECK(metadata.placement(area->centre()) == Point{20, 15});
    }
}

TEST_CASE("XMP that is nested too deeply is dropped and named") {
    std::string xmp = "<tiff:Orientation>6</tiff:Orientation>";
    for (int i = 0; i < 100; ++i)
        xmp.insert(0, "<a>").append("</a>");
    const Metadata result = fitted({.xmp = xmp}, 1);
    CHECK(result.xmp.empty());
    REQUIRE(result.losses.size() == 1);
    CHECK_HAS(result.losses[0].what, "XMP");
}

TEST_CASE("damaged metadata never turns the picture a second time") {
    const std::string exif = seed("exif/big");
    const std::string xmp = seed("photo_metadata/xmp");
    const std::string icc = seed("photo_metadata/icc");
    const std::string resources = seed("photo_metadata/photoshop");
    Random random(1);
    for (int i = 0; i < 1000; ++i) {
        Metadata metadata{.icc = mutated(icc, random), .xmp = mutated(xmp, random)};
        take_photoshop(metadata, mutated(resources, random));
        take_exif(metadata, mutated(exif, random));
        metadata.orientation = 1; // The reader has set the rows upright.
        const Metadata result = fitted(metadata, 1 + i % 8);
        CHECK(xmp_orientation(result.xmp) == 1);
        CHECK((result.icc.empty() || result.icc.substr(16, 4) == "GRAY"));
    }
}

TEST_CASE("damage to a photo's further parts gives a picture or an error that names the file") {
    const TempFolder folder;
    Random random(2);
    Reporter silent;
    for (const std::string name : {"parts.jpg", "parts.png", "parts.webp"}) {
        const std::string whole = seed("image/" + name);
        for (int i = 0; i < 300; ++i) {
            try {
                ImageReader reader(folder.write("bad", mutated(whole, random)),
                                   {.limits = {.pixels = 100'000}}, silent);
                Image image(reader.extent());
                reader.read(image.rows());
                fitted(reader.metadata(), 1);
            } catch (const Error& error) {
                CHECK(error.fault() == Fault::file);
                CHECK_HAS(error.what(), "/bad: ");
            }
        }
    }
}

TEST_CASE("a copy of a damaged file has its pixels, or is refused") {
    const TempFolder folder;
    Random random(3);
    Reporter silent;
    const ReadOptions options{.limits = {.pixels = 100'000}};
    int copies = 0;
    for (const std::string name : {"parts.jpg", "parts.png", "parts.webp", "map.tif"}) {
        const std::string whole = seed("image/" + name);
        for (int i = 0; i < 150; ++i) {
            const std::string path = folder.write("bad", mutated(whole, random));
            try {
                ImageReader reader(path, options, silent);
                if (reader.pages() > 1 || !reader.can_copy())
                    continue;
                AtomicFile copy(folder / "copy");
                reader.copy_to(copy, {.strips_location = true}, [] {});
                copy.commit();
            } catch (const Error& error) {
                CHECK(error.fault() == Fault::file);
                continue;
            }
            ++copies;
            CHECK(
                std::ranges::equal(load_image(folder / "copy").bytes(), load_image(path).bytes()));
        }
    }
    CHECK(copies > 50);
}

} // namespace
} // namespace clfilter::test
