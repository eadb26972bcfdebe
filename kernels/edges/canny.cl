// What the passes of the Canny detector hand to each other.

#pragma once

#include "edges/classes.cl"
#include "prelude/pixels.cl"

// A slope is its magnitude times 4, plus the direction in which it runs. A float's bits stand in
// the order of its size, so there the direction takes the place of the last two.
#if SAMPLE_TYPE == SAMPLE_U8
#define SLOPE ushort
#else
#define SLOPE uint
#endif
#define ACROSS 0
#define DOWN 1
#define DOWN_RIGHT 2
#define DOWN_LEFT 3
