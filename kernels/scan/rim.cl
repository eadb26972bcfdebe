// A picture with one more pixel on each side. Such a pixel is the median, by `levels`, of some that
// lie `step` apart along that edge. So it is paper or frame, even beside a letter.

#include "prelude/raw_pixel.cl"
#include "scan/constants.h"

// Near an end of the edge the samples move inward, or a mark in the corner would be most of them.
INLINE int along_edge(int place, int length, int k, int step) {
    const int span = (RIM_SAMPLES - 1) * step;
    return min(max(min(place - span / 2, length - 1 - span), 0) + k * step, length - 1);
}

// Sample k of those around `place`, along its row or down its column.
INLINE int2 sample_place(const PlaneInfo info, int2 place, bool along_row, int k, int step) {
    return along_row ? (int2)(along_edge(place.x, info.width, k, step), place.y)
                     : (int2)(place.x, along_edge(place.y, info.height, k, step));
}

INLINE int2 median_place(const InputPlane levels, int2 place, bool along_row, int step) {
    int keys[RIM_SAMPLES]; // No two are equal.
    for (int k = 0; k < RIM_SAMPLES; ++k) {
        const int2 at = sample_place(levels.info, place, along_row, k, step);
        keys[k] = ROW(const uchar, levels, at.y)[at.x] * RIM_SAMPLES + k;
    }
    int median = 0;
    for (int k = 0; k < RIM_SAMPLES; ++k) {
        int rank = 0;
        for (int other = 0; other < RIM_SAMPLES; ++other)
            rank += keys[other] < keys[k];
        median = rank == RIM_SAMPLES / 2 ? k : median;
    }
    return sample_place(levels.info, place, along_row, median, step);
}

kernel void rim(global const uchar* restrict in_data, PlaneInfo in_info,
                global const uchar* restrict levels_data, PlaneInfo levels_info,
                global uchar* restrict out_data, PlaneInfo out_info, int step) {
    const InputPlane in = {in_data, in_info};
    const InputPlane levels = {levels_data, levels_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_COLUMN (x, out.info.width) {
            int2 from =
                (int2)(clamp(x - 1, 0, in.info.width - 1), clamp(y - 1, 0, in.info.height - 1));
            if (from.x != x - 1 || from.y != y - 1)
                from = median_place(levels, from, from.y != y - 1, step);
            ROW(RawPixel, out, y)[x] = ROW(const RawPixel, in, from.y)[from.x];
        }
    }
}
