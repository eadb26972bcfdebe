// What the passes of binarize hand to each other. Both the host and the kernels include this file.
//
// The ground is the page with its strokes closed over: paper, or the inside of a solid area. A
// pixel's depth is how much darker it is than its paper, and the grain is the depth of blank paper.

#pragma once

// Levels that hold for a whole page.
typedef struct {
    int paper;
    int dark;  // Ground below this is a shadow or a solid area.
    int stain; // Stains, and print that shows through, are no deeper.
    int black; // On a page that is mostly of its darkest level, all below this is ink. Else 0.
} PageTones;

// A score is by how many quarter levels a pixel is darker than its threshold. It is stored as
// 2 * (score + SCORE_OFFSET), plus 1 if the pixel is deep enough to prove that its mark is ink.
enum { SCORE_OFFSET = 2048 };
