// Resizing along rows on a CPU, with a row in each lane, so that a sample costs the same in every
// format. The file that includes this says where the rows come from and how they are stored.

#pragma once

#include "geometry/resample.cl"
#include "prelude/transpose.cl"

// The samples of each row that are held. They fit a CPU's first cache and the least local memory.
#define HELD 384
#define HELD_PIXELS (HELD / CHANNELS)

typedef struct Source Source;
// Fills `held` with `count` samples or more of each lane's row, from `first` on.
INLINE void hold(local reals* held, const Source* source, int first, int count);
// Sample `i` of the pixels in `made`, as it is to be stored.
INLINE uints finish(const reals* made, int i);
INLINE void store_words(const OutputPlane out, int y, int i, uints words);

// `made` holds WIDTH pixels from `x` on.
INLINE void store_rows(const OutputPlane out, int x, const reals* made) {
    const int top = TILE_Y(out);
    for (int i = 0; i < WIDTH * CHANNELS; i += WIDTH) {
        uints words[WIDTH];
        UNROLL
        for (int k = 0; k < WIDTH; ++k) {
            words[k] = finish(made + i, k);
        }
        transpose(words);
        UNROLL
        for (int r = 0; r < WIDTH; ++r) {
            store_words(out, top + r, x * CHANNELS + i, words[r]);
        }
    }
}

// Output column x begins at spans[x].x and has spans[x].y taps, whose weights begin at
// x * output_step.
INLINE void resize_lanes(local reals* held, const Source* source, const OutputPlane out,
                         global const int2* spans, global const float2* weights, int output_step) {
    const int last = min(TILE_X + TILE_COLUMNS, out.info.width) - 1;
    const int end = spans[last].x + spans[last].y;
    int held_from = -HELD;
    FOR_EACH_STEP (x, out.info.width, WIDTH) {
        reals made[WIDTH * CHANNELS];
        for (int p = 0; p < WIDTH; ++p) {
            const int column = min(x + p, last);
            const int2 span = spans[column];
            global const float2* weight = weights + column * output_step;
            reals sums[CHANNELS];
            UNROLL
            for (int c = 0; c < CHANNELS; ++c) {
                sums[c] = 0;
            }
            for (int from = span.x, left = span.y; left > 0;) {
                const int taps = min(left, HELD_PIXELS);
                if (from < held_from || from + taps > held_from + HELD_PIXELS) {
                    held_from = from;
                    hold(held, source, from * CHANNELS, min(HELD_PIXELS, end - from) * CHANNELS);
                }
                local const reals* pixel = held + (from - held_from) * CHANNELS;
                for (int k = 0; k < taps; ++k) {
                    UNROLL
                    for (int c = 0; c < CHANNELS; ++c) {
                        sums[c] += pixel[k * CHANNELS + c] * WEIGHT(weight[k]);
                    }
                }
                from += taps;
                left -= taps;
                weight += taps;
            }
            UNROLL
            for (int c = 0; c < CHANNELS; ++c) {
                made[p * CHANNELS + c] = sums[c];
            }
        }
        store_rows(out, x, made);
    }
}
