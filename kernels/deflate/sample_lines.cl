// Makes a run every `pitch` bytes, for each block of a PNG and each predictor. It has `line` bytes
// of each of twice `sample_rows` lines.

#include "deflate/layout.h"
#include "deflate/rows.cl"

kernel void sample_lines(global const uchar* restrict in_data, PlaneInfo in_info,
                         global uchar* restrict out, int block_rows, int sample_rows, int line,
                         int gap, int pitch) {
    const InputPlane in = {in_data, in_info};
    const int run = get_global_id(1) / (2 * sample_rows);
    const int place = get_global_id(1) % (2 * sample_rows);
    const int top = run / PREDICTORS * block_rows;
    const int rows = min(block_rows, in.info.height - top);
    const int start = max(rows - sample_rows, 0) * (place < sample_rows ? 1 : 3) / 4;
    make_png_line(in, top + min(start + place % sample_rows, rows - 1), run % PREDICTORS, line, gap,
                  out + (size_t)run * pitch + place * line);
}
