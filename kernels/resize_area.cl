// Resizing in one pass, for windows that do not overlap: there two passes would save no work.
// The spans and weights are those of resize_rows.cl and resize_columns.cl.

#include "common/resample.cl"

kernel void resize_area(INPUT(in), OUTPUT(out), global const int2* restrict column_spans,
                        global const float2* restrict column_weights, int column_step, int tap_step,
                        global const int2* restrict row_spans,
                        global const float2* restrict row_weights, int row_step) {
    FOR_EACH_ROW (y, out) {
        // Every window is read as far as the longest, so that the loops unroll. The rest weighs 0.
        global const sample* from[TAPS];
        float down[TAPS];
        UNROLL for (int j = 0; j < TAPS; ++j) {
            from[j] = ROW(const sample, in, row_spans[y].x + j);
            down[j] = row_weights[y * row_step + j].x;
        }
        global sample* to = ROW(sample, out, y);
        FOR_EACH_COLUMN (x, out.width) {
            const int first = column_spans[x].x;
            PIXEL sum = 0;
            UNROLL for (int k = 0; k < TAPS; ++k) {
                PIXEL column = 0;
                UNROLL for (int j = 0; j < TAPS; ++j) column +=
                    load_pixel(from[j], first + k) * down[j];
                sum += column * column_weights[x * column_step + k * tap_step].x;
            }
#if defined(WEIGHTED) && CHANNELS == 2
            sum.x *= WHITE / fmax(sum.y, 0.25f);
#elif defined(WEIGHTED)
            sum.xyz *= WHITE / fmax(sum.w, 0.25f);
#endif
            // A mean needs no saturating.
            const PIXEL rounded = sum + INTEGER_FLOATS;
#if CHANNELS == 1
            to[x] = as_int(rounded);
#elif CHANNELS == 2
            ((global JOIN(SAMPLE, 2)*)to)[x] = JOIN(convert_, JOIN(SAMPLE, 2))(as_int2(rounded));
#elif CHANNELS == 3
            vstore3(JOIN(convert_, JOIN(SAMPLE, 4))(as_int4(rounded)).xyz, x, to);
#else
            ((global JOIN(SAMPLE, 4)*)to)[x] = JOIN(convert_, JOIN(SAMPLE, 4))(as_int4(rounded));
#endif
        }
    }
}
