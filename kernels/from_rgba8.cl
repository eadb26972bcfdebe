// The colours that a user's kernel wrote, with the alpha that it was given, if the image has any.

#include "prelude/sample.cl"

kernel void from_rgba8(INPUT(written), INPUT(given), OUTPUT(out)) {
    FOR_EACH_ROW (y, out) {
        global const uchar4* colours = ROW(const uchar4, written, y);
        global const uchar4* alphas = ROW(const uchar4, given, y);
        global uchar* to = ROW(uchar, out, y);
        FOR_EACH_COLUMN (x, out.width) {
            vstore3(colours[x].xyz, 0, to + x * CHANNELS);
            if (HAS_ALPHA)
                to[x * CHANNELS + 3] = alphas[x].w;
        }
    }
}
