// Any pixel format as the RGBA8 that a user's kernel sees.

#include "prelude/sample.cl"

kernel void to_rgba8(INPUT(in), OUTPUT(out)) {
    FOR_EACH_ROW (y, out) {
        global const sample* from = ROW(const sample, in, y);
        global uchar4* to = ROW(uchar4, out, y);
        FOR_EACH_COLUMN (x, out.width) {
            global const sample* p = from + x * CHANNELS;
            const int green = COLOURS == 3 ? 1 : 0;
            const uint4 pixel =
                (uint4)(p[0], p[green], p[2 * green], HAS_ALPHA ? p[CHANNELS - 1] : WHITE);
            to[x] = convert_uchar4(DEPTH == 8 ? pixel : (pixel + 128) / 257);
        }
    }
}
