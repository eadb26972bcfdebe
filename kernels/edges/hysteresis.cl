// Complete hysteresis in three rounds, however long an edge is: a forest over the weak pixels, in
// which JOINED is the root of all that touch a strong one. Only weak pixels have labels.

#include "edges/classes.cl"
#include "prelude/forest.cl"

kernel void hysteresis(global const uchar* restrict classes_data, PlaneInfo classes_info,
                       global uchar* restrict out_data, PlaneInfo out_info, int round) {
    const InputPlane classes = {classes_data, classes_info};
    const OutputPlane out = {out_data, out_info};
    global uint* labels = ROW(uint, out, 0);
    const uint pitch = out.info.pitch / sizeof(uint);
    FOR_EACH_ROW (y, out) {
        global const uchar* row = ROW(const uchar, classes, y);
        FOR_EACH_STEP (first, out.info.width, 16) {
            const ulong2 sixteen = *(global const ulong2*)(row + first);
            if (((sixteen.x | sixteen.y) & 0x0101010101010101ul * WEAK) == 0)
                continue;
            for (int x = first; x < min(first + 16, out.info.width); ++x) {
                if (row[x] != WEAK)
                    continue;
                const uint own = y * pitch + x + 1;
                if (round == 0) {
                    int near = 0;
                    for (int k = 0; k < 9; ++k)
                        near |= BORDER_ROW(uchar, classes, y + k / 3 - 1)[x + k % 3 - 1];
                    labels[own - 1] = near & STRONG ? JOINED : own;
                } else if (round == 1) {
                    for (int k = 0; k < 4; ++k) // The neighbours that come before this pixel.
                        if (BORDER_ROW(uchar, classes, y + k / 3 - 1)[x + k % 3 - 1] == WEAK)
                            unite(labels, own, own + (k / 3 - 1) * pitch + k % 3 - 1);
                } else {
                    atomic_min(labels + own - 1, root_of(labels, own));
                }
            }
        }
    }
}
