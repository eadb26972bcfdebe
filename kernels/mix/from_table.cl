// A picture of bytes whose packed rows the host has drawn.

#include "prelude/plane.cl"

kernel void from_table(global const uchar* restrict pixels, global uchar* restrict out_data,
                       PlaneInfo out_info) {
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_COLUMN (x, out.info.width) {
            for (int c = 0; c < CHANNELS; ++c)
                ROW(uchar, out, y)
            [CHANNELS * x + c] = pixels[CHANNELS * (y * out.info.width + x) + c];
        }
    }
}
