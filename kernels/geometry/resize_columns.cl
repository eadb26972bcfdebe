// The second half of resizing: output row y is a weighted sum of spans[y].y rows from spans[y].x
// on.

#include "geometry/resample.cl"

// Vectors of one item, which share the work of finding each row and do not wait for each other.
#define TOGETHER (TILE_COLUMNS > WIDTH ? 2 : 1)

INLINE ints finished(reals sums) {
#ifdef FIXED_POINT
    const ints result = NARROWED(ints, sums);
#ifdef WEIGHTED
    const ints alpha = ALPHA_OF(result);
    return ALPHA_LANES | (alpha == 0) ? result
                                      : min(result * WHITE / max(alpha, (ints)(1)), (ints)(WHITE));
#else
    return result;
#endif
#else
    floats result = TO(float, sums);
#ifdef WEIGHTED
    result =
        ALPHA_LANES ? result : result * WHITE / larger(ALPHA_OF(result), (floats)(LEAST_ALPHA));
#endif
    return quantize(result);
#endif
}

kernel void resize_columns(global const uchar* restrict in_data, PlaneInfo in_info,
                           global uchar* restrict out_data, PlaneInfo out_info,
                           global const int2* restrict spans, global const float2* restrict weights,
                           int output_step, int tap_step) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        const int2 span = spans[y];
        FOR_EACH_STEP (i, out.info.width * CHANNELS, TOGETHER * WIDTH) {
            reals sums[TOGETHER];
            UNROLL
            for (int v = 0; v < TOGETHER; ++v) {
                sums[v] = 0;
            }
            for (int k = 0; k < span.y; ++k) {
                const REAL weight = WEIGHT(weights[y * output_step + k * tap_step]);
                if (IS_IDLE(weight))
                    continue;
                global const reals* from =
                    (global const reals*)(ROW(const REAL, in, span.x + k) + i);
                UNROLL
                for (int v = 0; v < TOGETHER; ++v) {
                    sums[v] += from[v] * weight;
                }
            }
            UNROLL
            for (int v = 0; v < TOGETHER; ++v) {
                store_ints(ROW(sample, out, y) + i + v * WIDTH, finished(sums[v]));
            }
        }
    }
}
