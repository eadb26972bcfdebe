// Makes the lines of each strip of a TIFF, as a run every `pitch` bytes.

#include "deflate/rows.cl"

kernel void tiff_lines(global const uchar* restrict in_data, PlaneInfo in_info,
                       global uchar* restrict out, int block_rows, int line, int pitch) {
    const InputPlane in = {in_data, in_info};
    const int y = get_global_id(1);
    global const uchar* row = ROW(const uchar, in, y);
    global uchar* to = out + y / block_rows * pitch + y % block_rows * line;
    FOR_EACH_COLUMN (x, line) {
        int byte = row[x];
#ifdef DIFFERENCES
        if (x >= PIXEL_BYTES) {
            const bool is_high = SAMPLE_BYTES == 2 && x % 2 == 1;
            const bool borrows = is_high && row[x - 1] < row[x - 1 - PIXEL_BYTES];
            byte -= row[x - PIXEL_BYTES] + borrows;
        }
#endif
        to[x] = byte;
    }
}
