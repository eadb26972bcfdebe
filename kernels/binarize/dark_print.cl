// The ground's level where it is dark and something still darker is printed on it, and else 0.
// The gaps between light letters are no print: they are no darker than the `darkest` ground nearby.

#include "binarize/page.h"
#include "prelude/plane.cl"

kernel void dark_print(global const uchar* restrict smoothed_data, PlaneInfo smoothed_info,
                       global const uchar* restrict ground_data, PlaneInfo ground_info,
                       global const uchar* restrict darkest_data, PlaneInfo darkest_info,
                       global const uchar* restrict grain_data, PlaneInfo grain_info,
                       global const int* restrict tones, global uchar* restrict out_data,
                       PlaneInfo out_info) {
    const InputPlane smoothed = {smoothed_data, smoothed_info};
    const InputPlane ground = {ground_data, ground_info};
    const InputPlane darkest = {darkest_data, darkest_info};
    const InputPlane grain = {grain_data, grain_info};
    const OutputPlane out = {out_data, out_info};
    const PageTones page = *(global const PageTones*)tones;
    FOR_EACH_ROW (y, out) {
        FOR_EACH_COLUMN (x, out.info.width) {
            const int level = ROW(const uchar, ground, y)[x];
            const int least =
                max(clamp(4 * ROW(const uchar, grain, y)[x], level / 4, level / 2), 16);
            const int own = ROW(const uchar, smoothed, y)[x];
            const bool is_print = level < page.dark && level - own > least &&
                                  ROW(const uchar, darkest, y)[x] - own > 8;
            ROW(uchar, out, y)[x] = is_print ? level : 0;
        }
    }
}
