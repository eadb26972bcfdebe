#include "verify/deflate_cases.hpp"

#include "base/os/scratch_folder.hpp"
#include "base/sizes.hpp"
#include "codec/formats.hpp"
#include "codec/image_reader.hpp"
#include "codec/image_writer.hpp"
#include "codec/png/checksums.hpp"
#include "verify/device_file.hpp"
#include "verify/judge.hpp"

namespace clfilter {
namespace {

using Drawing = DeflateCase::Pattern;
constexpr std::array pattern_names{"plain", "few levels", "repeats", "lopsided counts"};

/// Of the device's file to the host's.
constexpr double largest_ratio = 1.12;

void add_repeats(std::span<std::uint8_t> bytes, Random& random) {
    const auto size = static_cast<int>(bytes.size());
    for (int at = 1; at < size; at += random.between(0, 400)) {
        const int distance =
            std::min(at, random.pick(std::array{random.between(1, 9), random.between(1, 33000),
                                                random.between(32766, 32770)}));
        for (const int end = std::min(size, at + random.between(3, 600)); at < end; ++at)
            bytes[at] = bytes[at - distance];
    }
}

/// Every 64 KiB has noise of 6 bits, and rare bytes whose counts double from 1. A Huffman tree has
/// those in a chain that hangs below the others.
void make_lopsided(std::span<std::uint8_t> bytes, Random& random) {
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const int zeros = std::countr_zero(at % 65536 + 1);
        const auto noise = static_cast<int>(random.next() % 64);
        bytes[at] = static_cast<std::uint8_t>(zeros < 5 ? noise : 100 + zeros);
    }
}

Image picture_of(const DeflateCase& test) {
    Image picture = make_test_image(test.extent, test.content, test.seed);
    Random random(test.seed);
    if (test.pattern == Drawing::few_levels)
        for (std::uint8_t& byte : picture.bytes())
            byte &= 0x73;
    else if (test.pattern == Drawing::repeats)
        add_repeats(picture.bytes(), random);
    else if (test.pattern == Drawing::lopsided)
        make_lopsided(picture.bytes(), random);
    return picture;
}

std::optional<std::string> check_deflate(Executor& executor, const DeflateCase& test,
                                         const std::string& folder) {
    const std::string path = folder + (test.is_png ? "/case.png" : "/case.tif");
    const Image picture = picture_of(test);
    save_image(path, picture, {}, {});
    const std::uint64_t hosts = InputFile(path).size();
    if (!save_by_device(executor, test.run, path, picture, {}, {}))
        return "the device does not take it";

    InputFile file(path);
    if (test.is_png)
        check_png_image_data(file, read_png_header(file, {})); // By zlib.
    Reporter silent;
    ImageReader reader(path, {.uses_libpng = true}, silent);
    Image read(reader.extent());
    reader.read(read.rows());
    if (read.extent() != picture.extent() || !std::ranges::equal(read.bytes(), picture.bytes()))
        return mismatch(picture, read, 0).value_or("the bits of a sample differ");
    if (static_cast<double>(file.size()) > largest_ratio * static_cast<double>(hosts))
        return fmt::format("{} bytes for the host's {}", file.size(), hosts);
    return std::nullopt;
}

} // namespace

std::vector<DeflateCase> make_deflate_cases(const Sweep& sweep) {
    if (!writable_format("png")->coding)
        return {};
    Random random(sweep.seed);
    std::vector<DeflateCase> cases;
    int number = 0;
    const auto add = [&](Shape shape, bool is_png, Extent extent, Content content,
                         Drawing pattern) {
        const std::uint64_t seed = random.next();
        const int strip_rows = random.pick(std::array{0, 0, 5, 32});
        const DeflateCase test{{.number = ++number,
                                .extent = extent,
                                .content = content,
                                .seed = seed,
                                .run = {{}, shape, sweep.strip_rows.value_or(strip_rows), seed}},
                               pattern,
                               is_png};
        if (sweep.only_case.value_or(number) == number && sweep.shape.value_or(shape) == shape &&
            sweep.format.value_or(extent.format) == extent.format &&
            std::cmp_less_equal(extent.pixels(), sweep.most_pixels))
            cases.push_back(test);
    };
    for (const Shape shape : {Shape::cpu, Shape::gpu}) {
        for (const bool is_png : {true, false}) {
            for (int kind = 0; kind < (is_png ? 8 : 12); ++kind) {
                const PixelFormat format{
                    kind % 4 + 1, std::array{Sample::u8, Sample::u16, Sample::f32}.at(kind / 4)};
                for (int k = 0; k < (sweep.full ? 24 : 3); ++k) {
                    const int width = random.between(1, random.pick(std::array{9, 300, 3000}));
                    const int bytes = random.between(20'000, k % 3 == 0 ? 1'400'000 : 140'000);
                    const int height =
                        std::min(divide_up(bytes, width * format.pixel_bytes()), 60'000);
                    add(shape, is_png, {width, height, format},
                        static_cast<Content>(random.between(0, 4)),
                        static_cast<Drawing>(random.between(0, 2)));
                }
            }
        }
        add(shape, false, {256, 64, {1, Sample::f32}}, Content::noise, Drawing::lopsided);
        add(shape, true, {255, 256, {1, Sample::u8}}, Content::noise, Drawing::lopsided);
        add(shape, true, {90, 80, {3, Sample::u8}}, Content::noise, Drawing::repeats);
        add(shape, false, {70, 90, {1, Sample::u16}}, Content::smooth, Drawing::plain);
        add(shape, true, {70, 90, {2, Sample::u16}}, Content::patches, Drawing::plain);
        if (sweep.photographs) {
            add(shape, true, {2048, 1365, {3, Sample::u8}}, Content::smooth, Drawing::repeats);
            add(shape, true, {65000, 5, {4, Sample::u16}}, Content::smooth, Drawing::plain);
        }
    }
    return cases;
}

Verdict verify_deflate(Executor& executor, std::span<const DeflateCase> cases) {
    Verdict verdict{std::string(deflate_subject)};
    const ScratchName folder{make_temporary_folder()};
    for (const DeflateCase& test : cases) {
        ++verdict.cases;
        std::optional<std::string> finding;
        try {
            finding = check_deflate(executor, test, folder.path());
        } catch (const Error& error) {
            finding = error.what();
        }
        if (finding)
            verdict.add(
                {test, *finding, std::nullopt,
                 fmt::format("{}, {}, {}, shape {}, {}", test.extent.name(),
                             content_names.at(static_cast<int>(test.content)),
                             pattern_names.at(static_cast<int>(test.pattern)),
                             shape_names.at(static_cast<int>(test.run.shape.value_or(Shape::cpu))),
                             test.is_png ? "PNG" : "TIFF")});
    }
    return verdict;
}

} // namespace clfilter
