// Output pixel (x, y) is the input's (left + x, top + y), or `fill` where the input has none.

#include "prelude/raw_pixel.cl"

kernel void canvas(global const uchar* restrict in_data, PlaneInfo in_info,
                   global uchar* restrict out_data, PlaneInfo out_info, int left, int top,
                   global const uchar* restrict fill) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        global RawPixel* to = ROW(RawPixel, out, y);
        global const RawPixel* from = ROW(const RawPixel, in, top + y);
        const uint width = (uint)(top + y) < (uint)in.info.height ? in.info.width : 0;
        FOR_EACH_COLUMN (x, out.info.width)
            to[x] = *((uint)(left + x) < width ? from + left + x : (global const RawPixel*)fill);
    }
}
