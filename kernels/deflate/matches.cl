// Gives each byte of a band a token for the match that begins there, if one is worth its bits.
//
// The group goes through the band a segment at a time, with two hash tables. The near one knows the
// last segment that had some four bytes. That soon forgets, so the far one takes only one in
// sixteen of all stretches of eight bytes, chosen by their content. An entry is a position above
// some further bits of the hash, and 0 is none. Entries only grow, so the order of the items is of
// no account.

#pragma once

#include "deflate/tokens.cl"
#include "prelude/group.cl"

enum {
    NEAR_BITS = 12,
    FAR_BITS = 11,
    CHECK_BITS = 15,
    // A match is measured up to this length, and may be longer.
    LOOKAHEAD = 8,
};

typedef struct {
    uint near[1 << NEAR_BITS];
    uint far[1 << FAR_BITS];
    uint costs[256];                  // Of each byte, as a literal.
    uint earlier[SEGMENT_BYTES];      // What the near table had before this segment.
    uint far_nearness[BAND_SEGMENTS]; // WINDOW + 1 less a segment's least far distance, or 0.
} Finder;

// Costs count in sixteenths of a bit. The host defines MATCH_BITS, about what a match takes beside
// its distance's extra bits.
INLINE int match_cost(int distance) {
    return 16 * (MATCH_BITS + distance_symbol(distance).y);
}

// `data` is aligned to words.
INLINE uint2 eight_bytes(global const uchar* data, int at) {
    global const uint* words = (global const uint*)data + at / 4;
    const uint middle = words[1];
    const int shift = at % 4 * 8;
    return (uint2)(upsample(middle, words[0]) >> shift, upsample(words[2], middle) >> shift);
}

// How many of eight bytes agree, before the first that differs.
INLINE int agreeing(uint2 a, uint2 b) {
    const uint2 differing = a ^ b;
    const uint first = differing.x != 0 ? differing.x : differing.y;
    return (differing.x != 0 ? 0 : 4) + popcount(~first & (first - 1)) / 8;
}

INLINE uint near_hash(uint2 bytes) {
    const uint product = bytes.x * 0x9E3779B1u;
    return (product ^ product >> 16) * 0x85EBCA6Bu;
}
INLINE uint far_hash(uint2 bytes) {
    return (near_hash(bytes) + bytes.y) * 0xC2B2AE35u;
}
INLINE int near_slot(uint hash) {
    return hash >> (32 - NEAR_BITS);
}
// Beyond the table for one that it does not take.
INLINE int far_slot(uint hash) {
    return hash >> (32 - FAR_BITS - 4);
}

// Within a segment the first position is the greatest, so that later ones can refer to it.
INLINE uint entry_for(int at, uint hash) {
    return ((at ^ (SEGMENT_BYTES - 1)) + 1) << CHECK_BITS | (hash >> 2 & ((1 << CHECK_BITS) - 1));
}

// From `at` back to `entry`, or 0 if that is of no use.
INLINE int distance_to(uint entry, int at, uint hash) {
    const int distance = at - (((entry >> CHECK_BITS) - 1) ^ (SEGMENT_BYTES - 1));
    const bool agrees = entry != 0 && (entry ^ hash >> 2) << (32 - CHECK_BITS) == 0;
    return agrees && distance > 0 && distance <= WINDOW ? distance : 0;
}

INLINE void remember(local Finder* finder, int at, uint2 bytes) {
    const uint near = near_hash(bytes);
    const uint far = far_hash(bytes);
    GROUP_RAISE(&finder->near[near_slot(near)], entry_for(at, near));
    if (far_slot(far) < 1 << FAR_BITS)
        GROUP_RAISE(&finder->far[far_slot(far)], entry_for(at, far));
}

INLINE int sixteenths_of_log2(uint value) {
    const int whole = highest_bit(value);
    return 16 * whole + (value << 4 >> whole & 15);
}

// Empties the tables, fills them with what lies before `begin`, and estimates the costs.
INLINE void prepare(local Finder* finder, global const uchar* data, int begin, int end, int last) {
    enum { STRIDE = 5 }; // It divides no size of a pixel.
    FOR_EACH_SHARE (i, sizeof(Finder) / sizeof(uint), 1) {
        ((local uint*)finder)[i] = 0;
    }
    GROUP_WAIT();
    FOR_EACH_SHARE (at, min(begin, last + 1), 1) {
        remember(finder, at, eight_bytes(data, at));
    }
    FOR_EACH_SHARE (i, end - begin, STRIDE) {
        GROUP_INCREMENT(&finder->costs[data[begin + i]]);
    }
    GROUP_WAIT();
    const int all = sixteenths_of_log2((end - begin) / STRIDE + 1);
    FOR_EACH_SHARE (byte, 256, 1) {
        finder->costs[byte] = max(all - sixteenths_of_log2(finder->costs[byte] + 1), 16);
    }
    GROUP_WAIT();
}

// The token for `bytes`, which lie `at`, from the best of four distances. 0 is none.
INLINE uint best_token(global const uchar* data, int at, uint2 bytes, int4 distances,
                       local const uint* costs) {
    int length = 0;
    int distance = 1;
    int best = INT_MIN;
    UNROLL
    for (int k = 0; k < 4; ++k) {
        const int tried = k == 0   ? distances.x
                          : k == 1 ? distances.y
                          : k == 2 ? distances.z
                                   : distances.w;
        if (tried == 0 || tried > at)
            continue;
        const int agreed = agreeing(bytes, eight_bytes(data, at - tried));
        // A row that repeats the one above tends to go on doing so.
        const int score = (agreed < LOOKAHEAD ? 4 : k == 3 ? 7 : 6) * agreed - highest_bit(tried);
        if (agreed >= SHORTEST_MATCH && score > best) {
            best = score;
            length = agreed;
            distance = tried;
        }
    }
    int saved = 0;
    for (int i = 0; i < length; ++i)
        saved += costs[(i < 4 ? bytes.x : bytes.y) >> i % 4 * 8 & 255];
    if (length == LOOKAHEAD)
        saved += saved / 2;
    const bool pays = saved > match_cost(distance);
    return make_token(bytes.x & 255, pays ? length : LITERAL, distance);
}

// The band is from `begin` to `end` of `data`, which has `size` bytes. `begin` is whole segments,
// and at most WINDOW. `usual` has the distances of a pixel and of a row, which are always tried.
INLINE void find_matches(local Finder* finder, global const uchar* data, int begin, int end,
                         int size, int2 usual, global uint* tokens) {
    const int last = size - LOOKAHEAD;
    prepare(finder, data, begin, end, last);
    for (int segment = 0; begin + segment * SEGMENT_BYTES < end; ++segment) {
        const int first = begin + segment * SEGMENT_BYTES;
        const int hashed = min(SEGMENT_BYTES, last + 1 - first);
        FOR_EACH_SHARE (i, hashed, 1) {
            const uint2 bytes = eight_bytes(data, first + i);
            const uint far = far_hash(bytes);
            finder->earlier[i] = finder->near[near_slot(near_hash(bytes))];
            const int distance = far_slot(far) < 1 << FAR_BITS
                                     ? distance_to(finder->far[far_slot(far)], first + i, far)
                                     : 0;
            if (distance > 0)
                GROUP_RAISE(&finder->far_nearness[segment], WINDOW + 1u - distance);
        }
        GROUP_WAIT_FOR_LOCAL();
        FOR_EACH_SHARE (i, hashed, 1) {
            remember(finder, first + i, eight_bytes(data, first + i));
        }
        GROUP_WAIT_FOR_LOCAL();
        const int nearness = finder->far_nearness[segment];
        FOR_EACH_SHARE (i, min(SEGMENT_BYTES, end - first), 1) {
            const int at = first + i;
            uint token = make_token(data[at], LITERAL, 1);
            if (i < hashed) {
                const uint2 bytes = eight_bytes(data, at);
                const uint hash = near_hash(bytes);
                const int within = distance_to(finder->near[near_slot(hash)], at, hash);
                const int near = within > 0 ? within : distance_to(finder->earlier[i], at, hash);
                const int far = nearness > 0 ? WINDOW + 1 - nearness : 0;
                token =
                    best_token(data, at, bytes, (int4)(usual.x, near, far, usual.y), finder->costs);
            }
            tokens[token_index(segment, i)] = token;
        }
    }
    GROUP_WAIT();
}
