// Evaluates an expression for each colour sample.

#include "prelude/pixels.cl"

#define VARIABLES const float v, const float r, const float g, const float b, const float a
#include "tone/expression.cl"

kernel void expr(global const uchar* restrict in_data, PlaneInfo in_info,
                 global uchar* restrict out_data, PlaneInfo out_info) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_RUN (x, out) {
            Pixels pixels = load_pixels(ROW(const sample, in, y), x, 0);
            float given[CHANNELS][WIDTH];
            UNROLL
            for (int c = 0; c < CHANNELS; ++c) {
                STORE(given[c], to_floats(pixels.channel[c]) / WHITE);
            }
            UNROLL
            for (int c = 0; c < COLOURS; ++c) {
                float results[WIDTH];
                for (int k = 0; k < WIDTH; ++k)
                    results[k] =
                        evaluate(given[c][k], given[0][k], given[1 % COLOURS][k],
                                 given[2 % COLOURS][k], HAS_ALPHA ? given[CHANNELS - 1][k] : 1,
                                 x + k, y, out.info.width, out.info.height);
                pixels.channel[c] = quantize(LOAD(results) * WHITE);
            }
            store_pixels(ROW(sample, out, y), x, pixels);
        }
    }
}
