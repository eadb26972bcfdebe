#include "verify/jpeg_cases.hpp"

#include "base/os/scratch_folder.hpp"
#include "codec/formats.hpp"
#include "codec/image_reader.hpp"
#include "codec/image_writer.hpp"
#include "device_codec/jpeg/device_jpeg.hpp"
#include "engine/execution.hpp"
#include "verify/device_file.hpp"
#include "verify/judge.hpp"

namespace clfilter {
namespace {

using Cause = NeedsHostDecoder::Cause;
using Mismatch = std::optional<std::string>;

constexpr int damaged_copies = 8;

struct Complaints : Reporter {
    std::string text;

    void warning(const std::string& warning) override { text = warning; }
};

/// The files of one case after another.
class JpegBench {
public:
    explicit JpegBench(Executor& executor) : executor_(executor) {}

    Mismatch run(const JpegCase& test) {
        const Image picture = make_test_image(test.extent, test.content, test.seed);
        const Metadata metadata{.subsampling = test.subsampling};
        if (Mismatch finding = check_encoder(test, picture, metadata))
            return "encoding: " + *finding;
        save_image(file_, picture, metadata,
                   {.quality = test.quality,
                    .fits_tables = test.fits_tables,
                    .restart_interval = test.restart_interval});
        for (const int shrinking : {1, 2 << test.seed % 3})
            if (Mismatch finding = check_decoder(test, shrinking))
                return fmt::format("decoding at 1/{}: {}", shrinking, *finding);
        const std::string whole = content();
        Random random(test.seed);
        for (int copy = 1; copy <= damaged_copies; ++copy)
            if (Mismatch finding = check_damaged(test, damaged(whole, random)))
                return fmt::format("damaged copy {}: {}", copy, *finding);
        return std::nullopt;
    }

private:
    [[nodiscard]] std::string content() const {
        return read_file(file_, SIZE_MAX / 2, Fault::file);
    }

    Mismatch check_encoder(const JpegCase& test, const Image& picture, const Metadata& metadata) {
        const WriteOptions options{.quality = test.quality};
        save_image(file_, picture, metadata, options);
        const std::string expected = content();

        if (!save_by_device(executor_, test.run, file_, picture, metadata, options))
            return "the device does not take it";

        const std::string actual = content();
        if (actual == expected)
            return std::nullopt;
        return fmt::format("{} bytes for libjpeg-turbo's {}, and they differ from byte {}",
                           actual.size(), expected.size(),
                           std::ranges::mismatch(actual, expected).in1 - actual.begin());
    }

    /// Nothing if the header alone sends it to the host.
    std::optional<Image> decode(const JpegCase& test, const ImageReader& reader) {
        if (!device_jpeg_decoder().decodes(reader))
            return std::nullopt;
        Graph graph = executor_.new_graph(test.run);
        const Plane plane =
            device_jpeg_decoder().add_decoder(graph, reader, DeviceDecoder::Check::with_the_sinks);
        graph.add_sink(plane);
        Image image(plane);
        MemorySink sink(image.rows());
        Execution(executor_, {}, test.run).finish(graph, {&sink});
        return image;
    }

    Mismatch check_decoder(const JpegCase& test, int shrinking) {
        Reporter silent;
        try {
            ImageReader reader(file_, {.most_shrinking = [=](const Extent&) { return shrinking; }},
                               silent);
            const auto actual = decode(test, reader);
            Image expected(reader.extent());
            reader.read(expected.rows());
            return actual ? mismatch(expected, *actual, 0) : "the device does not take it";
        } catch (const NeedsHostDecoder& refusal) {
            // A wrong guess is set right at the end of a block, and these have blocks with no end
            // code.
            const bool is_dense = test.quality > 90 && test.content != Content::smooth;
            if (refusal.cause() == Cause::unsynchronized && is_dense)
                return std::nullopt;
            return fmt::format("it goes to the host, as {}", refusal.what());
        }
    }

    /// Whatever the device accepts, libjpeg-turbo must decode alike and with no complaint.
    Mismatch check_damaged(const JpegCase& test, const std::string& bytes) {
        AtomicFile file(file_);
        file.write(bytes);
        file.commit();
        Complaints complaints;
        std::optional<ImageReader> reader;
        try {
            reader.emplace(file_, ReadOptions{.limits = {4 * test.extent.pixels() + 4096}},
                           complaints);
        } catch (const Error&) {
            return std::nullopt;
        }
        std::optional<Image> actual;
        try {
            actual = decode(test, *reader);
        } catch (const NeedsHostDecoder&) {
            return std::nullopt;
        }
        if (!actual)
            return std::nullopt;
        const std::string of_header = complaints.text;
        Image expected(reader->extent());
        try {
            reader->read(expected.rows());
        } catch (const Error& error) {
            complaints.text = error.what();
        }
        if (complaints.text != of_header)
            return "the device accepts it, but the host says: " + complaints.text;
        return mismatch(expected, *actual, 0);
    }

    /// Half of the changes fall anywhere, and half near the end, which is sure to be in the scan.
    static std::string damaged(std::string bytes, Random& random) {
        const int last = static_cast<int>(bytes.size()) - 3;
        const int at = random.between(random.between(0, 1) == 0 ? 2 : std::max(last - 40, 2), last);
        const int count = random.between(1, std::min(last + 1 - at, 20));
        const auto byte = static_cast<char>(random.next());
        switch (random.between(0, 5)) {
        case 0:
            return bytes.erase(at, count);
        case 1:
            return bytes.insert(at, count, byte);
        case 2:
            return bytes.replace(at, count, count, random.pick(std::array{'\0', '\xFF', byte}));
        case 3:
            return bytes.insert(at, {'\xFF', static_cast<char>(0xD0 + random.between(0, 9))});
        default:
            bytes[at] = static_cast<char>(bytes[at] ^ 1 << random.between(0, 7));
            return bytes;
        }
    }

    Executor& executor_;
    ScratchName folder_{make_temporary_folder()};
    std::string file_ = folder_.path() + "/case.jpg";
};

std::string conditions_of(const JpegCase& test) {
    return fmt::format(
        "{}, {}, shape {}, luma blocks {}x{}, quality {}, {} tables, restart interval {}",
        test.extent.name(), content_names.at(static_cast<int>(test.content)),
        shape_names.at(static_cast<int>(test.run.shape.value_or(Shape::cpu))), test.subsampling[0],
        test.subsampling[1], test.quality, test.fits_tables ? "fitted" : "standard",
        test.restart_interval);
}

} // namespace

std::vector<JpegCase> make_jpeg_cases(const Sweep& sweep) {
    struct Kind {
        int channels;
        std::array<int, 2> subsampling;
    };
    std::vector<Kind> kinds{{3, {2, 2}}, {3, {1, 1}}, {3, {2, 1}},
                            {3, {1, 2}}, {3, {4, 1}}, {1, {1, 1}}};
    if (sweep.full)
        kinds.insert(kinds.end(),
                     {{3, {4, 2}}, {3, {1, 4}}, {3, {2, 3}}, {3, {2, 4}}, {3, {1, 3}}});
    const auto coding_for = writable_format("jpg")->coding;
    if (!coding_for || !coding_for({1, 1, {1, Sample::u8}}, {}, {}).has_value())
        return {};

    Random random(sweep.seed);
    std::vector<JpegCase> cases;
    int number = 0;
    const auto add = [&](const Kind& kind, Shape shape, std::pair<int, int> size, Content content,
                         int quality) {
        const std::uint64_t seed = random.next();
        const int strip_rows = random.pick(std::array{0, 0, 1, 5, 32});
        const JpegCase test{{.number = ++number,
                             .extent = {size.first, size.second, {kind.channels, Sample::u8}},
                             .content = content,
                             .seed = seed,
                             .run = {{}, shape, sweep.strip_rows.value_or(strip_rows), seed}},
                            kind.subsampling,
                            quality,
                            random.between(0, 1) == 1,
                            random.pick(std::array{0, 0, 0, 1, 2, 7, 300})};
        if (sweep.only_case.value_or(number) == number && sweep.shape.value_or(shape) == shape &&
            sweep.format.value_or(test.extent.format) == test.extent.format)
            cases.push_back(test);
    };
    for (const Shape shape : {Shape::cpu, Shape::gpu}) {
        for (const Kind& kind : kinds) {
            for (int left = sweep.full ? 100 : 10; left > 0;) {
                const auto size = awkward_size(random);
                if (size.first * size.second > sweep.most_pixels)
                    continue;
                const auto content = static_cast<Content>(random.between(0, 3));
                add(kind, shape, size, content,
                    random.pick(std::array{1, 20, 50, 75, 90, 95, 100}));
                --left;
            }
        }
        if (sweep.photographs) {
            add(kinds[0], shape, {2048, 1365}, Content::smooth, 95);
            add(kinds[2], shape, {1365, 2048}, Content::noise, 60);
        }
    }
    return cases;
}

Verdict verify_jpeg(Executor& executor, std::span<const JpegCase> cases) {
    Verdict verdict{std::string(jpeg_subject)};
    JpegBench bench(executor);
    for (const JpegCase& test : cases) {
        ++verdict.cases;
        Mismatch finding;
        try {
            finding = bench.run(test);
        } catch (const Error& error) {
            finding = error.what();
        }
        if (finding)
            verdict.add({test, *finding, std::nullopt, conditions_of(test)});
    }
    return verdict;
}

} // namespace clfilter
