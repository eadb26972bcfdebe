// How far a dark frame reaches into a grey picture: along each row from the left, along each row
// from the right, along each column from the top, and along each column from the bottom.
//
// Each line gets two numbers. The first is where the paper begins, or the line's length if it never
// does. The second is the place of the first light pixel that follows a dark one, or that length.

#include "prelude/one_pixel.cl"
#include "scan/constants.h"

INLINE int level_along(global const uchar* first, long step, int at) {
    return level_of(*(global const sample*)(first + at * step));
}

INLINE int2 depth_along(global const uchar* first, long step, int length) {
    const int least_paper = max((int)LEAST_PAPER, length / 100);
    int depth = 0;
    int dark = 0;
    int mark = length;
    int at = 0;
    for (; at < length && at - depth < least_paper; ++at) {
        const int level = level_along(first, step, at);
        if (level < DARKEST_PAPER) {
            depth = at + 1;
            ++dark;
        } else if (level >= DARKEST_MARK && dark > 0) {
            mark = min(mark, at);
        }
    }
    if (depth > 0 && at - depth < least_paper)
        return (int2)(length, mark);
    // What is not mostly dark is print that lies near the edge.
    if (3 * dark <= 2 * depth)
        return (int2)(0, mark);
    // A blurred edge belongs to the frame, for as long as it brightens.
    while (depth + 1 < at &&
           level_along(first, step, depth + 1) - level_along(first, step, depth) > LEAST_RISE)
        ++depth;
    return (int2)(depth, mark);
}

kernel void frame_depths(global const uchar* restrict in_data, PlaneInfo in_info,
                         global int2* restrict out) {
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
