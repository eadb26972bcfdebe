// Each pixel's score, as page.h describes it.

#include "binarize/page.h"
#include "edges/classes.cl"

// The depth that proves a mark to be ink. It is less in a shadow, as all contrast is.
INLINE int least_depth(int paper, int grain, int stain, int faintest) {
    return max(min(max(4 * grain + 3, stain), 3 * paper / 10), max(faintest * paper / 100, 6));
}

// In quarter levels. The edge of a dark stroke is about halfway down to its `peak`. A faint stroke
// is uneven and would break there, so its edge moves up to a fifth of the way.
INLINE int edge_depth(int paper, int grain, int peak) {
    const int share = 52 + min(176 * peak / max(paper, 1), 88);
    return (share * peak + (256 - share) * grain) / 64;
}

kernel void ink_scores(global const uchar* restrict levels_data, PlaneInfo levels_info,
                       global const uchar* restrict ground_data, PlaneInfo ground_info,
                       global const uchar* restrict paper_data, PlaneInfo paper_info,
                       global const uchar* restrict depth_data, PlaneInfo depth_info,
                       global const uchar* restrict blur_data, PlaneInfo blur_info,
                       global const uchar* restrict grain_data, PlaneInfo grain_info,
                       global const uchar* restrict own_peak_data, PlaneInfo own_peak_info,
                       global const uchar* restrict wide_peak_data, PlaneInfo wide_peak_info,
                       global const uchar* restrict near_print_data, PlaneInfo near_print_info,
                       global const uchar* restrict classes_data, PlaneInfo classes_info,
                       global const uchar* restrict labels_data, PlaneInfo labels_info,
                       global const int* restrict tones, global uchar* restrict out_data,
                       PlaneInfo out_info, int faintest) {
    const InputPlane levels = {levels_data, levels_info};
    const InputPlane grounds = {ground_data, ground_info};
    const InputPlane papers = {paper_data, paper_info};
    const InputPlane depths = {depth_data, depth_info};
    const InputPlane blurs = {blur_data, blur_info};
    const InputPlane grains = {grain_data, grain_info};
    const InputPlane own_peaks = {own_peak_data, own_peak_info};
    const InputPlane wide_peaks = {wide_peak_data, wide_peak_info};
    const InputPlane near_print = {near_print_data, near_print_info};
    const InputPlane classes = {classes_data, classes_info};
    const InputPlane labels = {labels_data, labels_info};
    const OutputPlane out = {out_data, out_info};
    const PageTones page = *(global const PageTones*)tones;
    FOR_EACH_ROW (y, out) {
        FOR_EACH_COLUMN (x, out.info.width) {
            const int level = ROW(const uchar, levels, y)[x];
            const int ground = ROW(const uchar, grounds, y)[x];
            const int print = ROW(const uchar, near_print, y)[x];
            int score = 2 * (page.paper + ground) - 4 * level;
            bool is_proof = true;
            // Print on a solid area keeps some paper around it, so that it can still be read.
            if (is_joined(classes, labels, x, y) || (print > 0 && 4 * ground >= 3 * print)) {
                const int paper = ROW(const uchar, papers, y)[x];
                const int depth = ROW(const uchar, depths, y)[x];
                const int grain = ROW(const uchar, grains, y)[x];
                const int own = ROW(const uchar, own_peaks, y)[x];
                const int wide = ROW(const uchar, wide_peaks, y)[x];
                const int least = least_depth(paper, grain, page.stain, faintest);
                // Pencil beside print goes by its own depth, unless JPEG's ripples could be as
                // deep.
                const int peak = 3 * own < wide && own > least + wide / 12 ? own : wide;
                // Sharpening opens the loops of blurred letters, and keeps their hairlines.
                const int sharpened = paper - level + depth - ROW(const uchar, blurs, y)[x];
                const int threshold = max(edge_depth(paper, grain, peak), 12 * least / 5);
                // Without the cap, doubling would make a crisp stroke bolder.
                score = min(4 * sharpened - threshold, 2 * threshold);
                if (3 * level < paper)
                    score = max(score, 1);
                // Smoothing leaves little of a single dark pixel.
                is_proof = depth > least || 2 * level < paper - 2 * least;
            }
            if (level < page.black) {
                score = max(score, 4 * (page.black - level));
                is_proof = true;
            }
            ROW(ushort, out, y)[x] = 2 * (score + SCORE_OFFSET) + is_proof;
        }
    }
}
