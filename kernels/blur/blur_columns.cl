// The first half of a separable blur of any radius: weighted sums down the columns, as floats.

#define COLUMN_SPACE global
#include "blur/separable.cl"

kernel void blur_columns(global const uchar* restrict in_data, PlaneInfo in_info,
                         global uchar* restrict out_data, PlaneInfo out_info,
                         global const float* restrict down, int radius) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    const int top = TILE_Y(out);
    FOR_EACH_VECTOR (i, out) {
        floats sums[TILE_ROWS] = {(floats)(0)};
        floats parts[TILE_ROWS] = {(floats)(0)};
        const int taps = 2 * radius + TILE_ROWS;
        for (int first = 0; first < taps; first += TAPS_IN_A_PART) {
            // Each row's parts begin at the same of its taps, so its place changes no rounding.
            UNROLL
            for (int r = 0; r < TILE_ROWS; ++r) {
                sums[r] += parts[r];
                parts[r] = 0;
                if (first + r < taps)
                    add_row(parts, BORDER_ROW(sample, in, top - radius + first + r) + i,
                            down + first + r + TILE_ROWS - 1);
            }
            for (int j = first + TILE_ROWS; j < min(first + TAPS_IN_A_PART, taps); ++j)
                add_row(parts, BORDER_ROW(sample, in, top - radius + j) + i,
                        down + j + TILE_ROWS - 1);
        }
        UNROLL
        for (int r = 0; r < TILE_ROWS; ++r) {
            *(global floats*)(TILE_ROW(float, out, top + r) + i) = sums[r] + parts[r];
        }
    }
}
