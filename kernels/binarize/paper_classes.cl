// STRONG where the ground is surely paper: it is bright, or has much print on it. WEAK where it is
// paper if it joins such ground, since nothing near it is much brighter. So a shadow joins, and the
// edge of a solid area stops that.

#include "binarize/page.h"
#include "edges/classes.cl"

kernel void paper_classes(global const uchar* restrict ground_data, PlaneInfo ground_info,
                          global const uchar* restrict brightest_data, PlaneInfo brightest_info,
                          global const uchar* restrict print_data, PlaneInfo print_info,
                          global const uchar* restrict density_data, PlaneInfo density_info,
                          global const int* restrict tones, global uchar* restrict out_data,
                          PlaneInfo out_info) {
    const InputPlane ground = {ground_data, ground_info};
    const InputPlane brightest = {brightest_data, brightest_info};
    const InputPlane print = {print_data, print_info};
    const InputPlane density = {density_data, density_info};
    const OutputPlane out = {out_data, out_info};
    const PageTones page = *(global const PageTones*)tones;
    FOR_EACH_ROW (y, out) {
        FOR_EACH_COLUMN (x, out.info.width) {
            const int level = ROW(const uchar, ground, y)[x];
            const int rise = ROW(const uchar, brightest, y)[x] - level;
            const bool is_gentle = rise <= max(level / 4, 16) && 6 * level > page.paper;
            const bool is_printed =
                ROW(const uchar, print, y)[x] > 0 && 12 * ROW(const uchar, density, y)[x] > level;
            ROW(uchar, out, y)
            [x] = level >= page.dark || (is_gentle && is_printed) ? STRONG : is_gentle ? WEAK : 0;
        }
    }
}
