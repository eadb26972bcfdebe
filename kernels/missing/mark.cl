// Of floats: a colour that is `missing` or NaN becomes `hole`, and any other `valid`, unless it
// `keeps_valid`.

#include "prelude/vector.cl"

kernel void mark(global const uchar* restrict in_data, PlaneInfo in_info,
                 global uchar* restrict out_data, PlaneInfo out_info, float missing, float hole,
                 float valid, int keeps_valid) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_VECTOR (i, out) {
            const floats given = load_floats(ROW(const sample, in, y) + i, 0);
            const floats kept = keeps_valid ? given : (floats)(valid);
            const floats marked = (given == missing) | (given != given) ? (floats)(hole) : kept;
            store_ints(ROW(sample, out, y) + i, quantize(ALPHA_LANES ? given : marked));
        }
    }
}
