// Gives each pixel of 8-bit RGB the three bytes that `table` has for it. Red varies fastest there.

#include "prelude/sample.cl"

kernel void look_up_colours(global const uchar* restrict in_data, PlaneInfo in_info,
                            global uchar* restrict out_data, PlaneInfo out_info,
                            global const uchar* restrict table) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_COLUMN (x, out.info.width) {
            global const sample* from = ROW(const sample, in, y) + x * CHANNELS;
            global sample* to = ROW(sample, out, y) + x * CHANNELS;
            global const uchar* found = table + 3 * (from[0] | from[1] << 8 | from[2] << 16);
            UNROLL
            for (int c = 0; c < CHANNELS; ++c) {
                to[c] = c < 3 ? found[c] : from[c];
            }
        }
    }
}
