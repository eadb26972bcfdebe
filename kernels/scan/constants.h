// What counts as paper and as ink. Both the host and the kernels include this file.

#pragma once

enum {
    // A level. Anything darker at the picture's edge may be the scanner's frame.
    DARKEST_PAPER = 85,
    DARKEST_SHADOW = 42, // The same, where the paper fades into a shadow.
    DARKEST_MARK = 110,  // A level. Within a frame, anything darker is its noise.
    // Paper is bright for this many pixels in a row, or for a hundredth of the line if that is
    // more.
    LEAST_PAPER = 8,
    LEAST_RISE = 16,    // Levels from pixel to pixel, in the blurred edge of the paper.
    FAINTEST_INK = 24,  // Levels below the paper that lies above it and below it.
    MOST_CONTRAST = 63, // Levels. More than this is ink on any paper.
    MOST_NOISE = 24,    // Levels.
    RIM_SAMPLES = 31,   // Pixels of an edge, whose median continues it.
};
