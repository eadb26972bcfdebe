// What convert_pixels.cl does where both forms are the same, as a copy of whole words.

#include "engine/raise_flag.cl"
#include "prelude/plane.cl"

// Row y of `out` is row top + y of `in`. `twin` is laid out as `out` is, and gets the same if
// `has_twin`. `alpha_bits` are those of a word that are alpha, in `alpha` too.
kernel void move_words(global const uchar* restrict in_data, PlaneInfo in_info,
                       global uchar* restrict out_data, PlaneInfo out_info,
                       global uchar* restrict twin, int has_twin, int words, int top,
                       int alpha_bits, int alpha_rule, global const uchar* restrict alpha_data,
                       PlaneInfo alpha_info, global const uint* found, global uint* tally) {
    const OutputPlane out = {out_data, out_info};
    const bool takes_alpha = alpha_rule == ALPHA_OF_PLANE ||
                             (alpha_rule == ALPHA_UNLESS_OPAQUE && found[TALLY_TRANSLUCENT]);
    const uint opaque = alpha_rule == ALPHA_CARRIED ? 0 : alpha_bits;
    // A row that hangs over the end repeats the last, so that the tile's loads start together.
    global const uint* from[TILE_ROWS];
    global const uint* alpha[TILE_ROWS];
    size_t to[TILE_ROWS];
    UNROLL
    for (int r = 0; r < TILE_ROWS; ++r) {
        const int y = min(TILE_Y(out) + r, out_info.end - 1);
        from[r] = (global const uint*)(in_data + ring_offset(in_info, top + y));
        alpha[r] = (global const uint*)(alpha_data + ring_offset(alpha_info, top + y));
        to[r] = ring_offset(out_info, y);
    }
    uint common = ~0u;
    FOR_EACH_COLUMN (x, words) {
        uint column[TILE_ROWS];
        UNROLL
        for (int r = 0; r < TILE_ROWS; ++r) {
            column[r] = from[r][x];
        }
        UNROLL
        for (int r = 0; r < TILE_ROWS; ++r) {
            common &= column[r];
            const uint word =
                takes_alpha ? (column[r] & ~opaque) | (alpha[r][x] & opaque) : column[r] | opaque;
            ((global uint*)(out_data + to[r]))[x] = word;
            if (has_twin)
                ((global uint*)(twin + to[r]))[x] = word;
        }
    }
    if ((~common & alpha_bits) != 0 && alpha_rule == ALPHA_CARRIED)
        raise_flag(tally + TALLY_TRANSLUCENT);
}
