// How far a dark frame reaches into a grey picture: along each row from the left, along each row
// from the right, along each column from the top, and along each column from the bottom. A line
// that never meets paper gets its whole length.

#include "prelude/one_pixel.cl"
#include "scan/constants.h"

INLINE int level_along(global const uchar* first, long step, int at) {
    return level_of(*(global const sample*)(first + at * step));
}

INLINE int depth_along(global const uchar* first, long step, int length) {
    int depth = 0;
    int at = 0;
    for (; at < length && at - depth < LEAST_PAPER; ++at)
        if (level_along(first, step, at) < DARKEST_PAPER)
            depth = at + 1;
    if (depth == 0 || at - depth < LEAST_PAPER)
        return depth == 0 ? 0 : length;
    // A blurred edge belongs to the frame, for as long as it brightens.
    while (depth + 1 < at &&
           level_along(first, step, depth + 1) - level_along(first, step, depth) > LEAST_RISE)
        ++depth;
    return depth;
}

kernel void frame_depths(global const uchar* restrict in_data, PlaneInfo in_info,
                         global int* restrict out) {
    const InputPlane in = {in_data, in_info};
    const int width = in.info.width;
    const int height = in.info.height;
    FOR_EACH_COLUMN (line, 2 * (height + width)) {
        const bool is_row = line < 2 * height;
        const int count = is_row ? height : width;
        const int length = is_row ? width : height;
        const int number = is_row ? line : line - 2 * height;
        const long along = is_row ? (long)sizeof(sample) : in.info.pitch;
        const long across = is_row ? in.info.pitch : (long)sizeof(sample);
        global const uchar* start = ROW(const uchar, in, 0) + number % count * across;
        out[line] = number < count ? depth_along(start, along, length)
                                   : depth_along(start + (length - 1) * along, -along, length);
    }
}
