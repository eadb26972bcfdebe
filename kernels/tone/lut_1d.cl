// Linear interpolation of floats in three curves, whose `size` points stand side by side in
// `curves`. `axes` holds the scale and then the offset that take a colour to a place along its
// curve. With KEEPS_EXCESS, what a colour has below 0 or above 1 is added to its result.

#include "prelude/pixels.cl"

#define POINT(k, curve, cells) curve[3 * cells[k]]

kernel void lut_1d(global const uchar* restrict in_data, PlaneInfo in_info,
                   global uchar* restrict out_data, PlaneInfo out_info,
                   global const float* restrict curves, int size,
                   global const float* restrict axes) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_RUN (x, out) {
            const Pixels pixels = load_pixels(ROW(const sample, in, y), x, 0);
            Pixels mapped;
            mapped.channel[OUT_CHANNELS - 1] = pixels.channel[CHANNELS - 1];
            UNROLL
            for (int c = 0; c < OUT_CHANNELS - HAS_ALPHA; ++c) {
                const floats value = to_floats(pixels.channel[c % COLOURS]);
                const floats place =
                    smaller(larger(value * axes[c] + axes[3 + c], (floats)(0)), (floats)(size - 1));
                const ints cell = min(TO(int, place), (ints)(size - 2));
                int cells[WIDTH];
                STORE(cells, cell);
                global const float* lower = curves + c;
                global const float* upper = lower + 3;
                const floats from = (floats)(BY_LANE_WITH(POINT, lower, cells));
                const floats to = (floats)(BY_LANE_WITH(POINT, upper, cells));
                floats result = from + (to - from) * (place - TO(float, cell));
#ifdef KEEPS_EXCESS
                result += value - smaller(larger(value, (floats)(0)), (floats)(1));
#endif
                mapped.channel[c] = quantize(value != value ? value : result);
            }
            store_pixels(ROW(sample, out, y), x, mapped);
        }
    }
}
