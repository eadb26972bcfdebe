// The 8-bit median of any radius, after Huang: a histogram slides down a column, so each step costs
// one row of the window.

#include "prelude/sample.cl"

typedef struct {
    ushort counts[256];
    int median;
    int below; // How many samples of the window are less than `median`.
} Window;

INLINE void count_row(Window* window, global const sample* centre, int radius, int change) {
    for (int k = -radius; k <= radius; ++k) {
        const int value = centre[k * CHANNELS];
        window->counts[value] += change;
        window->below += value < window->median ? change : 0;
    }
}

kernel void median_histogram(INPUT(in), OUTPUT(out), int radius) {
    const int top = EVEN_Y(out, 0);
    const int bottom = EVEN_Y(out, 1);
    const int rank = (2 * radius + 1) * (2 * radius + 1) / 2;
    FOR_EACH_COLUMN (i, out.width * CHANNELS) {
        if (HAS_ALPHA && i % CHANNELS == COLOURS) {
            for (int y = top; y < bottom; ++y)
                ROW(sample, out, y)[i] = ROW(const sample, in, y)[i];
            continue;
        }
        Window window = {{0}, 0, 0};
        for (int y = top - radius; y < top + radius; ++y)
            count_row(&window, BORDER_ROW(sample, in, y) + i, radius, 1);
        for (int y = top; y < bottom; ++y) {
            count_row(&window, BORDER_ROW(sample, in, y + radius) + i, radius, 1);
            while (window.below > rank)
                window.below -= window.counts[--window.median];
            while (window.below + window.counts[window.median] <= rank)
                window.below += window.counts[window.median++];
            ROW(sample, out, y)[i] = window.median;
            count_row(&window, BORDER_ROW(sample, in, y - radius) + i, radius, -1);
        }
    }
}
