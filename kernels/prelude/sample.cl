// The pixel format. The host defines CHANNELS and SAMPLE_TYPE.

#pragma once

#include "plane.cl"
#include "sample_types.cl"

#if SAMPLE_TYPE == SAMPLE_U8
#define SAMPLE_BITS 8
#elif SAMPLE_TYPE == SAMPLE_U16
#define SAMPLE_BITS 16
#elif SAMPLE_TYPE == SAMPLE_F32
#define SAMPLE_BITS 32
#define FLOAT_SAMPLES
#else
#error "this kernel takes only the samples of a picture"
#endif
#define SAMPLE C_TYPE_OF(SAMPLE_TYPE)
#define WHITE WHITE_OF(SAMPLE_TYPE)
typedef SAMPLE sample;

#define HAS_ALPHA (CHANNELS == 2 || CHANNELS == 4)
#define COLOURS (CHANNELS - HAS_ALPHA)

// 2^23: from here to twice this, the low bits of a float are those of the integer that it holds.
#define INTEGER_FLOATS 8388608.0f

// A colour is not divided by an alpha that is less than this quarter of a stored value. Floats have
// the steps of 16 bits here.
#define LEAST_ALPHA (SAMPLE_TYPE == SAMPLE_F32 ? 0.25f / 65535 : 0.25f)

// Finds `count` rows from `first` on, once for all the columns of a tile.
INLINE void find_rows(global const sample** rows, const InputPlane in, int first, int count) {
    UNROLL
    for (int r = 0; r < count; ++r) {
        rows[r] = BORDER_ROW(sample, in, first + r);
    }
}

// The 32 bits that begin `shift` bytes after the aligned `at`.
INLINE uint word_after(global const void* at, int shift) {
    global const uint* words = (global const uint*)at + (shift >> 2);
    return (uint)(((ulong)words[1] << 32 | words[0]) >> (shift & 3) * 8);
}
