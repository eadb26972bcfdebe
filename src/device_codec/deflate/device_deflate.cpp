#include "device_codec/deflate/device_deflate.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "codec/deflate/coding.hpp"

#include <cstring>

namespace clfilter {
namespace {

#include "deflate/layout.h"

using Form = DeflateCoding::Form;

/// Below this, the kernels would leave all of it to the host.
constexpr std::size_t fewest_picture_bytes = 8 * kibibyte;
/// Up to this, every offset of the kernels fits an int, and every grid is within a GPU's limits.
constexpr std::size_t most_picture_bytes = 512 * mebibyte;
constexpr int most_picture_rows = 65535;

/// How runs of lines lie in an array, and how they are cut into bands.
struct Runs {
    int count = 0;
    int run_bytes = 0;
    int all_bytes = 0;

    [[nodiscard]] int pitch() const { return round_up<int>(run_bytes + RUN_SLACK, RUN_SLACK); }
    [[nodiscard]] ArrayExtent extent() const {
        return {Scalar::u8, static_cast<std::size_t>(count) * pitch()};
    }
    [[nodiscard]] int run_bands() const { return divide_up<int>(run_bytes, BAND_BYTES); }
    [[nodiscard]] int bands() const { return count * run_bands(); }

    [[nodiscard]] std::vector<Constant> constants() const {
        return {{"run_bytes", run_bytes},
                {"all_bytes", all_bytes},
                {"run_bands", run_bands()},
                {"band_bytes", round_up<int>(divide_up(run_bytes, run_bands()), SEGMENT_BYTES)},
                {"bands", bands()}};
    }
};

class DeflatePasses {
public:
    DeflatePasses(Graph& graph, const Plane& in, const DeflateCoding& coding)
        : graph_(graph), in_(in), form_(coding.form), block_rows_(coding.block_rows),
          line_(static_cast<int>(in.row_bytes()) + (form_ == Form::png ? 1 : 0)),
          blocks_{divide_up(in.height, block_rows_), block_rows_ * line_, in.height * line_} {}

    [[nodiscard]] int blocks() const { return blocks_.count; }

    /// The array of `pack`.
    Array add() {
        Pass lines = lines_pass(form_ == Form::png ? "deflate/png_lines" : "deflate/tiff_lines",
                                blocks_, line_, in_.height);
        if (form_ == Form::png)
            lines.inputs.emplace_back("trials", add_trials());
        const Array parsed = add_parse(graph_.add_array(std::move(lines)), blocks_);

        // A block that is left to the host may have the row above it too.
        const std::size_t room = blocks_.run_bytes + std::max(blocks_.run_bytes / 16, line_);
        const ArrayExtent packed{
            Scalar::u32, (blocks_.count * (room + sizeof(PackedBlock) + 16) + 32) / sizeof(int)};
        KernelCall pack = with_form(band_call("deflate/pack", blocks_));
        pack.cleared_bytes = packed.bytes();
        return graph_.add_array({.call = pack,
                                 .inputs = {whole_picture(), {"parsed", parsed}},
                                 .constants = blocks_.constants(),
                                 .output = packed});
    }

private:
    [[nodiscard]] Input whole_picture() const { return {"in", in_, Reach::whole(in_.height)}; }

    [[nodiscard]] KernelCall with_form(KernelCall call) const {
        call.define("PIXEL_BYTES", in_.format.pixel_bytes());
        call.define("SAMPLE_BYTES", in_.format.pixel_bytes() / in_.format.channels);
        call.define_if(form_ == Form::png, "PNG");
        call.define_if(form_ == Form::differences, "DIFFERENCES");
        return call;
    }

    [[nodiscard]] KernelCall band_call(const char* name, const Runs& runs) const {
        KernelCall call{.name = name,
                        .columns = runs.bands(),
                        .tile = {1, 1, {graph_.tuned<int>(1, BAND_SEGMENTS), 1}}};
        call.give_each_group(1);
        return call;
    }

    [[nodiscard]] Pass lines_pass(const char* name, const Runs& runs, int line, int lines) const {
        return {.call = with_form({.name = name,
                                   .columns = line,
                                   .tile = graph_.tuned(Tile{65536, 1}, Tile{4, 1, {128, 1}}),
                                   .array_rows = lines}),
                .inputs = {whole_picture()},
                .constants = {{"block_rows", block_rows_}, {"line", line}, {"pitch", runs.pitch()}},
                .output = runs.extent()};
    }

    Array add_parse(const Array& lines, const Runs& runs) {
        std::vector<Constant> constants = runs.constants();
        constants.push_back({"pitch", runs.pitch()});
        constants.push_back({"pixel_bytes", in_.format.pixel_bytes()});
        // In a PNG the predictors see to a row that repeats.
        constants.push_back({"row_distance", form_ != Form::png && line_ <= WINDOW ? line_ : 0});
        KernelCall parse = band_call("deflate/parse", runs);
        // Matches of whole samples have fewer different lengths and distances, and so shorter
        // codes.
        parse.define("MATCH_BITS", in_.format.sample == Sample::u16 ? 5 : 8);
        return graph_.add_array(
            {.call = parse,
             .inputs = {{"data", lines}},
             .constants = std::move(constants),
             .output = ArrayExtent{Scalar::u32,
                                   runs.bands() * (sizeof(Band) / sizeof(int) + BAND_BYTES)}});
    }

    /// Codes a sample of each block under each predictor: the very rows that the host would try.
    Array add_trials() {
        const int line = std::min(line_, BAND_BYTES / 2);
        const int rows = std::min(divide_up(block_rows_, 64), BAND_BYTES / 2 / line);
        const int count = blocks_.count * PREDICTORS;
        const Runs samples{count, 2 * rows * line, count * 2 * rows * line};
        Pass pass = lines_pass("deflate/sample_lines", samples, line, count * 2 * rows);
        pass.constants.push_back({"sample_rows", rows});
        pass.constants.push_back({"gap", (line_ - line) / (BAND_BYTES / 2 / STRETCH_BYTES - 1)});
        return add_parse(graph_.add_array(std::move(pass)), samples);
    }

    Graph& graph_;
    Plane in_;
    Form form_;
    int block_rows_;
    int line_;
    Runs blocks_;
};

void write_blocks(const ArraySink::Fetch& fetch, int count, const DeviceEncoder::Write& write) {
    std::vector<PackedBlock> blocks(count);
    std::memcpy(blocks.data(), fetch(16, count * sizeof(PackedBlock)).data(),
                count * sizeof(PackedBlock));
    for (const PackedBlock& block : blocks) {
        Bytes whole;
        write({text_of(fetch_whole(fetch, block.offset, block.bytes, whole)), block.adler,
               block.is_left_to_host != 0});
    }
}

class DeviceDeflate : public DeviceEncoder {
    [[nodiscard]] bool may_encode(const FileFormat& format,
                                  const WriteOptions& options) const override {
        return format.device_coding == FileFormat::DeviceCoding::deflate &&
               options.compression > 0 && options.compression <= WriteOptions::usual_compression;
    }

    bool add_encoder(Graph& graph, const Plane& in, const std::any& wanted,
                     Write write) const override {
        const auto coding = held_as<DeflateCoding>(wanted);
        const std::size_t bytes = in.row_bytes() * in.height;
        if (!coding || bytes < fewest_picture_bytes || bytes > most_picture_bytes ||
            in.height > most_picture_rows)
            return false;
        DeflatePasses passes(graph, in, *coding);
        graph.add_sink(passes.add(),
                       {[count = passes.blocks(), write = std::move(write)](
                            const ArraySink::Fetch& fetch) { write_blocks(fetch, count, write); },
                        [](std::uint32_t length) { return length; }});
        return true;
    }

    [[nodiscard]] double host_seconds_per_byte() const override { return 5e-9; }
    [[nodiscard]] int host_cores_per_page() const override { return 8; }
};

} // namespace

const DeviceEncoder& device_deflate_encoder() {
    static const DeviceDeflate encoder;
    return encoder;
}

} // namespace clfilter
