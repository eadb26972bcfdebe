// Maps each colour through (v - origin) * slope + offset, and then through what the host defines,
// if anything: CLIPPED, STEP, ABSOLUTE or POWER. `lines` has those three numbers for each of three
// colours.

#include "prelude/pixels.cl"

INLINE floats bent(floats v, float power) {
#if defined(CLIPPED)
    return v < 0 ? (floats)(0) : v > 1 ? (floats)(1) : v;
#elif defined(STEP)
    return v > 0 ? (floats)(1) : (floats)(0);
#elif defined(ABSOLUTE)
    return fabs(v);
#elif defined(POWER)
    return copysign(pow(fabs(v), (floats)(power)), v);
#else
    return v;
#endif
}

kernel void line(global const uchar* restrict in_data, PlaneInfo in_info,
                 global uchar* restrict out_data, PlaneInfo out_info,
                 global const float* restrict lines, float power) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_RUN (x, out) {
            Pixels pixels = load_pixels(ROW(const sample, in, y), x, 0);
            UNROLL
            for (int c = 0; c < COLOURS; ++c) {
                global const float* own = lines + 3 * c;
                pixels.channel[c] = quantize(
                    bent((to_floats(pixels.channel[c]) - own[0]) * own[1] + own[2], power));
            }
            store_pixels(ROW(sample, out, y), x, pixels);
        }
    }
}
