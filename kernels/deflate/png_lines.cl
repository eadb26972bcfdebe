// Makes the lines of each block of a PNG, as a run every `pitch` bytes. A block gets the predictor
// whose sample came out shortest.

#include "deflate/layout.h"
#include "deflate/rows.cl"

kernel void png_lines(global const uchar* restrict in_data, PlaneInfo in_info,
                      global const Band* restrict trials, global uchar* restrict out,
                      int block_rows, int line, int pitch) {
    const InputPlane in = {in_data, in_info};
    const int y = get_global_id(1);
    global const Band* own = trials + y / block_rows * PREDICTORS;
    int best = 0;
    for (int other = 1; other < PREDICTORS; ++other)
        best = own[other].bytes < own[best].bytes ? other : best;
    make_png_line(in, y, best, line, 0, out + y / block_rows * pitch + y % block_rows * line);
}
