// Single pixels as four floats, for kernels that read from anywhere. Unused channels are 0.

#pragma once

#include "sample.cl"

INLINE float4 pixel_at(global const sample* row, int x) {
    global const sample* at = row + x * CHANNELS;
    return (float4)(at[0], CHANNELS > 1 ? at[1 % CHANNELS] : 0, CHANNELS > 2 ? at[2 % CHANNELS] : 0,
                    CHANNELS > 3 ? at[3 % CHANNELS] : 0);
}

INLINE float alpha_of(float4 pixel) {
    return CHANNELS == 2 ? pixel.y : pixel.w;
}

// Integers are rounded to nearest, ties to even, and saturated.
INLINE void put_pixel(global sample* row, int x, float4 pixel) {
    const float values[4] = {pixel.x, pixel.y, pixel.z, pixel.w};
    UNROLL
    for (int c = 0; c < CHANNELS; ++c) {
#ifdef FLOAT_SAMPLES
        row[x * CHANNELS + c] = values[c];
#else
        const float within = values[c] > 0 ? (values[c] < WHITE ? values[c] : WHITE) : 0;
        row[x * CHANNELS + c] = as_int(within + INTEGER_FLOATS) & WHITE;
#endif
    }
}

// A sample on the scale from 0 to 255, rounded down and saturated. NaN is 0.
INLINE int level_of(sample value) {
#ifdef FLOAT_SAMPLES
    return value > 0 ? (value < 1 ? (int)(value * 255) : 255) : 0;
#else
    return value >> (SAMPLE_BITS - 8);
#endif
}
