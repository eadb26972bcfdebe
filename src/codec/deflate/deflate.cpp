#include "codec/deflate/deflate.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <zlib.h>

#include <memory>
#include <vector>

namespace clfilter {
namespace {

/// Points either library's stream at its input, which it only reads, and at its output from `at`
/// on.
template <typename Stream>
void connect(Stream& stream, std::string_view in, std::string& out, std::size_t at = 0) {
    stream.next_in = const_cast<std::uint8_t*>(bytes_of(in));
    stream.avail_in = static_cast<std::uint32_t>(in.size());
    stream.next_out = reinterpret_cast<std::uint8_t*>(&out[at]);
    stream.avail_out = static_cast<std::uint32_t>(out.size() - at);
}

/// More than any deflate coding of `data` takes.
std::string room_for(std::string_view data) {
    return std::string(data.size() + data.size() / 4 + kibibyte, '\0');
}

std::string zlib_deflate(std::string_view data, int level, int window_bits, int flush) {
    constexpr int memory_level = 8;
    std::string out = room_for(data);
    z_stream stream{};
    if (deflateInit2(&stream, level, Z_DEFLATED, window_bits, memory_level, Z_DEFAULT_STRATEGY) !=
        Z_OK)
        throw std::bad_alloc();
    connect(stream, data, out);
    const int status = deflate(&stream, flush);
    deflateEnd(&stream);
    if (status != (flush == Z_FINISH ? Z_STREAM_END : Z_OK) || stream.avail_out == 0)
        throw std::logic_error("zlib's output did not fit");
    out.resize(stream.total_out);
    return out;
}

} // namespace

std::string quick_piece(std::string_view data, bool last) {
    // With no history, ISA-L 2.30 hashes its stream's address in place of the third byte
    // (write_first_byte in igzip_icf_body_h1_gr_bt.asm), and its output varies from run to run. So
    // the first byte goes into a stored block, and is the history of the rest.
    std::string out = room_for(data);
    const std::string start = std::string("\0\x01\0\xFE\xFF", 5) + data.front();
    start.copy(out.data(), start.size());

    std::vector<std::uint8_t> work(ISAL_DEF_LVL1_DEFAULT);
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_init(stream.get());
    stream->level = 1;
    stream->level_buf = work.data();
    stream->level_buf_size = static_cast<std::uint32_t>(work.size());
    stream->end_of_stream = last ? 1 : 0;
    stream->flush = last ? NO_FLUSH : FULL_FLUSH;
    isal_deflate_set_dict(stream.get(), const_cast<std::uint8_t*>(bytes_of(data)), 1);
    connect(*stream, data.substr(1), out, start.size());
    if (isal_deflate(stream.get()) != COMP_OK || stream->avail_out == 0 ||
        stream->internal_state.state != (last ? ZSTATE_END : ZSTATE_NEW_HDR))
        throw std::logic_error("ISA-L's output did not fit");
    out.resize(out.size() - stream->avail_out);
    return out;
}

std::string thorough_piece(std::string_view data, int level, bool last) {
    return zlib_deflate(data, level, -MAX_WBITS, last ? Z_FINISH : Z_SYNC_FLUSH);
}

std::string thorough_stream(std::string_view data, int level) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    if (!compressor)
        throw std::bad_alloc();
    std::string out(libdeflate_deflate_compress_bound(compressor.get(), data.size()), '\0');
    out.resize(libdeflate_deflate_compress(compressor.get(), data.data(), data.size(), out.data(),
                                           out.size()));
    return out;
}

std::string deflate_whole(std::string_view data) {
    return zlib_deflate(data, Z_DEFAULT_COMPRESSION, MAX_WBITS, Z_FINISH);
}

Inflated inflate_whole(std::string_view stream, std::size_t limit) {
    for (std::size_t room = 4 * stream.size() + kibibyte;; room *= 4) {
        std::string out(std::min(room, limit + 1), '\0');
        auto size = static_cast<uLongf>(out.size());
        const int status = uncompress(reinterpret_cast<Bytef*>(out.data()), &size, bytes_of(stream),
                                      static_cast<uLong>(stream.size()));
        if (size > limit)
            return {.status = Inflated::too_long};
        if (status != Z_OK && (status != Z_BUF_ERROR || size < out.size()))
            return {.status = Inflated::damaged};
        if (status == Z_OK) {
            out.resize(size);
            return {std::move(out)};
        }
    }
}

bool inflate_exactly(std::string_view stream, std::span<std::uint8_t> out) {
    if (std::max(stream.size(), out.size()) > UINT32_MAX)
        return false;
    const auto state = std::make_unique_for_overwrite<inflate_state>();
    isal_inflate_init(state.get());
    state->crc_flag = ISAL_ZLIB;
    state->next_in = const_cast<std::uint8_t*>(bytes_of(stream));
    state->avail_in = static_cast<std::uint32_t>(stream.size());
    state->next_out = out.data();
    state->avail_out = static_cast<std::uint32_t>(out.size());
    return isal_inflate(state.get()) == ISAL_DECOMP_OK && state->avail_out == 0 &&
           state->block_state == ISAL_BLOCK_FINISH;
}

std::uint32_t update_crc(std::uint32_t crc, std::string_view data) {
    return crc32_gzip_refl(crc, bytes_of(data), data.size());
}

std::uint32_t adler_of(std::string_view data) {
    return isal_adler32(1, bytes_of(data), data.size());
}

std::uint32_t joined_adler(std::uint32_t first, std::uint32_t second, std::size_t second_size) {
    return static_cast<std::uint32_t>(
        adler32_combine(first, second, static_cast<z_off_t>(second_size)));
}

} // namespace clfilter
