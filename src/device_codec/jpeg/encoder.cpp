#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "codec/jpeg/coded_bits.hpp"
#include "device_codec/jpeg/device_jpeg.hpp"
#include "device_codec/jpeg/scan.hpp"

namespace clfilter {
namespace {

using namespace device_jpeg;

/// Codes of 16 bits, before a DC difference of 11 and 63 coefficients of 10.
constexpr std::size_t most_block_bits = (16 + 11) + 63 * (16 + 10);

Array add_samples(Graph& graph, const Plane& in, const Array& book, const JpegCoding& coding,
                  const Frame& frame) {
    const Subsampling factors = subsampling_of(coding).value();
    KernelCall call = graph.run_call("jpeg/from_pixels", in, in.format.channels, 1);
    call.columns = frame.mcus_across * 8 * factors.across;
    call.array_rows = frame.mcus_down * 8;
    call.define("ACROSS", factors.across);
    call.define("DOWN", factors.down);
    // A Codebook begins with its Frame.
    return graph.add_array({.call = call,
                            .inputs = {{"frame", book}, {"in", in, Reach::whole(in.height)}},
                            .output = samples_extent(frame)});
}

void write_bits(const ArraySink::Fetch& fetch, const std::function<void(std::string_view)>& write) {
    const std::size_t bits = little_endian(text_of(fetch(0, 4)), 0, 4);
    const std::size_t whole = bits / 8;
    const auto size = divide_up<std::size_t>(bits, 8);
    for (std::size_t at = 0; at < size; at += ArraySink::largest_fetch) {
        const std::string_view bytes =
            text_of(fetch(HEAD_BYTES + at, std::min(size - at, ArraySink::largest_fetch)));
        std::string scan = stuffed(bytes.substr(0, whole - at));
        if (at + bytes.size() > whole) // Ones fill up the last byte.
            scan += stuffed(std::string(1, static_cast<char>(bytes.back() | 0xFF >> bits % 8)));
        write(scan);
    }
}

} // namespace

bool device_encodes(const JpegCoding& coding) {
    const JpegCoding::Component& chroma = coding.components.back();
    return subsampling_of(coding) && chroma.across * chroma.down == 1 &&
           coding.restart_interval == 0;
}

void add_jpeg_encoder(Graph& graph, const Plane& in, const JpegCoding& coding,
                      std::function<void(std::string_view)> write) {
    const auto codebook = std::make_shared<const Codebook>(codebook_of(coding));
    const Array book =
        graph.add_array({.call = HostCall{[codebook](const std::vector<Bytes>&, Bytes& bytes) {
                             std::memcpy(bytes.data(), codebook.get(), sizeof(Codebook));
                         }},
                         .output = ArrayExtent{Scalar::u8, sizeof(Codebook)}});
    const int count = codebook->frame.blocks;
    const Array samples = add_samples(graph, in, book, coding, codebook->frame);
    const Array blocks = graph.add_array(
        {.call = per_block_call(graph, "jpeg/forward_dct", count),
         .inputs = {{"frame", book}, {"samples", samples}},
         .output = ArrayExtent{Scalar::u32,
                               std::size_t{4} * CODED_PARTS * round_up<int>(count, CODED_GROUP)}});

    const KernelCall measure = per_block_call(graph, "jpeg/count_bits", count);
    const int items = divide_up(count, measure.tile.columns);
    const Array lengths =
        graph.add_array({.call = measure,
                         .inputs = {{"book", book}, {"blocks", blocks}},
                         .output = ArrayExtent{Scalar::u32, static_cast<std::size_t>(items)}});
    const Array starts = add_running_sums(graph, lengths, items, 1);
    KernelCall pack = per_block_call(graph, "jpeg/pack_bits", count);
    pack.rounds = 2;
    const Array bits = graph.add_array(
        {.call = pack,
         .inputs = {{"book", book}, {"blocks", blocks}, {"starts", starts}},
         .output = ArrayExtent{Scalar::u32, HEAD_BYTES / 4 + count * most_block_bits / 32 + 1}});
    graph.add_sink(
        bits,
        {[write = std::move(write)](const ArraySink::Fetch& fetch) { write_bits(fetch, write); },
         [](std::uint32_t length) { return HEAD_BYTES + divide_up<std::size_t>(length, 8); }});
}

} // namespace clfilter
