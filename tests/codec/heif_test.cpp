#include "codec/heif/heif.hpp"

#include "base/random.hpp"
#include "codec/heif/builder.hpp"
#include "codec/heif/contents.hpp"
#include "codec/heif/map_xmp.hpp"
#include "codec/heif/splitter.hpp"
#include "codec/heif/ycbcr.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

#include <cmath>
#include <filesystem>

namespace clfilter::test {
namespace {

std::string heif_noise(Random& random, int most) {
    std::vector<std::uint8_t> bytes(random.between(0, most));
    random.fill(bytes);
    return std::string(text_of(bytes));
}

std::string stripped_heif(const TempFolder& folder, std::string_view bytes) {
    InputFile input(folder.write("in.heif", bytes));
    AtomicFile output(folder / "out.heif");
    copy_heif(input, {}, output, {.strip = true});
    output.commit();
    return read_bytes(folder / "out.heif");
}

TEST_CASE("the items of a HEIF file are read as they were written") {
    const TempFolder folder;
    Random random(1);
    for (int round = 0; round < 40; ++round) {
        CAPTURE(round);
        // Both the short and the long forms of numbers and indexes.
        const heif::ItemId first = round % 2 == 0 ? 1 : 65'500;
        heif::Builder builder;
        std::vector<std::pair<heif::Item, std::string_view>> written(random.between(1, 90));
        for (heif::ItemId id = first; auto& [item, data] : written) {
            item = {.id = id++,
                    .type = "hvc1",
                    .is_hidden = random.between(0, 1) == 1,
                    .is_inline = random.between(0, 3) == 0};
            for (int more = random.between(0, 4); more > 0; --more) {
                item.properties.push_back(
                    builder.property("abcd", heif_noise(random, 9), random.between(0, 1) == 1));
                item.links[random.pick(std::array{"dimg", "cdsc"})].push_back(first + more);
            }
            data = builder.keep(heif_noise(random, 20));
            builder.add(item, data);
        }
        InputFile file(folder.write("a.heic", builder.file("heic0000mif1", first)));
        const heif::Container container(file, {});
        CHECK(container.losses().empty());
        REQUIRE(container.items().size() == written.size());
        for (const auto& [item, data] : written) {
            const heif::Item& read = container.item(item.id);
            CHECK(container.data(read) == data);
            CHECK((read.is_hidden == item.is_hidden && read.links == item.links));
            CHECK(std::ranges::equal(read.properties, item.properties, [](auto a, auto b) {
                return a.type == b.type && a.body == b.body && a.is_essential == b.is_essential;
            }));
        }
    }
}

TEST_CASE("a HEIF file with random damage is refused or has a layout and a stable copy") {
    const TempFolder folder;
    int accepted = 0;
    int refused = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator(source_path("tests/fuzz/seeds/heif"))) {
        const std::string whole = read_bytes(entry.path());
        Random random(whole.size());
        for (int round = 0; round < 150; ++round) {
            std::string bytes = whole;
            for (int changes = round % 4; changes > 0; --changes)
                bytes[8 + random.next() % (bytes.size() - 8)] =
                    static_cast<char>(random.next() % (round % 3 == 0 ? 256 : 9));
            std::string copy;
            try {
                InputFile file(folder.write("in.heif", bytes));
                const heif::Container container(file, {});
                const heif::Layout layout = heif::layout_of(container, container.primary(), {});
                CHECK(layout.view.window.left + layout.view.window.width <= layout.width);
                CHECK(layout.view.window.top + layout.view.window.height <= layout.height);
                copy = stripped_heif(folder, bytes);
            } catch (const Error& error) {
                CHECK(bytes != whole);
                CHECK_HAS(error.what(), "/in.heif: ");
                ++refused;
                continue;
            }
            CAPTURE(round);
            CHECK((stripped_heif(folder, copy) == copy));
            ++accepted;
        }
    }
    CHECK(accepted > 200);
    CHECK(refused > 100);
}

TEST_CASE("a HEIF picture that is derived from itself or from too many is refused") {
    const TempFolder folder;
    const auto refusal = [&](heif::ItemId depth, std::size_t sources, bool is_loop) {
        heif::Builder builder;
        const std::string overlay =
            std::string(10, '\0') + heif::field(0x0001'0001, 4) + std::string(4 * sources, '\0');
        for (heif::ItemId id = 1; id <= depth; ++id) {
            heif::Item item{.id = id, .type = "iovl"};
            if (id < depth || is_loop)
                item.links["dimg"].assign(sources, id % depth + 1);
            builder.add(item, overlay);
        }
        InputFile file(folder.write("a.heic", builder.file("heic0000mif1", 1)));
        const heif::Container container(file, {});
        return error_from(Fault::file,
                          [&] { heif::layout_of(container, container.primary(), {}); });
    };
    CHECK_HAS(refusal(2, 1, true), "more than 8 deep");
    CHECK_HAS(refusal(4, 50, false), "more than 70000 others");
}

TEST_CASE("chroma that was interpolated is subsampled back to what it was") {
    Random random(2);
    const heif::Codes codes{.matrix = heif::matrix::bt601, .is_full = true};
    for (int round = 0; round < 20; ++round) {
        const heif::Sampling sampling{
            2 * random.between(1, 9), 2 * random.between(1, 9), 10, false, 1, round % 2};
        heif::Planes planes(sampling);
        for (int plane = 0; plane < 3; ++plane) // Near grey, so that no colour is clipped.
            std::generate_n(planes.row(plane, 0), sampling.samples_of(plane),
                            [&] { return static_cast<std::uint16_t>(random.between(400, 620)); });
        heif::ColourConverter converter = heif::ColourConverter::of(sampling, codes).value();
        heif::Splitter splitter({3, Sample::u16}, sampling, codes);
        heif::FloatRow row;
        row.fill(std::vector<float>(sampling.width));
        Image pixels({sampling.width, 1, {3, Sample::u16}});
        auto* samples = reinterpret_cast<std::uint16_t*>(pixels.bytes().data());
        for (int y = 0; y < sampling.height; ++y) {
            converter.convert(planes, {0, 0, sampling.width, sampling.height}, y, row);
            for (int at = 0; at < 3 * sampling.width; ++at)
                samples[at] =
                    static_cast<std::uint16_t>(std::lround(row.at(at % 3)[at / 3] * 65535));
            splitter.write(pixels.rows());
        }
        CHECK((splitter.colours(true) == planes));
    }
}

TEST_CASE("the XMP of a gain map keeps only the map's own words and numbers") {
    const auto kept = [](const std::string& properties) {
        return heif::map_xmp_of(
            "<x:xmpmeta xmlns:x='adobe:ns:meta/'>"
            "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>"
            "<rdf:Description xmlns:g='http://ns.adobe.com/hdr-gain-map/1.0/' xmlns:o='urn:other' "
            "g:Gamma='2.2'><!-- Paris -->" +
            properties + "</rdf:Description></rdf:RDF></x:xmpmeta>");
    };
    CHECK_FALSE(kept("").lacks_something);
    for (const char* place :
         {"<o:City>Paris</o:City>", "<g:Note>near Paris</g:Note>", "<g:Inner o:City='Paris'/>",
          "<g:List><rdf:Seq><rdf:li><o:City>Paris</o:City></rdf:li></rdf:Seq></g:List>",
          "<g:City xmlns:g='urn:other'>Paris</g:City>"}) {
        const heif::MapXmp left = kept(place);
        CHECK(left.lacks_something);
        CHECK_HAS(left.packet, "<g:Gamma>2.2</g:Gamma>");
        CHECK(left.packet.find("Paris") == std::string::npos);
    }
}

} // namespace
} // namespace clfilter::test
