// Running sums along a row, in vectors of the type that the host defines as SUM.

#pragma once

#include "vector.cl"

typedef VEC(SUM) sums;

// Adds to each lane all earlier lanes of its channel, and the last such lane of `before`.
INLINE sums accumulate(sums v, sums before) {
#if defined(CLANG_VECTORS) && !defined(SHAPE_GPU)
    // For zeros that it knows of, LLVM picks an instruction that makes a box blur much slower.
    const volatile sums hidden = 0;
    const sums zeros = hidden;
#define EARLIER(k) WIDTH + k - step % WIDTH
#define ADD_EARLIER(pixels)                                                                        \
    if (pixels * CHANNELS < WIDTH) {                                                               \
        enum { step = pixels * CHANNELS };                                                         \
        v += __builtin_shufflevector(zeros, v, BY_LANE(EARLIER));                                  \
    }
    ADD_EARLIER(1)
    ADD_EARLIER(2)
    ADD_EARLIER(4)
    ADD_EARLIER(8)
#define CARRIED(k) WIDTH - CHANNELS + k % CHANNELS
    return v + __builtin_shufflevector(before, before, BY_LANE(CARRIED));
#else
    SUM lanes[WIDTH];
#define EARLIER(k) (k >= step ? lanes[(k + WIDTH - step) % WIDTH] : 0)
    UNROLL for (int step = CHANNELS; step < WIDTH; step *= 2) {
        STORE(lanes, v);
        v += (sums)(BY_LANE(EARLIER));
    }
#define CARRIED(k) lanes[WIDTH - CHANNELS + k % CHANNELS]
    STORE(lanes, before);
    return v + (sums)(BY_LANE(CARRIED));
#endif
}
