// Sums the ink of a page along each row, within upright strips. Ink is what is darker than
// the paper both above it and below it, so a frame or a shadow has none. The sums of a strip stand
// together.

#include "prelude/plane.cl"
#include "scan/constants.h"

kernel void ink_strips(global const uchar* restrict in_data, PlaneInfo in_info,
                       global ushort* restrict out, int strip_width, int stroke) {
    const InputPlane in = {in_data, in_info};
    const int y = get_global_id(1);
    if (y >= in.info.height)
        return;
    global const uchar* here = ROW(const uchar, in, y);
    global const uchar* above[3];
    global const uchar* below[3];
    UNROLL
    for (int k = 0; k < 3; ++k) {
        above[k] = ROW(const uchar, in, max(y - (stroke << k), 0));
        below[k] = ROW(const uchar, in, min(y + (stroke << k), in.info.height - 1));
    }
    FOR_EACH_COLUMN (strip, in.info.width / strip_width) {
        int sum = 0;
        for (int x = strip * strip_width; x < (strip + 1) * strip_width; ++x) {
            int upper = 0;
            int lower = 0;
            UNROLL
            for (int k = 0; k < 3; ++k) {
                upper = max(upper, (int)above[k][x]);
                lower = max(lower, (int)below[k][x]);
            }
            sum += max(min(upper, lower) - here[x] - FAINTEST_INK, 0);
        }
        out[(size_t)strip * in.info.height + y] = sum;
    }
}
