// Sobel's derivatives of the steepest colour channel, as an L1 magnitude and a direction.

#include "edges/canny.cl"

#ifdef FLOAT_SAMPLES
typedef floats numbers;
#define as_numbers to_floats
#define size_of fabs

// A slope that is not finite counts as none.
INLINE ints slope_of(floats dx, floats dy, floats magnitude) {
    const ints direction = fabs(dy) < fabs(dx) * (13573.0f / 32768)   ? (ints)(ACROSS)
                           : fabs(dy) > fabs(dx) * (79109.0f / 32768) ? (ints)(DOWN)
                           : (dx < 0) != (dy < 0)                     ? (ints)(DOWN_LEFT)
                                                                      : (ints)(DOWN_RIGHT);
    return ((AS(int, magnitude) & ~3) | direction) & (magnitude > 0) & are_finite(magnitude);
}
#else
typedef ints numbers;
#define as_numbers(stored) (stored)
#define size_of(v) AS(int, abs(v))

INLINE ints slope_of(ints dx, ints dy, ints magnitude) {
    // tan 22.5 degrees is 13573 / 2^15, and tan 67.5 is 2 more.
    const uints bound = abs(dx) * 13573u;
    const ints direction = abs(dy) < (bound + 32767u) >> 15         ? (ints)(ACROSS)
                           : abs(dy) > (bound >> 15) + 2u * abs(dx) ? (ints)(DOWN)
                           : (dx ^ dy) < 0                          ? (ints)(DOWN_LEFT)
                                                                    : (ints)(DOWN_RIGHT);
    return magnitude * 4 + direction;
}
#endif

// Channel c of the 3x3 square's far side less that of its near side, with the weights 1 2 1.
// `across` and `along` are the steps through the square.
INLINE numbers rise(const Pixels* square, int c, int across, int along) {
    numbers steps[3];
    UNROLL
    for (int k = 0; k < 3; ++k) {
        steps[k] = as_numbers(square[2 * across + k * along].channel[c]) -
                   as_numbers(square[k * along].channel[c]);
    }
    return steps[0] + 2 * steps[1] + steps[2];
}

kernel void canny_slopes(global const uchar* restrict in_data, PlaneInfo in_info,
                         global uchar* restrict out_data, PlaneInfo out_info) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        global const sample* rows[3];
        find_rows(rows, in, y - 1, 3);
        FOR_EACH_RUN (x, out) {
            Pixels around[9];
            UNROLL
            for (int k = 0; k < 9; ++k) {
                around[k] = load_pixels(rows[k / 3], x, k % 3 - 1);
            }
            // Not -1: NVIDIA's compiler takes a sum of sizes to be above that, even if it is NaN.
            numbers dx = 0, dy = 0, magnitude = 0;
            // Blue first, as OpenCV has it, since the first of equal magnitudes is kept.
            UNROLL
            for (int c = COLOURS - 1; c >= 0; --c) {
                const numbers gx = rise(around, c, 1, 3);
                const numbers gy = rise(around, c, 3, 1);
                const numbers length = size_of(gx) + size_of(gy);
                dx = length > magnitude ? gx : dx;
                dy = length > magnitude ? gy : dy;
                magnitude = length > magnitude ? length : magnitude;
            }
            *(global VEC(SLOPE)*)(ROW(SLOPE, out, y) + x) = TO(SLOPE, slope_of(dx, dy, magnitude));
        }
    }
}
