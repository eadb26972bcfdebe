// What hysteresis takes and gives.

#pragma once

#include "prelude/sample.cl"

// The class of a pixel, in a byte.
#define WEAK 1
#define STRONG 2

// The label of the weak pixels that are joined to a strong one.
#define JOINED 0

INLINE bool is_joined(const InputPlane classes, const InputPlane labels, int x, int y) {
    const int kind = ROW(const uchar, classes, y)[x];
    return kind == STRONG || (kind == WEAK && ROW(const uint, labels, y)[x] == JOINED);
}
