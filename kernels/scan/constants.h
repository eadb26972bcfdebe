// What counts as paper and as ink. Both the host and the kernels include this file.

#pragma once

enum {
    DARKEST_PAPER = 85, // A level. Anything darker at the picture's edge is the scanner's frame.
    LEAST_PAPER = 8,    // Pixels in a row. Fewer bright ones are dust on the frame.
    LEAST_RISE = 16,    // Levels from pixel to pixel, in the blurred edge of the paper.
    FAINTEST_INK = 24,  // Levels below the paper that lies above it and below it.
};
