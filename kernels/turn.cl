// The CPU shape of remap.cl's transposing, for pixels that fit a word, where neighbouring `rows`
// are neighbouring columns of the input. It moves squares of WIDTH pixels a side.

#include "prelude/pixels.cl"
#include "prelude/transpose.cl"

kernel void turn(INPUT(in), OUTPUT(out), global const int* restrict columns,
                 global const int* restrict rows) {
    const int end = min(TILE_Y(out) + TILE_ROWS, out.end);
    FOR_EACH_RUN (x, out) {
        global const sample* from[WIDTH];
        for (int k = 0; k < WIDTH; ++k)
            from[k] = ROW(const sample, in, columns[min(x + k, out.width - 1)]);
        for (int top = TILE_Y(out); top < end; top += WIDTH) {
            const int bottom = min(top + WIDTH, end);
            const int first = min(rows[top], rows[bottom - 1]);
            uints words[WIDTH];
            UNROLL for (int k = 0; k < WIDTH; ++k) {
                READ_SOON(from[k] + (first + (rows[top] > first ? -64 : 64)) * CHANNELS);
                const Pixels pixels = load_pixels(from[k], 0, first);
                words[k] = 0;
                UNROLL for (int c = 0; c < CHANNELS; ++c) words[k] |= AS(uint, pixels.channel[c])
                                                                      << c * DEPTH;
            }
            transpose(words);
            for (int y = top; y < bottom; ++y) {
                Pixels pixels;
                UNROLL for (int c = 0; c < CHANNELS; ++c) pixels.channel[c] =
                    AS(int, words[rows[y] - first] >> c * DEPTH) & WHITE;
                store_pixels(ROW(sample, out, y), x, pixels);
            }
        }
    }
}
