#include "codec/heif/av1_headers.hpp"

#include "base/sizes.hpp"
#include "codec/bits.hpp"

#include <bit>

// The syntax is that of the AV1 specification, sections 5.5 and 5.9.

namespace clfilter::heif {
namespace {

/// Returns the level and the tier of the first one, as 6 bits.
int read_operating_points(Bits& bits, Av1Sequence& sequence) {
    int delay_bits = 0;
    if (bits.flag()) { // Timing
        bits.skip(64);
        const bool is_regular = bits.flag();
        bits.skip_golombs(is_regular ? 1 : 0);
        if (bits.flag()) { // A decoder model
            delay_bits = bits.number(5) + 1;
            bits.skip(32);
            sequence.removal_time_bits = bits.number(5) + 1;
            const int time_bits = bits.number(5) + 1;
            sequence.presentation_time_bits = is_regular ? 0 : time_bits;
        }
    }
    const bool has_delays = bits.flag();
    int first = 0;
    sequence.points.resize(bits.number(5) + 1);
    for (Av1Sequence::OperatingPoint& point : sequence.points) {
        point.layers = bits.number(12);
        const int level = bits.number(5);
        const int tier = bits.number(level > 7 ? 1 : 0);
        if (&point == sequence.points.data())
            first = 2 * level + tier;
        point.has_model = delay_bits > 0 && bits.flag();
        bits.skip(point.has_model ? 2 * delay_bits + 1 : 0);
        bits.skip(has_delays && bits.flag() ? 4 : 0);
    }
    return first;
}

void read_motion_tools(Bits& bits, Av1Sequence& sequence) {
    bits.skip(4);
    const bool has_order_hints = bits.flag();
    bits.skip(has_order_hints ? 2 : 0);
    sequence.screen_tools = bits.flag() ? 2 : bits.number(1);
    if (sequence.screen_tools > 0)
        sequence.integer_motion = bits.flag() ? 2 : bits.number(1);
    sequence.order_hint_bits = has_order_hints ? bits.number(3) + 1 : 0;
}

/// Returns the position of the chroma samples.
int read_colour_config(Bits& bits, int profile, Coding& coding) {
    Sampling& sampling = coding.sampling;
    Codes& codes = coding.codes;
    if (bits.flag())
        sampling.bits = profile == 2 && bits.flag() ? 12 : 10;
    sampling.is_grey = profile != 1 && bits.flag();
    if (bits.flag()) {
        codes.primaries = bits.number(8);
        codes.curve = bits.number(8);
        codes.matrix = bits.number(8);
    }
    const bool is_srgb = !sampling.is_grey && codes == Codes{1, 13, 0};
    codes.is_full = is_srgb || bits.flag();
    if (sampling.is_grey || is_srgb || profile == 1)
        return 0;
    const bool is_stated = sampling.bits == 12;
    sampling.shift_x = is_stated ? bits.number(1) : 1;
    sampling.shift_y = is_stated ? bits.number(sampling.shift_x) : profile == 0 ? 1 : 0;
    return bits.number(2 * sampling.shift_y);
}

int tile_log2(int size, int target) {
    int power = 0;
    while ((size << power) < target)
        ++power;
    return power;
}

/// Reads the sizes of the tiles along a side of `blocks`. Returns their count and the largest.
std::pair<int, int> read_tile_sizes(Bits& bits, int blocks, int most) {
    int count = 0;
    int largest = 1;
    for (; blocks > 0; ++count) {
        const int choices = std::min(blocks, most);
        const int width = static_cast<int>(std::bit_width(static_cast<unsigned>(choices)));
        const int short_codes = (1 << width) - choices;
        int value = bits.number(width - 1);
        if (value >= short_codes)
            value = 2 * value - short_codes + bits.number(1);
        largest = std::max(largest, value + 1);
        blocks -= value + 1;
    }
    return {count, largest};
}

void skip_tile_info(Bits& bits, int width, int height, int block) {
    const int columns = divide_up(width, block);
    const int rows = divide_up(height, block);
    const int widest = 4096 / block;
    const int least_log2 =
        std::max(tile_log2(widest, columns), tile_log2(widest * (2304 / block), columns * rows));
    int across = tile_log2(widest, columns);
    int down = 0;
    if (bits.flag()) { // Uniform spacing
        while (across < tile_log2(1, std::min(columns, 64)) && bits.flag())
            ++across;
        across = tile_log2(1, divide_up(columns, divide_up(columns, 1 << across)));
        down = std::max(least_log2 - across, 0);
        while (down < tile_log2(1, std::min(rows, 64)) && bits.flag())
            ++down;
        down = tile_log2(1, divide_up(rows, divide_up(rows, 1 << down)));
    } else {
        const auto [count, largest] = read_tile_sizes(bits, columns, widest);
        const int area = columns * rows >> (least_log2 > 0 ? least_log2 + 1 : 0);
        across = tile_log2(1, count);
        down = tile_log2(1, read_tile_sizes(bits, rows, std::max(area / largest, 1)).first);
    }
    bits.skip(across + down > 0 ? across + down + 2 : 0);
}

} // namespace

std::optional<Av1Sequence> parse_av1_sequence(std::string_view payload) {
    Bits bits(payload);
    Av1Sequence sequence{.points = {{}}};
    const int profile = bits.number(3);
    bits.skip(1);
    sequence.is_reduced = bits.flag();
    const int level =
        sequence.is_reduced ? 2 * bits.number(5) : read_operating_points(bits, sequence);
    sequence.width_bits = bits.number(4) + 1;
    sequence.height_bits = bits.number(4) + 1;
    Sampling& sampling = sequence.coding.sampling;
    sampling.width = sequence.coding.frame_width = bits.number(sequence.width_bits) + 1;
    sampling.height = sequence.coding.frame_height = bits.number(sequence.height_bits) + 1;
    if (!sequence.is_reduced && bits.flag()) {
        sequence.frame_id_bits = bits.number(4) + 2;
        sequence.frame_id_bits += bits.number(3) + 1;
    }
    sequence.has_large_blocks = bits.flag();
    bits.skip(2);
    if (!sequence.is_reduced)
        read_motion_tools(bits, sequence);
    sequence.has_superresolution = bits.flag();
    bits.skip(2);
    const int position = read_colour_config(bits, profile, sequence.coding);
    if (bits.is_overrun() || profile > 2)
        return std::nullopt;
    const int depth = sampling.bits == 8 ? 0 : sampling.bits == 10 ? 2 : 3;
    const int chroma = sampling.is_grey ? 7 : 2 * sampling.shift_x + sampling.shift_y;
    sequence.settings = {'\x81', static_cast<char>(profile << 5 | level >> 1),
                         static_cast<char>((level & 1) << 7 | depth << 5 | chroma << 2 | position),
                         0};
    return sequence;
}

std::optional<Av1KeyFrame> parse_av1_key_frame(const Av1Sequence& sequence,
                                               std::string_view payload) {
    Bits bits(payload);
    constexpr int new_shown_key_frame = 0b0001;
    if (!sequence.is_reduced && bits.number(4) != new_shown_key_frame)
        return std::nullopt;
    bits.skip(sequence.presentation_time_bits);
    const bool has_fixed_odds = bits.flag();
    const bool has_screen_tools =
        sequence.screen_tools == 2 ? bits.flag() : sequence.screen_tools == 1;
    bits.skip((has_screen_tools && sequence.integer_motion == 2 ? 1 : 0) + sequence.frame_id_bits);
    const bool has_own_size = !sequence.is_reduced && bits.flag();
    bits.skip(sequence.order_hint_bits);
    if (sequence.removal_time_bits > 0 && bits.flag())
        for (const Av1Sequence::OperatingPoint& point : sequence.points)
            if (point.has_model && (point.layers == 0 || (point.layers & 0x101) == 0x101))
                bits.skip(sequence.removal_time_bits);

    Av1KeyFrame frame{sequence.coding.frame_width, sequence.coding.frame_height};
    if (has_own_size) {
        frame.width = bits.number(sequence.width_bits) + 1;
        frame.height = bits.number(sequence.height_bits) + 1;
    }
    const int eighths = sequence.has_superresolution && bits.flag() ? bits.number(3) + 9 : 8;
    const int coded_width = (frame.width * 8 + eighths / 2) / eighths;
    bits.skip(bits.flag() ? 32 : 0); // The size to show it at
    bits.skip(has_screen_tools && coded_width == frame.width ? 1 : 0);
    bits.skip(sequence.is_reduced || has_fixed_odds ? 0 : 1);
    skip_tile_info(bits, coded_width, frame.height, sequence.has_large_blocks ? 128 : 64);
    frame.quantizer = bits.number(8);
    return bits.is_overrun() ? std::nullopt : std::optional(frame);
}

} // namespace clfilter::heif
