// The median of any radius, a bit at a time from the top: a bit stays set if at most half of the
// window is less than the value so far. It needs no histogram, which at 16 bits would be too large.
// With SKIPS_NAN, it is the lower median of the other floats, and a NaN stays.

#include "prelude/vector.cl"

// A sample's key is an unsigned number in the same order.
#ifdef FLOAT_SAMPLES
#include "prelude/float_ranks.cl"
#define key_of(stored) AS(uint, to_ranks(stored) ^ INT_MIN)
#define sample_of(key) from_ranks(AS(int, key) ^ INT_MIN)
#else
#define key_of(stored) AS(uint, stored)
#define sample_of(key) AS(int, key)
#endif

kernel void median_bisect(global const uchar* restrict in_data, PlaneInfo in_info,
                          global uchar* restrict out_data, PlaneInfo out_info, int radius) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_VECTOR (i, out) {
            const ints own = load_ints(ROW(const sample, in, y) + i, 0);
            ints count = (2 * radius + 1) * (2 * radius + 1);
            ints stays = ALPHA_LANES;
#ifdef SKIPS_NAN
            stays |= to_floats(own) != to_floats(own);
            for (int j = -radius; j <= radius; ++j) {
                for (int k = -radius; k <= radius; ++k) {
                    const floats value =
                        load_floats(BORDER_ROW(sample, in, y + j) + i, k * CHANNELS);
                    count += value != value;
                }
            }
#endif
            const ints rank = (count - 1) >> 1;
            uints median = 0;
            for (uint bit = 1u << (SAMPLE_BITS - 1); bit > 0; bit >>= 1) {
                const uints candidate = median | bit;
                ints below = 0;
                for (int j = -radius; j <= radius; ++j) {
                    global const sample* from = BORDER_ROW(sample, in, y + j) + i;
                    for (int k = -radius; k <= radius; ++k)
                        below -= key_of(load_ints(from, k * CHANNELS)) < candidate;
                }
                median = below <= rank ? candidate : median;
            }
            store_ints(ROW(sample, out, y) + i, stays ? own : sample_of(median));
        }
    }
}
