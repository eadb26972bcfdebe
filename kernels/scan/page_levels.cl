// A grey picture in whole levels, as it looks on white paper.

#include "prelude/one_pixel.cl"

kernel void page_levels(global const uchar* restrict in_data, PlaneInfo in_info,
                        global uchar* restrict out_data, PlaneInfo out_info) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        global const sample* from = ROW(const sample, in, y);
        global uchar* to = ROW(uchar, out, y);
        FOR_EACH_COLUMN (x, out.info.width) {
            const int cover = HAS_ALPHA ? level_of(from[x * CHANNELS + COLOURS]) : 255;
            to[x] = 255 - (255 - level_of(from[x * CHANNELS])) * cover / 255;
        }
    }
}
