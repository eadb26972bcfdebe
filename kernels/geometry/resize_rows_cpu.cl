// The CPU shape of resize_rows.cl.

#include "geometry/lanes_cpu.cl"

#define PER_WORD (32 / SAMPLE_BITS)

struct Source {
    global const sample* rows[WIDTH];
};

INLINE reals sample_at(const uints* words, int k) {
    return TO(REAL, AS(int, words[k / PER_WORD] >> k % PER_WORD * SAMPLE_BITS) & WHITE);
}

INLINE void hold(local reals* held, const Source* source, int first, int count) {
    for (int i = 0; i < count; i += PER_WORD * WIDTH) {
        uints words[WIDTH];
        UNROLL
        for (int r = 0; r < WIDTH; ++r) {
            READ_SOON(source->rows[r] + first + i + HELD);
            words[r] = load_unaligned_words(source->rows[r] + first + i);
        }
        transpose(words);
        UNROLL
        for (int k = 0; k < PER_WORD * WIDTH; ++k) {
            held[i + k] = sample_at(words, k);
#ifdef WEIGHTED
            if (k % CHANNELS < COLOURS)
                held[i + k] =
                    TIMES_ALPHA(sample_at(words, k), sample_at(words, k | (CHANNELS - 1)));
#endif
        }
    }
}

INLINE uints finish(const reals* made, int i) {
#ifdef FIXED_POINT
    return AS(uint, NARROWED(ints, made[i]));
#else
    return AS(uint, smaller(larger(made[i], (floats)(0)), (floats)(WHITE)));
#endif
}

INLINE void store_words(const OutputPlane out, int y, int i, uints words) {
    *(global uints*)(TILE_ROW(uint, out, y) + i) = words;
}

kernel void resize_rows_cpu(global const uchar* restrict in_data, PlaneInfo in_info,
                            global uchar* restrict out_data, PlaneInfo out_info,
                            global const int2* restrict spans,
                            global const float2* restrict weights, int output_step) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    local reals held[HELD];
    Source source;
    UNROLL
    for (int r = 0; r < WIDTH; ++r) {
        source.rows[r] = ROW(const sample, in, min(TILE_Y(out) + r, out.info.end - 1));
    }
    resize_lanes(held, &source, out, spans, weights, output_step);
}
