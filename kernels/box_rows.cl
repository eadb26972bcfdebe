// Running sums along the rows of column sums, and from them the mean, or with RAW the sums alone.

#include "common/box.cl"

// Adds to each lane all earlier lanes of its channel, and the last such lane of `before`.
INLINE sums accumulate(sums v, sums before) {
    SUM lanes[WIDTH];
#define EARLIER(k) (k >= step ? lanes[(k + WIDTH - step) % WIDTH] : 0)
    UNROLL for (int step = CHANNELS; step < WIDTH; step *= 2) {
        STORE(lanes, v);
        v += (sums)(BY_LANE(EARLIER));
    }
#define CARRIED(k) lanes[WIDTH - CHANNELS + k % CHANNELS]
    STORE(lanes, before);
    return v + (sums)(BY_LANE(CARRIED));
}

// Rounded half up. No device divides integers quickly, so a float quotient is set right instead.
INLINE ints divide(sums total, sums divisor) {
    const sums raised = total + divisor / 2;
    const ints estimate = TO(int, TO(float, raised) / TO(float, divisor) - 0.25f);
    return estimate - TO(int, raised - TO(SUM, estimate) * divisor >= divisor);
}

// An item makes `run` samples of one row.
kernel void box_rows(INPUT(columns), OUTPUT(out), int radius, int run) {
    const int y = TILE_Y(out);
    const int start = (int)get_global_id(0) * run;
    const int end = min(start + run, out.width * CHANNELS);
    if (y >= out.end || start >= end)
        return;
    global const SUM* row = ROW(const SUM, columns, y);
    const SUM area = (2 * radius + 1) * (2 * radius + 1);

    sums window = 0;
    for (int k = -radius; k <= radius; ++k)
        window += LOAD(row + start - WIDTH + k * CHANNELS);
    for (int i = start; i < end; i += WIDTH) {
        window = accumulate(
            LOAD(row + i + radius * CHANNELS) - LOAD(row + i - (radius + 1) * CHANNELS), window);
#if defined(RAW)
        *(global sums*)(ROW(SUM, out, y) + i) = window;
#elif defined(WEIGHTED)
        const sums is_alpha = TO(SUM, ALPHA_LANES);
        const sums divisor = (is_alpha & area) | (~is_alpha & max(ALPHA_OF(window), (sums)(1)));
        store_ints(ROW(sample, out, y) + i, divide(window, divisor));
#else
        store_ints(ROW(sample, out, y) + i, divide(window, (sums)(area)));
#endif
    }
}
