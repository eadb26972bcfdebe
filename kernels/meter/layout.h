// What `sum_rows` gives. Both the host and the kernel include this file.

#pragma once

// The most pixels that a group takes, so that no sum passes 32 bits.
enum { METER_PIXELS = 4096 * 4 };

// Of one channel or of the Laplacian, over one group's pixels. The squares are in two halves:
// `squares[0] + 65536 * squares[1]`.
typedef struct {
    int first;
    int lowest;
    int highest;
    int sum;
    unsigned squares[2];
} MeterSums;
