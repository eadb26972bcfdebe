// Finds the connected groups of marks in a grey picture, in three rounds. Each mark gets two words:
// the label of its group's root, and in that root the group's size, counted until it is past
// `area`. A fourth round puts the size past `area` for each group with a pixel that has, within
// `apart`, over one and a half times as many marks of other groups.

#include "prelude/forest.cl"
#include "scan/speck.cl"

INLINE bool has_neighbour(const InputPlane in, global const uint* words, uint pitch, int x, int y,
                          float level, int light, uint size, int apart) {
    const uint root = words[y * pitch + 2 * x];
    uint others = 0;
    for (int v = max(y - apart, 0); v <= min(y + apart, in.info.height - 1); ++v) {
        global const sample* row = ROW(const sample, in, v);
        for (int u = max(x - apart, 0); u <= min(x + apart, in.info.width - 1); ++u)
            if (is_mark(row[u], level, light) && words[v * pitch + 2 * u] != root &&
                2 * ++others > 3 * size)
                return true;
    }
    return false;
}

kernel void count_marks(global const uchar* restrict in_data, PlaneInfo in_info,
                        global uchar* restrict out_data, PlaneInfo out_info, float level, int light,
                        int area, int apart, int round) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    global uint* words = ROW(uint, out, 0);
    const uint pitch = out.info.pitch / sizeof(uint);
    FOR_EACH_ROW (y, out) {
        global const sample* here = ROW(const sample, in, y);
        global const sample* above = ROW(const sample, in, max(y - 1, 0));
        FOR_EACH_COLUMN (x, out.info.width) {
            if (!is_mark(here[x], level, light))
                continue;
            const uint own = y * pitch + 2 * x + 1;
            const bool west = x > 0 && is_mark(here[x - 1], level, light);
            const bool north = y > 0 && is_mark(above[x], level, light);
            if (round == 0) {
                words[own - 1] = north ? own - pitch : west ? own - 2 : own;
                words[own] = 0;
            } else if (round == 1) {
                // Neighbours that touch each other are joined through one another.
                const bool north_west = x > 0 && y > 0 && is_mark(above[x - 1], level, light);
                if (north && west && !north_west)
                    unite(words, own, own - 2);
                if (!north && !west && north_west)
                    unite(words, own, own - pitch - 2);
                if (!north && y > 0 && x + 1 < out.info.width &&
                    is_mark(above[x + 1], level, light))
                    unite(words, own, own - pitch + 2);
            } else if (round == 2) {
                const uint root = root_of(words, own);
                atomic_min(words + own - 1, root);
                if (atomic_or(words + root, 0) <= area)
                    atomic_inc(words + root);
            } else {
                global uint* size = words + words[own - 1];
                const uint count = atomic_or(size, 0);
                if (count <= area &&
                    has_neighbour(in, words, pitch, x, y, level, light, count, apart))
                    atomic_max(size, (uint)area + 1);
            }
        }
    }
}
