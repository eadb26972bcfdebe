// Turns each 8-bit sample into a float from `table`, which has 256 for each channel.

#include "prelude/sample.cl"

kernel void to_real(global const uchar* restrict in_data, PlaneInfo in_info,
                    global uchar* restrict out_data, PlaneInfo out_info,
                    global const float* restrict table) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        global const sample* from = ROW(const sample, in, y);
        global float* to = ROW(float, out, y);
        FOR_EACH_COLUMN (x, out.info.width) {
            UNROLL
            for (int c = 0; c < CHANNELS; ++c) {
                to[x * CHANNELS + c] = table[c * 256 + from[x * CHANNELS + c]];
            }
        }
    }
}
