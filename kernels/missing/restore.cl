// A colour becomes `missing` where it is NaN, or the float in `gaps` is. Any other from `low` to
// `high` would be taken for missing, and becomes `nearby`. Alpha cannot be missing, so NaN is 0.

#include "prelude/vector.cl"

kernel void restore(global const uchar* restrict in_data, PlaneInfo in_info,
                    global const uchar* restrict gaps_data, PlaneInfo gaps_info,
                    global uchar* restrict out_data, PlaneInfo out_info, float missing, float low,
                    float high, float nearby) {
    const InputPlane in = {in_data, in_info};
    const InputPlane gaps = {gaps_data, gaps_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_VECTOR (i, out) {
            const floats given = load_floats(ROW(const sample, in, y) + i, 0);
            const floats gap = *(global const floats*)(ROW(const float, gaps, y) + i);
            const floats valid = (given >= low) & (given <= high) ? (floats)(nearby) : given;
            const floats colour = (gap != gap) | (given != given) ? (floats)(missing) : valid;
            const floats alpha = given != given ? (floats)(0) : given;
            store_ints(ROW(sample, out, y) + i, quantize(ALPHA_LANES ? alpha : colour));
        }
    }
}
