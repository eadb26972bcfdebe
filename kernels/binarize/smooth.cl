// Weights of 1, 2, 1 both ways, which halve the noise and leave half of the thinnest stroke.

#include "prelude/vector.cl"

INLINE ints sum_across(global const sample* at) {
    return load_ints(at, -1) + 2 * load_ints(at, 0) + load_ints(at, 1);
}

kernel void smooth(global const uchar* restrict in_data, PlaneInfo in_info,
                   global uchar* restrict out_data, PlaneInfo out_info) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        global const sample* above = BORDER_ROW(sample, in, y - 1);
        global const sample* here = ROW(const sample, in, y);
        global const sample* below = BORDER_ROW(sample, in, y + 1);
        FOR_EACH_VECTOR (i, out) {
            const ints sum =
                sum_across(above + i) + 2 * sum_across(here + i) + sum_across(below + i);
            store_ints(ROW(sample, out, y) + i, (sum + 8) >> 4);
        }
    }
}
