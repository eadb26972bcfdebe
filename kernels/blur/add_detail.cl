// The unsharp mask of floats, from a blur that is made already.

#include "prelude/vector.cl"

kernel void add_detail(global const uchar* restrict in_data, PlaneInfo in_info,
                       global const uchar* restrict blur_data, PlaneInfo blur_info,
                       global uchar* restrict out_data, PlaneInfo out_info, float amount,
                       float threshold) {
    const InputPlane in = {in_data, in_info};
    const InputPlane blur = {blur_data, blur_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_VECTOR (i, out) {
            const floats given = load_floats(ROW(const sample, in, y) + i, 0);
            const floats detail = given - load_floats(ROW(const sample, blur, y) + i, 0);
            const ints is_added = (fabs(detail) > threshold) & ~ALPHA_LANES;
            store_ints(ROW(sample, out, y) + i,
                       quantize(is_added ? given + amount * detail : given));
        }
    }
}
