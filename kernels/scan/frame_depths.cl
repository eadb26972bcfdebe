// How far a dark frame reaches into a page: along each row from the left, along each row
// from the right, along each column from the top, and along each column from the bottom.
//
// Each line gets two numbers. The first is where the paper begins, or the line's length if it never
// does. The second is the place of the first light pixel that follows a dark one, or that length.

#include "prelude/plane.cl"
#include "scan/constants.h"

// A frame ends in a step, and a shadow fades: much of its last part is nearly as bright as `paper`.
INLINE bool is_shadow(global const uchar* first, long step, int depth, int span, int paper) {
    const int count = min(depth, span);
    int bright = 0;
    for (int at = depth - count; at < depth; ++at)
        bright += 3 * first[at * step] >= 2 * paper;
    return 3 * bright > count;
}

// The depth is -1 if what is darker than `darkest_paper` is a shadow.
INLINE int2 depth_below(global const uchar* first, long step, int length, int darkest_paper) {
    const int least_paper = max((int)LEAST_PAPER, length / 100);
    int depth = 0;
    int dark = 0;
    int mark = length;
    int at = 0;
    for (; at < length && at - depth < least_paper; ++at) {
        const int level = first[at * step];
        if (level < darkest_paper) {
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
    if (is_shadow(first, step, depth, 2 * least_paper, first[(at - 1) * step]))
        return (int2)(-1, mark);
    // A blurred edge belongs to the frame, for as long as it brightens.
    while (depth + 1 < at && first[(depth + 1) * step] - first[depth * step] > LEAST_RISE)
        ++depth;
    return (int2)(depth, mark);
}

INLINE int2 depth_along(global const uchar* first, long step, int length) {
    int2 found = depth_below(first, step, length, DARKEST_PAPER);
    if (found.x < 0)
        found = depth_below(first, step, length, DARKEST_SHADOW);
    return (int2)(max(found.x, 0), found.y);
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
        const long along = is_row ? 1 : in.info.pitch;
        const long across = is_row ? in.info.pitch : 1;
        global const uchar* start = ROW(const uchar, in, 0) + number % count * across;
        out[line] = number < count ? depth_along(start, along, length)
                                   : depth_along(start + (length - 1) * along, -along, length);
    }
}
