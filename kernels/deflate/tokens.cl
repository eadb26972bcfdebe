// A band has a token for each of its bytes, which says how that byte is coded. See RFC 1951.

#pragma once

#include "deflate/layout.h"
#include "prelude/compiler.cl"

// Lengths that are no match.
enum { COVERED = 0, LITERAL = 1 };
enum { SHORTEST_MATCH = 3, END_OF_BLOCK = 256, ADLER_MODULUS = 65521 };

// A band's header has 17 bits, 19 lengths of 3 bits, and then 4 bits for each symbol.
enum { SYMBOL_LENGTHS_AT = 17 + 19 * 3, HEADER_BITS = SYMBOL_LENGTHS_AT + 4 * SYMBOLS };

INLINE uint make_token(uint byte, uint length, uint distance) {
    return byte | length << 8 | (distance - 1) << 17;
}
INLINE int byte_of(uint token) {
    return token & 255;
}
INLINE int length_of(uint token) {
    return token >> 8 & 511;
}
INLINE int distance_of(uint token) {
    return (token >> 17) + 1;
}

// Where the token for byte `i` of a segment lies among its band's. A GPU's items go through their
// segments in step, and load eight tokens at once.
INLINE int token_index(int segment, int i) {
    return (i / 8 * BAND_SEGMENTS + segment) * 8 + i % 8;
}

// That token, for each `i` in turn. `ahead` keeps those that were loaded with it.
INLINE uint next_token(global const uint* tokens, int segment, int i, uint8* ahead) {
    *ahead =
        i % 8 == 0 ? *(global const uint8*)&tokens[token_index(segment, i)] : (*ahead).s12345677;
    return (*ahead).s0;
}

// In words from the start of the array of `parse`.
INLINE size_t tokens_at(int band, int bands) {
    return bands * (sizeof(Band) / sizeof(uint)) + (size_t)band * BAND_BYTES;
}

INLINE int highest_bit(uint value) {
    return 31 - clz(value | 1);
}

// These two give a symbol, the number of its extra bits, and those bits. Each power of two has four
// symbols for lengths, and two for distances.
INLINE int3 length_symbol(int length) {
    const int value = length - SHORTEST_MATCH;
    const int extra = max(highest_bit(value) - 2, 0);
    return (int3)(END_OF_BLOCK + 1 + 4 * extra + (value >> extra), extra,
                  value & ((1 << extra) - 1));
}
INLINE int3 distance_symbol(int distance) {
    const int value = distance - 1;
    const int extra = max(highest_bit(value) - 1, 0);
    return (int3)(LITERAL_SYMBOLS + 2 * extra + (value >> extra), extra,
                  value & ((1 << extra) - 1));
}

// Its bits and their number.
INLINE uint2 spelled(int3 symbol, local const uint* codes) {
    const uint code = codes[symbol.x];
    return (uint2)(code >> 4 | symbol.z << (code & 15), (code & 15) + symbol.y);
}

INLINE uint reversed(uint bits, int count) {
    uint result = 0;
    for (int i = 0; i < count; ++i)
        result = result << 1 | (bits >> i & 1);
    return result;
}

// The bytes of `run`, of which the last may be short, and any beyond it has none.
INLINE int bytes_of_run(int run, int run_bytes, int all_bytes) {
    return clamp(all_bytes - (long)run * run_bytes, 0L, (long)run_bytes);
}
