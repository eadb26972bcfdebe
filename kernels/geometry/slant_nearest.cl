// The nearest pixel at evenly spaced places, or `fill` where the input has none. `steps` is as in
// slant.cl.

#include "prelude/raw_pixel.cl"

kernel void slant_nearest(global const uchar* restrict in_data, PlaneInfo in_info,
                          global uchar* restrict out_data, PlaneInfo out_info,
                          global const long* restrict steps, global const uchar* restrict fill) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    // The last term rounds as slant.cl does, so that both agree on the nearest pixel.
    const long to_nearest = (1L << 39) + 0x8000;
    FOR_EACH_ROW (y, out) {
        global RawPixel* to = ROW(RawPixel, out, y);
        FOR_EACH_COLUMN (x, out.info.width) {
            const int column = (int)((steps[0] + x * steps[2] + y * steps[4] + to_nearest) >> 40);
            const int row = (int)((steps[1] + x * steps[3] + y * steps[5] + to_nearest) >> 40);
            const bool is_inside =
                (uint)column < (uint)in.info.width && (uint)row < (uint)in.info.height;
            to[x] =
                *(is_inside ? ROW(const RawPixel, in, row) + column : (global const RawPixel*)fill);
        }
    }
}
