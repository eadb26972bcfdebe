#include "codec/bits.hpp"
#include "codec/heif/stream.hpp"

// The syntax is that of ITU-T H.265, sections 7.3.2.2 and E.2.1.

namespace clfilter::heif {
namespace {

void skip_profiles(Bits& bits, int sub_layers) {
    bits.skip(96);
    std::size_t more = 0;
    for (int i = 0; i < sub_layers; ++i) {
        more += bits.flag() ? 88 : 0;
        more += bits.flag() ? 8 : 0;
    }
    bits.skip((sub_layers > 0 ? 2 * (8 - sub_layers) : 0) + more);
}

void skip_scaling_lists(Bits& bits) {
    for (int size = 0; size < 4; ++size)
        for (int matrix = 0; matrix < 6; matrix += size == 3 ? 3 : 1)
            bits.skip_golombs(!bits.flag() ? 1 : size == 0 ? 16 : size == 1 ? 64 : 65);
}

void skip_reference_sets(Bits& bits) {
    const int sets = bits.golomb();
    std::vector<int> distances; // Of the pictures in the last set, in the order of its flags.
    for (int set = 0; set < sets && !bits.is_overrun(); ++set) {
        std::vector<int> next;
        if (set > 0 && bits.flag()) {
            const int sign = bits.flag() ? -1 : 1;
            const int shift = sign * (bits.golomb() % 0x8000 + 1);
            distances.push_back(0);
            for (const int distance : distances)
                if (const bool is_used = bits.flag();
                    (is_used || bits.flag()) && distance != -shift)
                    next.push_back((distance + shift) % 0x100000);
            std::ranges::sort(next, {},
                              [](int each) { return std::pair(each > 0, std::abs(each)); });
        } else {
            const int before = std::min(bits.golomb(), 16);
            const int after = std::min(bits.golomb(), 16);
            for (int i = 0, distance = 0; i < before + after; ++i, bits.skip(1)) {
                distance = (i == before ? 0 : distance) + bits.golomb() % 0x8000 + 1;
                next.push_back(i < before ? -distance : distance);
            }
        }
        distances = std::move(next);
    }
}

/// From after the depths to the flag that announces the usability information.
void skip_tools(Bits& bits, int sub_layers) {
    const int order_bits = bits.golomb() + 4;
    bits.skip_golombs(3 * (bits.flag() ? sub_layers + 1 : 1) + 6);
    if (const bool has_lists = bits.flag(); has_lists && bits.flag())
        skip_scaling_lists(bits);
    bits.skip(2);
    if (bits.flag()) { // PCM
        bits.skip(8);
        bits.skip_golombs(2);
        bits.skip(1);
    }
    skip_reference_sets(bits);
    if (bits.flag()) // Long-term references
        bits.skip(static_cast<std::size_t>(bits.golomb()) * (order_bits + 1));
    bits.skip(2);
}

void read_signal_type(Bits& bits, Coding& coding) {
    if (bits.flag() && bits.number(8) == 255) // A pixel's shape
        bits.skip(32);
    if (bits.flag()) // Overscan
        bits.skip(1);
    if (!bits.flag())
        return;
    bits.skip(3);
    Codes codes{.is_full = bits.flag()};
    if (bits.flag()) {
        codes.primaries = bits.number(8);
        codes.curve = bits.number(8);
        codes.matrix = bits.number(8);
    }
    coding.codes = codes;
    coding.states_range = true;
}

} // namespace

std::optional<Coding> coding_of_sps(std::string_view payload) {
    Bits bits(payload);
    bits.skip(4);
    const int sub_layers = bits.number(3);
    bits.skip(1);
    skip_profiles(bits, sub_layers);
    bits.golomb();
    const int chroma = bits.golomb();
    bits.skip(chroma == 3 ? 1 : 0);

    Coding coding{.states_range = false};
    Sampling& sampling = coding.sampling;
    sampling = {.is_grey = chroma == 0,
                .shift_x = chroma == 1 || chroma == 2 ? 1 : 0,
                .shift_y = chroma == 1 ? 1 : 0};
    sampling.width = coding.frame_width = bits.golomb();
    sampling.height = coding.frame_height = bits.golomb();
    if (bits.flag()) { // The conformance window
        for (int side = 0; side < 2; ++side)
            sampling.width -= bits.golomb() << sampling.shift_x;
        for (int side = 0; side < 2; ++side)
            sampling.height -= bits.golomb() << sampling.shift_y;
    }
    const int luma_bits = 8 + bits.golomb();
    const int chroma_bits = 8 + bits.golomb();
    sampling.bits = sampling.is_grey || chroma_bits == luma_bits ? luma_bits : 0;
    skip_tools(bits, sub_layers);
    if (bits.flag())
        read_signal_type(bits, coding);
    if (bits.is_overrun() || chroma > 3 || std::max(luma_bits, chroma_bits) > 16 ||
        std::min(sampling.width, sampling.height) < 1)
        return std::nullopt;
    return coding;
}

} // namespace clfilter::heif
