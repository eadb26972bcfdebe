// For each square cell of a page, the contrast that `side` of its pixels reach. That is as many as
// a thin stroke across the cell has, and more than a speck of dust. Noise is taken off: it gives
// contrast to most pixels, and to those few about twice as much.

#include "prelude/plane.cl"
#include "scan/constants.h"

INLINE int brightest_toward(const InputPlane in, int x, int y, int dx, int dy) {
    int brightest = 0;
    UNROLL
    for (int k = 0; k < 3; ++k) {
        global const uchar* row =
            ROW(const uchar, in, clamp(y + dy * (1 << k), 0, in.info.height - 1));
        brightest = max(brightest, (int)row[clamp(x + dx * (1 << k), 0, in.info.width - 1)]);
    }
    return brightest;
}

// The paper on both sides of a stroke. Sharpening and JPEG leave a dark line beside a strong edge,
// so a part of the difference between the sides is taken off.
INLINE int paper_between(int a, int b) {
    return min(a, b) - (max(a, b) - min(a, b)) / 8;
}

// The contrast that `wanted` pixels reach.
INLINE int reached_by(const int* counts, int wanted) {
    int contrast = MOST_CONTRAST;
    for (int seen = counts[contrast]; contrast > 0 && seen < wanted;)
        seen += counts[--contrast];
    return contrast;
}

kernel void ink_cells(global const uchar* restrict in_data, PlaneInfo in_info,
                      global uchar* restrict out, int side, int stroke, int takes_edges) {
    const InputPlane in = {in_data, in_info};
    const int top = (int)get_global_id(1) * side;
    if (top >= in.info.height)
        return;
    const int columns = (in.info.width + side - 1) / side;
    FOR_EACH_COLUMN (cell, columns) {
        int counts[MOST_CONTRAST + 1];
        for (int k = 0; k <= MOST_CONTRAST; ++k)
            counts[k] = 0;
        for (int y = top; y < min(top + side, in.info.height); ++y) {
            for (int x = cell * side; x < min((cell + 1) * side, in.info.width); ++x) {
                const int left = brightest_toward(in, x, y, -stroke, 0);
                const int right = brightest_toward(in, x, y, stroke, 0);
                const int above = brightest_toward(in, x, y, 0, -stroke);
                const int below = brightest_toward(in, x, y, 0, stroke);
                const int paper =
                    takes_edges ? max(max(left, right), max(above, below))
                                : max(paper_between(left, right), paper_between(above, below));
                ++counts[clamp(paper - ROW(const uchar, in, y)[x], 0, (int)MOST_CONTRAST)];
            }
        }
        const int noise = min(2 * reached_by(counts, side * side / 2), (int)MOST_NOISE);
        out[get_global_id(1) * columns + cell] = max(reached_by(counts, side) - noise, 0);
    }
}
