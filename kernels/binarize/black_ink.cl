// Black for the marks that hold a proof of ink, and white for all else.

#include "edges/classes.cl"

kernel void black_ink(global const uchar* restrict classes_data, PlaneInfo classes_info,
                      global const uchar* restrict labels_data, PlaneInfo labels_info,
                      global uchar* restrict out_data, PlaneInfo out_info) {
    const InputPlane classes = {classes_data, classes_info};
    const InputPlane labels = {labels_data, labels_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_COLUMN (x, out.info.width)
            ROW(sample, out, y)[x] = is_joined(classes, labels, x, y) ? 0 : WHITE;
    }
}
