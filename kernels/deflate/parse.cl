// Decides how each band is coded: its tokens, its codes, and how long it will be.
//
// `data` has a run of `run_bytes` every `pitch` bytes, `all_bytes` in all. Each run has `run_bands`
// bands of `band_bytes`, of which the last may be short or empty.

#include "deflate/huffman.cl"
#include "deflate/matches.cl"

// Takes the matches of a segment from its first byte on, as far as they go within it, and counts
// the symbols. It returns the sum of its bytes, the sum of those sums so far, and the cost that
// matches from afar save.
INLINE uint3 choose_tokens(global const uchar* data, int first, int size, global uint* tokens,
                           int segment, local uint* counts, local const uint* costs,
                           int row_distance) {
    // A match that fills much of its segment is part of a long repeat, which the far table finds
    // well.
    enum { FAR_DISTANCE = 1024, LONG_MATCH = 160 };
    uint3 sums = 0;
    bool is_far = false;
    uint8 ahead = 0;
    int next = 0;
    for (int i = 0; i < size; ++i) {
        const uint token = next_token(tokens, segment, i, &ahead);
        sums.x += byte_of(token);
        sums.y += sums.x;
        int length = COVERED;
        if (i == next) {
            length = length_of(token);
            for (int agreed = length; agreed == LOOKAHEAD && i + length < size; length += agreed) {
                const int at = first + i + length;
                agreed =
                    agreeing(eight_bytes(data, at), eight_bytes(data, at - distance_of(token)));
            }
            length = min(length, size - i);
            if (length < SHORTEST_MATCH) {
                length = LITERAL;
                GROUP_INCREMENT(&counts[byte_of(token)]);
            } else {
                GROUP_INCREMENT(&counts[length_symbol(length).x]);
                GROUP_INCREMENT(&counts[distance_symbol(distance_of(token)).x]);
            }
            next += length;
            const int distance = distance_of(token);
            is_far = length != LITERAL && length < LONG_MATCH && distance > FAR_DISTANCE &&
                     distance != row_distance;
            sums.z -= is_far ? match_cost(distance) : 0;
        }
        sums.z += is_far ? costs[byte_of(token)] : 0;
        if (length != length_of(token))
            tokens[token_index(segment, i)] =
                make_token(byte_of(token), length, distance_of(token));
    }
    return sums;
}

INLINE uint count_bits(global const uint* tokens, int segment, int size, local const uint* codes) {
    uint bits = 0;
    uint8 ahead = 0;
    for (int i = 0; i < size; ++i) {
        const uint token = next_token(tokens, segment, i, &ahead);
        if (length_of(token) == LITERAL)
            bits += codes[byte_of(token)] & 15;
        else if (length_of(token) != COVERED)
            bits += spelled(length_symbol(length_of(token)), codes).y +
                    spelled(distance_symbol(distance_of(token)), codes).y;
    }
    return bits;
}

kernel void parse(global const uchar* restrict data, global uint* out, int pitch, int run_bytes,
                  int all_bytes, int run_bands, int band_bytes, int bands, int pixel_bytes,
                  int row_distance) {
    local union {
        Finder finder;
        Tree tree;
    } room;
    local uint codes[SYMBOLS];
    enum { SUM, WEIGHTED_SUM, BITS, FAR_SAVINGS, LITERALS, TOTALS };
    local uint totals[TOTALS];

    const int number = get_group_id(0);
    const int run_size = bytes_of_run(number / run_bands, run_bytes, all_bytes);
    const int start = number % run_bands * band_bytes;
    const int size = clamp(run_size - start, 0, band_bytes);
    // From here on, positions count from the earliest that the band can refer to.
    const int origin = max(start - WINDOW, 0);
    const int begin = start - origin;
    global const uchar* bytes = data + number / run_bands * pitch + origin;
    global uint* tokens = out + tokens_at(number, bands);
    global Band* band = (global Band*)out + number;

    // No code may be alone in its alphabet.
    FOR_EACH_SHARE (symbol, SYMBOLS, 1) {
        codes[symbol] = symbol == 0 || symbol == END_OF_BLOCK || symbol == LITERAL_SYMBOLS ||
                        symbol == LITERAL_SYMBOLS + 1;
    }
    FOR_EACH_SHARE (k, TOTALS, 1) {
        totals[k] = 0;
    }
    find_matches(&room.finder, bytes, begin, begin + size, run_size - origin,
                 (int2)(pixel_bytes, row_distance), tokens);
    FOR_EACH_SHARE (segment, BAND_SEGMENTS, 1) {
        const int at = segment * SEGMENT_BYTES;
        const int count = clamp(size - at, 0, (int)SEGMENT_BYTES);
        const uint3 sums = choose_tokens(bytes, begin + at, count, tokens, segment, codes,
                                         room.finder.costs, row_distance);
        const uint after = (uint)(run_size - start - at - count) % ADLER_MODULUS;
        GROUP_ADD(&totals[SUM], sums.x);
        GROUP_ADD(&totals[WEIGHTED_SUM], (sums.y + sums.x * after % ADLER_MODULUS) % ADLER_MODULUS);
        GROUP_ADD(&totals[FAR_SAVINGS], (uint)max((int)sums.z, 0));
    }
    GROUP_WAIT();
    make_codes(&room.tree, codes, LITERAL_SYMBOLS);
    make_codes(&room.tree, codes + LITERAL_SYMBOLS, DISTANCE_SYMBOLS);
    FOR_EACH_SHARE (segment, number < bands ? BAND_SEGMENTS : 0, 1) {
        const int count = clamp(size - segment * SEGMENT_BYTES, 0, (int)SEGMENT_BYTES);
        const uint bits = band->bits[segment] = count_bits(tokens, segment, count, codes);
        GROUP_ADD(&totals[BITS], bits);
    }
    FOR_EACH_SHARE (symbol, number < bands ? SYMBOLS : 0, 1) {
        band->codes[symbol] = codes[symbol];
        if (symbol < END_OF_BLOCK && codes[symbol] != 0)
            GROUP_INCREMENT(&totals[LITERALS]);
    }
    GROUP_WAIT();
    if (MEMBER == 0 && number < bands) {
        // An empty stored block, of 3 bits and then 4 bytes, brings it to the end of a byte.
        const uint bits = HEADER_BITS + totals[BITS] + (codes[END_OF_BLOCK] & 15) + 3;
        band->bytes = size > 0 ? (bits + 7) / 8 + 4 : 0;
        band->literals = totals[LITERALS];
        band->far_savings = totals[FAR_SAVINGS] / (8 * 16);
        band->sum = totals[SUM] % ADLER_MODULUS;
        band->weighted_sum = totals[WEIGHTED_SUM] % ADLER_MODULUS;
    }
}
