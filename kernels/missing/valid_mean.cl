// Of floats: `in` has weighted sums of the valid samples, and `weights` their weight or, with
// `counts_holes`, what that lacks to 1. What the weight lacks to `least` goes to the sample of
// `other`, so a NaN there is one in the result.

#include "prelude/vector.cl"

kernel void valid_mean(global const uchar* restrict in_data, PlaneInfo in_info,
                       global const uchar* restrict weights_data, PlaneInfo weights_info,
                       global const uchar* restrict other_data, PlaneInfo other_info,
                       global uchar* restrict out_data, PlaneInfo out_info, float least,
                       int counts_holes) {
    const InputPlane in = {in_data, in_info};
    const InputPlane weights = {weights_data, weights_info};
    const InputPlane other = {other_data, other_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_VECTOR (i, out) {
            const floats sum = load_floats(ROW(const sample, in, y) + i, 0);
            const floats counted = load_floats(ROW(const sample, weights, y) + i, 0);
            const floats weight = counts_holes ? 1 - counted : counted;
            const floats lack = larger(least - weight, (floats)(0));
            const floats mean = (sum + lack * load_floats(ROW(const sample, other, y) + i, 0)) /
                                larger(weight, (floats)(least));
            store_ints(ROW(sample, out, y) + i, quantize(ALPHA_LANES ? sum : mean));
        }
    }
}
