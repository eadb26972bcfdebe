// The absolute Laplacian, from a tile that each work-group first copies to local memory.
//
// Pitfall: every item of a group must reach the barrier, so those outside the image help to load
// the tile and leave only after it.

// A work-group has TILE items across and ROWS down. `clfilter tune` can try other values.
#ifndef TILE
#define TILE 16
#endif
#ifndef ROWS
#define ROWS TILE
#endif

__kernel void tiled(__global const uchar4* in, __global uchar4* out, int width, int height) {
    __local uchar4 tile[ROWS + 2][TILE + 2];
    const int lx = get_local_id(0);
    const int ly = get_local_id(1);
    const int left = get_group_id(0) * TILE;
    const int top = get_group_id(1) * ROWS;
    for (int row = ly; row < ROWS + 2; row += ROWS)
        for (int column = lx; column < TILE + 2; column += TILE)
            tile[row][column] = in[clamp(top + row - 1, 0, height - 1) * width +
                                   clamp(left + column - 1, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left + lx >= width || top + ly >= height)
        return;

    const uchar4 centre = tile[ly + 1][lx + 1];
    int4 sum = 9 * convert_int4(centre);
    for (int dy = 0; dy < 3; ++dy)
        for (int dx = 0; dx < 3; ++dx)
            sum -= convert_int4(tile[ly + dy][lx + dx]);
    out[(top + ly) * width + left + lx] = (uchar4)(convert_uchar4_sat(abs(sum)).xyz, centre.w);
}
