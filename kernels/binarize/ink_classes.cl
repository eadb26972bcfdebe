// WEAK where the score is positive, and STRONG where it also proves ink. If `doubles`, the scores
// are first interpolated to twice the size.

#include "binarize/page.h"
#include "edges/classes.cl"

// Catmull-Rom, times 128, a quarter of the way from `own` to `next`.
INLINE int quarter_way(int previous, int own, int next, int far) {
    return 111 * own + 29 * next - 9 * previous - 3 * far;
}

INLINE uchar class_of(int score, int stored) {
    return score <= 0 ? 0 : stored % 2 ? STRONG : WEAK;
}

INLINE int score_of(int stored) {
    return stored / 2 - SCORE_OFFSET;
}

// A column of work is a pixel of the input.
kernel void ink_classes(global const uchar* restrict in_data, PlaneInfo in_info,
                        global uchar* restrict out_data, PlaneInfo out_info, int doubles) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        global const ushort* here = ROW(const ushort, in, y >> doubles);
        global uchar* to = ROW(uchar, out, y);
        if (!doubles) {
            FOR_EACH_COLUMN (x, in.info.width)
                to[x] = class_of(score_of(here[x]), here[x]);
            continue;
        }
        const int toward = y % 2 ? 1 : -1;
        global const ushort* previous = BORDER_ROW(ushort, in, y / 2 - toward);
        global const ushort* next = BORDER_ROW(ushort, in, y / 2 + toward);
        global const ushort* far = BORDER_ROW(ushort, in, y / 2 + 2 * toward);
        FOR_EACH_COLUMN (x, in.info.width) {
            int row[5];
            UNROLL
            for (int k = 0; k < 5; ++k) {
                row[k] = quarter_way(score_of(previous[x + k - 2]), score_of(here[x + k - 2]),
                                     score_of(next[x + k - 2]), score_of(far[x + k - 2]));
            }
            to[2 * x] = class_of(quarter_way(row[3], row[2], row[1], row[0]), here[x]);
            to[2 * x + 1] = class_of(quarter_way(row[1], row[2], row[3], row[4]), here[x]);
        }
    }
}
