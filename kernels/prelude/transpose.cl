// For turning an image, and for the CPU shape's work along a row, which is done for WIDTH rows at
// once, a row to a lane.

#pragma once

#include "vector.cl"

#ifdef SHAPE_GPU

// Swaps the rows and columns of WIDTH vectors.
INLINE void transpose(uints* words) {
    const uint16 square = (uint16)(words[0], words[1], words[2], words[3]);
    words[0] = square.s048c;
    words[1] = square.s159d;
    words[2] = square.s26ae;
    words[3] = square.s37bf;
}

#else

INLINE uints load_unaligned_words(global const sample* at) {
#ifdef CLANG_VECTORS
    typedef uints __attribute__((aligned(1))) unaligned_words;
    return *(global const unaligned_words*)at;
#else
    global const uchar* bytes = (global const uchar*)at;
    return (uints)(as_uint4(vload16(0, bytes)), as_uint4(vload16(1, bytes)),
                   as_uint4(vload16(2, bytes)), as_uint4(vload16(3, bytes)));
#endif
}

// The lanes of `a` and then of `b` that `index` names for each lane.
#ifdef CLANG_VECTORS
#define SHUFFLE(a, b, index) __builtin_shufflevector(a, b, BY_LANE(index))
#else
#define SHUFFLE(a, b, index) shuffle2(a, b, (uints)(BY_LANE(index)))
#endif

// Swaps the squares of `side` words that lie off the diagonal of each square twice as large.
#define UPPER_SOURCE(k) (k & side ? WIDTH + k - side : k)
#define LOWER_SOURCE(k) (k & side ? WIDTH + k : k + side)
#define SWAP_SQUARES(words, size)                                                                  \
    UNROLL for (int r = 0; r < WIDTH; ++r) {                                                       \
        enum { side = size };                                                                      \
        if (r & side) {                                                                            \
            const uints upper = words[r - side];                                                   \
            words[r - side] = SHUFFLE(upper, words[r], UPPER_SOURCE);                              \
            words[r] = SHUFFLE(upper, words[r], LOWER_SOURCE);                                     \
        }                                                                                          \
    }

INLINE void transpose(uints* words) {
    SWAP_SQUARES(words, 8)
    SWAP_SQUARES(words, 4)
    SWAP_SQUARES(words, 2)
    SWAP_SQUARES(words, 1)
}

#endif
