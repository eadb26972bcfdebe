// A separable blur in one pass, for small radii. A group sums the columns of its tile and of the
// tile's halo into local memory, and then sums along those rows.

#include "common/blur.cl"
#include "prelude/group.cl"

// The host defines SUM for a box, whose sums are whole numbers.
#ifdef SUM
#include "common/box.cl"
#define FINISH(sum, original) mean_of(TO(SUM, sum), radius)
#else
#define FINISH(sum, original) finish_blur(sum, original, amount, threshold)
#endif

kernel void blur(INPUT(in), OUTPUT(out), global const float* restrict down, int radius,
                 global const float* restrict across, int taps, int left, float amount,
                 float threshold, int chunk) {
    local floats columns[TILE_ROWS][SPAN / WIDTH];
    local size_t offsets[2 * LARGEST_RADIUS + TILE_ROWS];
    const int top = TILE_Y(out);
    const int rows = 2 * radius + TILE_ROWS;
    const int start = (int)get_group_id(0) * chunk;
    const int count = min(chunk, out.width * CHANNELS - start);

    FOR_EACH_SHARE (j, rows, 1)
        offsets[j] = border_offset(in, top - radius + j);
    GROUP_WAIT();

    floats sums[TILE_ROWS];
    FOR_EACH_SHARE (i, count > 0 ? (count + WIDTH - 1) / WIDTH * WIDTH + (taps - 1) * CHANNELS : 0,
                    WIDTH) {
        UNROLL for (int r = 0; r < TILE_ROWS; ++r) sums[r] = 0;
        global const uchar* column = in_bytes + (start + i - left * CHANNELS) * (int)sizeof(sample);
#ifdef SHAPE_CPU
        // The rows above these are in the cache from the tile before.
        UNROLL for (int r = 0; r < TILE_ROWS; ++r)
            READ_SOON(column + offsets[2 * radius + r] + 512);
#endif
        for (int j = 0; j < rows; ++j)
            add_row(sums, (global const sample*)(column + offsets[j]), down + j + TILE_ROWS - 1);
        UNROLL for (int r = 0; r < TILE_ROWS; ++r) columns[r][i / WIDTH] = sums[r];
    }
    GROUP_WAIT();

    FOR_EACH_SHARE (i, count, WIDTH) {
        SUM_ALONG_ROWS(sums, local, (local const float*)columns[r] + i, across, taps);
        UNROLL for (int r = 0; r < TILE_ROWS; ++r)
            store_ints(TILE_ROW(sample, out, top + r) + start + i,
                       FINISH(sums[r], ROW(const sample, in, top + r) + start + i));
    }
}
