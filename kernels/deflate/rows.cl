// A picture's bytes as a file stores them. The host defines PNG, DIFFERENCES or neither, and
// PIXEL_BYTES and SAMPLE_BYTES.

#pragma once

#include "deflate/layout.h"
#include "prelude/plane.cl"

#ifdef PNG
// Each line begins with its predictor's number, and samples are big-endian.
enum { LINE_HEAD = 1, ROWS_ABOVE = 1, BYTE_SWAP = SAMPLE_BYTES - 1 };
#else
enum { LINE_HEAD = 0, ROWS_ABOVE = 0, BYTE_SWAP = 0 };
#endif

INLINE int stored_byte(global const uchar* row, int x) {
    return row[x ^ BYTE_SWAP];
}

INLINE int paeth(int left, int above, int corner) {
    const uint to_left = abs(above - corner);
    const uint to_above = abs(left - corner);
    const uint to_corner = abs(left + above - 2 * corner);
    return to_left <= min(to_above, to_corner) ? left : to_above <= to_corner ? above : corner;
}

// This item's share of `line` bytes of a PNG's line for row `y`. They leave out `gap` bytes after
// each stretch.
INLINE void make_png_line(const InputPlane in, int y, int predictor, int line, int gap,
                          global uchar* to) {
    global const uchar* row = ROW(const uchar, in, y);
    global const uchar* upper = ROW(const uchar, in, max(y - 1, 0));
    FOR_EACH_COLUMN (place, line) {
        const int x = max(place + place / STRETCH_BYTES * gap - 1, 0);
        const bool has_left = x >= PIXEL_BYTES;
        const int left = has_left ? stored_byte(row, x - PIXEL_BYTES) : 0;
        const int above = y > 0 ? stored_byte(upper, x) : 0;
        const int corner = has_left && y > 0 ? stored_byte(upper, x - PIXEL_BYTES) : 0;
        const int prediction = predictor == 0   ? 0
                               : predictor == 1 ? left
                               : predictor == 2 ? above
                               : predictor == 3 ? (left + above) / 2
                                                : paeth(left, above, corner);
        to[place] = place == 0 ? predictor : stored_byte(row, x) - prediction;
    }
}
