// From samples to linear light in sRGB's primaries and, if the host defines ENCODES, on to sRGB.
// The host defines one of these:
// - FROM_CURVES: each colour goes through one of `curves`, which have `points` each and run from 0
//   to 1, and then all go through `matrix`, whose rows have an offset at the end.
// - FROM_SRGB, for floats.
// - FROM_LIGHT.
// With TONE_MAPS, bright light is rolled off before it is encoded.

#include "prelude/pixels.cl"

#define POINT(k, curve, places) curve[places[k]]

// For positive, finite `v`, within a millionth of the result. PoCL's own pow is a call for each
// lane.
INLINE floats raised(floats v, float power) {
    // v is 2^exponent times a number near 1, whose logarithm is a series in (m - 1) / (m + 1).
    const ints exponent = (AS(int, v) - as_int(M_SQRT1_2_F)) >> 23;
    const floats m = AS(float, AS(int, v) - (exponent << 23));
    const floats t = (m - 1) / (m + 1);
    const floats square = t * t;
    const floats rest =
        t * (2.88539008f + square * (0.96179669f + square * (0.57707802f + square * 0.41219858f)));
    const floats scaled = (TO(float, exponent) + rest) * power;
    return scaled < 127 ? power_of_two(scaled) : (floats)(INFINITY);
}

// sRGB's curve goes on above 1, and is mirrored below 0.
INLINE floats with_sign_of(floats size, floats v) {
    return are_finite(v) ? (v < 0 ? -size : size) : v;
}

INLINE floats decoded(floats v) {
    const floats size = larger(v, -v);
    return with_sign_of(
        size <= 0.04045f ? size * (1 / 12.92f) : raised((size + 0.055f) * (1 / 1.055f), 2.4f), v);
}

INLINE floats encoded(floats v) {
    const floats size = larger(v, -v);
    return with_sign_of(
        size <= 0.0031308f ? size * 12.92f : 1.055f * raised(size, 1 / 2.4f) - 0.055f, v);
}

// The factor for a pixel whose brightest colour is `peak`. Light up to the knee stays, and the rest
// nears white along a hyperbola of the same slope there. One factor for all colours keeps the hue.
INLINE floats rolled_off(floats peak) {
    const float knee = 0.5f;
    const floats above = larger(peak, (floats)(knee));
    return (1 - (1 - knee) * (1 - knee) / (above + 1 - 2 * knee)) / above;
}

INLINE floats along(global const float* curve, int points, ints stored) {
    int places[WIDTH];
#ifdef FLOAT_SAMPLES
    // Outside 0..1 a curve goes on straight, which is exact for a linear profile.
    const floats v = to_floats(stored);
    const floats within = smaller(larger(v, (floats)(0)), (floats)(1));
    const floats place = within * (float)(points - 1);
    const ints cell = min(TO(int, place), (ints)(points - 2));
    STORE(places, cell);
    global const float* next = curve + 1;
    const floats from = (floats)(BY_LANE_WITH(POINT, curve, places));
    const floats to = (floats)(BY_LANE_WITH(POINT, next, places));
    return from + (to - from) * (place - TO(float, cell)) + (v - within);
#else
    STORE(places, stored);
    return (floats)(BY_LANE_WITH(POINT, curve, places));
#endif
}

kernel void convert_light(global const uchar* restrict in_data, PlaneInfo in_info,
                          global uchar* restrict out_data, PlaneInfo out_info,
                          global const float* restrict curves, int points,
                          global const float* restrict matrix) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_RUN (x, out) {
            Pixels pixels = load_pixels(ROW(const sample, in, y), x, 0);
            floats given[COLOURS];
            UNROLL
            for (int c = 0; c < COLOURS; ++c) {
#if defined(FROM_CURVES)
                given[c] = along(curves + c * points, points, pixels.channel[c]);
#elif defined(FROM_SRGB)
                given[c] = decoded(to_floats(pixels.channel[c]));
#else
                given[c] = to_floats(pixels.channel[c]) * (1.0f / WHITE);
#endif
            }
            floats light[COLOURS];
            floats peak = 0;
            UNROLL
            for (int c = 0; c < COLOURS; ++c) {
                light[c] = given[c];
#ifdef FROM_CURVES
                light[c] = matrix[4 * c + 3];
                UNROLL
                for (int k = 0; k < COLOURS; ++k) {
                    light[c] += matrix[4 * c + k] * given[k];
                }
#endif
                peak = larger(peak, light[c]);
            }
            UNROLL
            for (int c = 0; c < COLOURS; ++c) {
#ifdef TONE_MAPS
                light[c] *= rolled_off(peak);
#endif
#ifdef ENCODES
                light[c] = encoded(light[c]);
#endif
                pixels.channel[c] = quantize(light[c] * WHITE);
            }
            store_pixels(ROW(sample, out, y), x, pixels);
        }
    }
}
