// The first half of resizing: each output pixel is a weighted sum of a stretch of its row. Integers
// are clipped as in Pillow. Output column x begins at spans[x].x and has
// spans[x].y taps.

#include "geometry/resample.cl"

INLINE void store_pixel(global REAL* row, int x, PIXEL value) {
#if CHANNELS == 3
    vstore3(value.xyz, x, row);
#else
    ((global PIXEL*)row)[x] = value;
#endif
}

// The weight of tap k of column x is at x * output_step + k * tap_step.
kernel void resize_rows(global const uchar* restrict in_data, PlaneInfo in_info,
                        global uchar* restrict out_data, PlaneInfo out_info,
                        global const int2* restrict spans, global const float2* restrict weights,
                        int output_step, int tap_step) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    const int top = TILE_Y(out);
    global const sample* from[TILE_ROWS];
    find_rows(from, in, top, TILE_ROWS);

    FOR_EACH_COLUMN (x, out.info.width) {
        const int2 span = spans[x];
        PIXEL sums[TILE_ROWS];
        UNROLL
        for (int r = 0; r < TILE_ROWS; ++r) {
            sums[r] = 0;
        }
        for (int k = 0; k < span.y; ++k) {
            const REAL weight = WEIGHT(weights[x * output_step + k * tap_step]);
            if (IS_IDLE(weight))
                continue;
            UNROLL
            for (int r = 0; r < TILE_ROWS; ++r) {
                sums[r] += load_pixel(from[r], span.x + k) * weight;
            }
        }
        UNROLL
        for (int r = 0; r < TILE_ROWS; ++r) {
            store_pixel(TILE_ROW(REAL, out, top + r), x, NARROWED(PIXEL, sums[r]));
        }
    }
}
