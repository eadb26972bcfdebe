// Writes the pixels beyond the left and right edges of each row, so that no other kernel has to
// treat an edge column apart.

#include "prelude/plane.cl"

kernel void margins(OUTPUT(image), int margin, int pixel_bytes) {
    FOR_EACH_ROW (y, image) {
        global uchar* row = ROW(uchar, image, y);
        FOR_EACH_COLUMN (k, 2 * margin) {
            const int x = k < margin ? k - margin : image.width + k - margin;
            const int from = resolve(x, image.width, image.border);
            // All loads come first, or each would wait for the store before it.
            uchar pixel[16];
            UNROLL for (int b = 0; b < 16; ++b) pixel[b] =
                b < pixel_bytes && from >= 0 ? row[from * pixel_bytes + b] : 0;
            UNROLL for (int b = 0; b < 16; ++b) if (b < pixel_bytes) row[x * pixel_bytes + b] =
                pixel[b];
        }
    }
}
