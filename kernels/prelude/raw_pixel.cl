// A pixel that is only moved. The host defines PIXEL_BYTES.

#pragma once

#include "plane.cl"

// As aligned as its size allows, so that it moves in the widest loads.
typedef struct __attribute__((aligned(PIXEL_BYTES & -PIXEL_BYTES))) {
    uchar bytes[PIXEL_BYTES];
} RawPixel;
