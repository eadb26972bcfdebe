#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "device_codec/jpeg/device_jpeg.hpp"
#include "device_codec/jpeg/scan.hpp"

namespace clfilter {
namespace {

using namespace device_jpeg;
using Cause = NeedsHostDecoder::Cause;

/// Their bits can be counted in 31 bits.
constexpr std::uint64_t most_scan_bytes = 255 * mebibyte;

/// See kernels/jpeg/synchronize.cl.
struct Method {
    int piece_bytes;
    int run_in_bytes;
    int group;
    int steps;
    int rounds;
};

/// A GPU has thousands of items that each read slowly. A CPU has few, and should read little twice.
Method method_for(const Graph& graph) {
    return graph.tuned(Method{32768, 4096, 1, 1, 4}, Method{128, 0, 128, 32, 3});
}

KernelCall per_piece_call(const char* name, const Method& method, int pieces) {
    return {.name = name, .columns = pieces, .tile = {1, 1, {method.group, 1}}};
}

Array add_coefficients(Graph& graph, const Array& scan, const ScanUpload& upload) {
    const Method method = method_for(graph);
    const int capacity = upload.capacity();
    KernelCall synchronize = per_piece_call("jpeg/synchronize", method, capacity);
    synchronize.define("RUN_IN", 8 * method.run_in_bytes);
    synchronize.define("GROUP", method.group);
    synchronize.define("STEPS", method.steps);
    synchronize.rounds = method.rounds;
    constexpr std::size_t words_a_piece = 4 + sizeof(Progress) / 4;
    const Array states =
        graph.add_array({.call = synchronize,
                         .inputs = {{"scan", scan}},
                         .constants = {{"capacity", capacity}},
                         .output = ArrayExtent{Scalar::u32, words_a_piece * capacity}});
    const Array sums = add_running_sums(graph, states, capacity, 4);

    const ArrayExtent coefficients{Scalar::i16,
                                   HEAD_BYTES / 2 + std::size_t{64} * upload.frame().blocks};
    KernelCall unpack = per_piece_call("jpeg/unpack_blocks", method, capacity);
    unpack.cleared_bytes = coefficients.bytes();
    return graph.add_array(
        {.call = unpack,
         .inputs = {{"scan", scan}, {"states", states}, {"sums", sums}},
         .constants = {{"capacity", capacity}, {"last_round", method.rounds - 1}},
         .output = coefficients});
}

void check_status(std::span<const std::uint8_t> word) {
    const std::uint32_t status = little_endian(text_of(word), 0, 4);
    // Each of these can bring about those after it.
    if (status != 0)
        throw NeedsHostDecoder((status & STATUS_UNSYNCHRONIZED) != 0 ? Cause::unsynchronized
                               : (status & STATUS_DAMAGED) != 0      ? Cause::damage
                                                                     : Cause::out_of_range);
}

/// Where libjpeg-turbo interpolates chroma, rather than repeats it.
bool is_smoothed(Subsampling factors, const Component& luma, const Component& chroma) {
    return luma.side > 1 && (factors.across == 2 ? factors.down <= 2 && chroma.width > 2
                                                 : factors.across == 1 && factors.down == 2);
}

Plane add_pixels(Graph& graph, const Array& uploaded, const Array& samples, const Frame& frame,
                 PixelFormat format) {
    const Component& luma = frame.components[0];
    const Component& chroma = frame.components[format.channels - 1];
    const Subsampling factors{luma.across * luma.side / (chroma.across * chroma.side),
                              luma.down * luma.side / (chroma.down * chroma.side)};
    const Extent extent{luma.width, luma.height, format};
    KernelCall call = graph.run_call("jpeg/to_pixels", extent, format.channels, graph.light_rows());
    call.define("ACROSS", factors.across);
    call.define("DOWN", factors.down);
    call.define_if(is_smoothed(factors, luma, chroma), "SMOOTH");
    return graph.add(
        {.call = call, .inputs = {{"frame", uploaded}, {"samples", samples}}, .output = extent});
}

} // namespace

NeedsHostDecoder::NeedsHostDecoder(Cause cause)
    : NeedsHost(cause == Cause::damage           ? "its image data is irregular"
                : cause == Cause::unsynchronized ? "its image data does not synchronize"
                                                 : "its coefficients are extreme"),
      cause_(cause) {}

bool device_decodes(const JpegScan& scan) {
    const std::uint64_t bytes = scan.end - scan.begin;
    // A block takes at least two bits, so a short file cannot ask for much work.
    return subsampling_of(scan.coding) && bytes <= most_scan_bytes &&
           4 * bytes >= static_cast<std::uint64_t>(frame_of(scan.coding).blocks);
}

Plane add_jpeg_decoder(Graph& graph, const JpegScan& scan, DeviceDecoder::Check check) {
    const Method method = method_for(graph);
    const auto upload =
        std::make_shared<const ScanUpload>(scan, method.piece_bytes, method.steps * method.rounds);
    const Array uploaded = graph.add_array(
        {.call =
             HostCall{[upload](const std::vector<Bytes>&, Bytes& bytes) { upload->fill(bytes); }},
         .output = ArrayExtent{Scalar::u8, upload->bytes()}});
    const Array coefficients = add_coefficients(graph, uploaded, *upload);

    KernelCall inverse = per_block_call(graph, "jpeg/inverse_dct", upload->frame().blocks);
    inverse.cleared_bytes = HEAD_BYTES;
    inverse.define_if(scan.shrinking > 1, "SHRINKS");
    // A Scan begins with its Frame.
    const Array samples =
        graph.add_array({.call = inverse,
                         .inputs = {{"frame", uploaded}, {"coefficients", coefficients}},
                         .output = samples_extent(upload->frame())});
    Plane pixels = add_pixels(graph, uploaded, samples, upload->frame(), scan.coding.extent.format);
    if (check == DeviceDecoder::Check::at_once)
        check_status(graph.wait_for({{Scalar::u32, 1}, samples.node}, {pixels}));
    else
        graph.add_sink(samples, {[](const ArraySink::Fetch& fetch) { check_status(fetch(0, 4)); },
                                 [](std::uint32_t status) { return sizeof status; }});
    return pixels;
}

} // namespace clfilter
