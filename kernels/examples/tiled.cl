// The absolute Laplacian, from a tile that each work-group first copies to local memory.
//
// Pitfall: every item of a group must reach the barrier, so none returns early, not even one that
// lies outside the image.

// A work-group makes TILE columns and ROWS rows. In a smaller group each item makes several pixels,
// and the groups that are left over do nothing. `clfilter tune` finds the best for a device.
#ifndef TILE
#define TILE 16
#endif
#ifndef ROWS
#define ROWS TILE
#endif

__kernel void tiled(__global const uchar4* in, __global uchar4* out, int width, int height) {
    __local uchar4 tile[ROWS + 2][TILE + 2];
    const int left = get_group_id(0) * TILE;
    const int top = get_group_id(1) * ROWS;
    const int columns = min(TILE, width - left);
    const int rows = columns > 0 && top < height ? min(ROWS, height - top) : -2;
    const int across = get_local_size(0);
    const int down = get_local_size(1);
    for (int y = get_local_id(1); y < rows + 2; y += down)
        for (int x = get_local_id(0); x < columns + 2; x += across)
            tile[y][x] =
                in[clamp(top + y - 1, 0, height - 1) * width + clamp(left + x - 1, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int y = get_local_id(1); y < rows; y += down) {
        for (int x = get_local_id(0); x < columns; x += across) {
            const uchar4 centre = tile[y + 1][x + 1];
            int4 sum = 9 * convert_int4(centre);
            for (int dy = 0; dy < 3; ++dy)
                for (int dx = 0; dx < 3; ++dx)
                    sum -= convert_int4(tile[y + dy][x + dx]);
            out[(top + y) * width + left + x] =
                (uchar4)(convert_uchar4_sat(abs(sum)).xyz, centre.w);
        }
    }
}
