// The sums of each channel of an 8-bit picture, and then those of the Laplacian that
// image/measure/statistics.hpp defines. A group takes `group_rows` rows of up to `group_columns`.

#include "meter/layout.h"
#include "prelude/group.cl"
#include "prelude/plane.cl"

INLINE int grey_at(global const uchar* row, int x) {
    global const uchar* pixel = row + x * CHANNELS;
    return CHANNELS == 1 ? pixel[0]
                         : (9798 * pixel[0] + 19235 * pixel[1] + 3735 * pixel[2] + 16384) >> 15;
}

INLINE void measure_pixel(const InputPlane in, int x, int y, int* values) {
    global const uchar* row = ROW(const uchar, in, y);
    const int width = in.info.width;
    const int last = in.info.height - 1;
    UNROLL
    for (int c = 0; c < CHANNELS; ++c)
        values[c] = row[x * CHANNELS + c];
    values[CHANNELS] = grey_at(ROW(const uchar, in, y > 0 ? y - 1 : min(1, last)), x) +
                       grey_at(ROW(const uchar, in, y < last ? y + 1 : max(last - 1, 0)), x) +
                       grey_at(row, x > 0 ? x - 1 : min(1, width - 1)) +
                       grey_at(row, x + 1 < width ? x + 1 : max(width - 2, 0)) -
                       4 * grey_at(row, x);
}

kernel void sum_rows(global const uchar* restrict in_data, PlaneInfo in_info,
                     global MeterSums* restrict out, int group_columns, int group_rows) {
    local MeterSums all[CHANNELS + 1];
    const InputPlane in = {in_data, in_info};
    const int left = get_group_id(0) * group_columns;
    const int top = get_group_id(1) * group_rows;
    const int columns = min(group_columns, in.info.width - left);
    const int bottom = min(top + group_rows, in.info.height);
    const MeterSums none = {0, INT_MAX, INT_MIN, 0, {0, 0}};
    FOR_EACH_SHARE (c, CHANNELS + 1, 1) {
        all[c] = none;
    }
    GROUP_WAIT_FOR_LOCAL();

    int values[CHANNELS + 1];
    int lowest[CHANNELS + 1];
    int highest[CHANNELS + 1];
    int sums[CHANNELS + 1];
    ulong squares[CHANNELS + 1];
    UNROLL
    for (int c = 0; c <= CHANNELS; ++c) {
        lowest[c] = INT_MAX;
        highest[c] = INT_MIN;
        sums[c] = squares[c] = 0;
    }
    for (int y = top; y < bottom; ++y) {
        FOR_EACH_SHARE (i, columns, 1) {
            measure_pixel(in, left + i, y, values);
            UNROLL
            for (int c = 0; c <= CHANNELS; ++c) {
                lowest[c] = min(lowest[c], values[c]);
                highest[c] = max(highest[c], values[c]);
                sums[c] += values[c];
                squares[c] += (uint)(values[c] * values[c]);
            }
        }
    }
    if (MEMBER == 0 && columns > 0)
        measure_pixel(in, left, top, values);
    UNROLL
    for (int c = 0; c <= CHANNELS; ++c) {
        if (MEMBER == 0 && columns > 0)
            all[c].first = values[c];
        GROUP_LOWER(&all[c].lowest, lowest[c]);
        GROUP_RAISE(&all[c].highest, highest[c]);
        GROUP_ADD(&all[c].sum, sums[c]);
        GROUP_ADD(&all[c].squares[0], (uint)(squares[c] & 0xFFFF));
        GROUP_ADD(&all[c].squares[1], (uint)(squares[c] >> 16));
    }
    GROUP_WAIT_FOR_LOCAL();
    const int groups_across = (in.info.width + group_columns - 1) / group_columns;
    FOR_EACH_SHARE (c, columns > 0 ? CHANNELS + 1 : 0, 1) {
        out[(get_group_id(1) * groups_across + get_group_id(0)) * (CHANNELS + 1) + c] = all[c];
    }
}
