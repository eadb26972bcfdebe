// The pixel format. The host defines CHANNELS and DEPTH.

#pragma once

#include "plane.cl"

#if DEPTH == 8
#define SAMPLE uchar
#define WHITE 255
#else
#define SAMPLE ushort
#define WHITE 65535
#endif
typedef SAMPLE sample;

#define HAS_ALPHA (CHANNELS == 2 || CHANNELS == 4)
#define COLOURS (CHANNELS - HAS_ALPHA)

// Finds `count` rows from `first` on, once for all the columns of a tile.
INLINE void find_rows(global const sample** rows, INPUT(in), int first, int count) {
    UNROLL for (int r = 0; r < count; ++r) rows[r] = BORDER_ROW(sample, in, first + r);
}

// The 32 bits that begin `shift` bytes after the aligned `at`.
INLINE uint word_after(global const void* at, int shift) {
    global const uint* words = (global const uint*)at + (shift >> 2);
    return (uint)(((ulong)words[1] << 32 | words[0]) >> (shift & 3) * 8);
}
