// How the deflate kernels' arrays are laid out. Both the host and the kernels include this file.
//
// A block is some rows that are compressed together: a TIFF's strip, or a part of a PNG's stream. A
// line is a row as it is deflated, with any predictor applied. A run is lines that follow one
// another in an array: those of a block, or a sample of them. A group codes a band of a run as one
// deflate block with codes of its own, and an item takes a segment of that band.
//
// No result depends on the size of a group or the order of its items, so every device gives the
// same bytes.

#pragma once

enum {
    SEGMENT_BYTES = 256,
    BAND_SEGMENTS = 256,
    BAND_BYTES = SEGMENT_BYTES * BAND_SEGMENTS,
    // Each run is followed by this many bytes, which may be read.
    RUN_SLACK = 16,
    WINDOW = 32768, // The greatest distance of a match.
    PREDICTORS = 5,
    STRETCH_BYTES = 1024,  // A very long line is sampled in stretches of so many.
    LITERAL_SYMBOLS = 286, // Bytes, the end of a block, and lengths.
    DISTANCE_SYMBOLS = 30,
    SYMBOLS = LITERAL_SYMBOLS + DISTANCE_SYMBOLS,
};

// What `parse` finds. Its array has a Band for each band, and then the tokens of each.
typedef struct {
    unsigned bytes; // Once it is coded.
    // Its shares of the two sums of its run's Adler-32.
    unsigned sum;
    unsigned weighted_sum;
    unsigned literals;            // How many different bytes it codes as such.
    unsigned far_savings;         // About how many bytes its matches from afar have saved.
    unsigned unused[7];           // The tokens are aligned to 32 bytes.
    unsigned codes[SYMBOLS];      // Each is bits << 4 | count, with the first bit lowest.
    unsigned bits[BAND_SEGMENTS]; // Of each segment.
} Band;

// The array of `pack` begins with its length in bytes, in 16 bytes. A PackedBlock for each block
// follows, and then their bytes.
typedef struct {
    unsigned offset;
    unsigned bytes;
    unsigned adler;
    // If not 0, the host must compress it. Its bytes are then its rows as the file stores them,
    // after the row above them in a PNG.
    unsigned is_left_to_host;
} PackedBlock;
