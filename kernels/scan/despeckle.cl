// Gives each mark whose group has up to `area` pixels the colour of the nearest pixel in its row
// that is no mark: to the left if there is one, else to the right, else white or black.

#include "scan/speck.cl"

kernel void despeckle(global const uchar* restrict in_data, PlaneInfo in_info,
                      global const uchar* restrict grey_data, PlaneInfo grey_info,
                      global const uchar* restrict groups_data, PlaneInfo groups_info,
                      global uchar* restrict out_data, PlaneInfo out_info, float level, int light,
                      int area) {
    const InputPlane in = {in_data, in_info};
    const InputPlane grey = {grey_data, grey_info};
    const InputPlane groups = {groups_data, groups_info};
    const OutputPlane out = {out_data, out_info};
    const int width = out.info.width;
    global const uint* words = ROW(const uint, groups, 0);
    FOR_EACH_ROW (y, out) {
        global const sample* from = ROW(const sample, in, y);
        global const sample* greys = ROW(const sample, grey, y);
        global const uint* roots = ROW(const uint, groups, y);
        global sample* to = ROW(sample, out, y);
        FOR_EACH_COLUMN (x, width) {
            int source = x;
            if (is_mark(greys[x], level, light) && words[roots[2 * x]] <= area) {
                while (source >= 0 && is_mark(greys[source], level, light))
                    --source;
                if (source < 0)
                    for (source = x; source < width && is_mark(greys[source], level, light);)
                        ++source;
            }
            UNROLL
            for (int c = 0; c < CHANNELS; ++c) {
                to[x * CHANNELS + c] = c == COLOURS     ? from[x * CHANNELS + c]
                                       : source < width ? from[source * CHANNELS + c]
                                                        : (light ? 0 : WHITE);
            }
        }
    }
}
