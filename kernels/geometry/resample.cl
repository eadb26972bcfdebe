// The number type of resizing. The host defines PRECISE where float would not keep a sample within
// one value: for very many taps, and for 16-bit colours over nearly cancelling alphas.
//
// With FIXED_POINT the arithmetic is Pillow's: weights are whole multiples of 2^-22, and each half
// of the work rounds to 8 bits.

#pragma once

#include "prelude/vector.cl"

// A weight is a float and what that float leaves out.
#if defined(FIXED_POINT)
#define REAL int
#define WEIGHT(at) ((int)(at).x)
#elif defined(PRECISE) && defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#define WEIGHT(at) ((double)(at).x + (at).y)
#else
#define REAL float
#define WEIGHT(at) ((at).x)
#endif

typedef VEC(REAL) reals;

#if defined(FIXED_POINT)
// Oclgrind gets a scalar bound wrong for a vector of integers.
#define NARROWED(type, sum) min(max(((sum) + (1 << 21)) >> 22, (type)(0)), (type)(WHITE))
#define TIMES_ALPHA(colour, alpha) (((colour) * (alpha) + 128) * 257 >> 16)
#elif defined(FLOAT_SAMPLES)
#define NARROWED(type, sum) (sum)
#else
#define NARROWED(type, sum) clamp(sum, (REAL)0, (REAL)WHITE)
#endif
#ifndef FIXED_POINT
#define TIMES_ALPHA(colour, alpha) ((colour) * ((alpha) * ((REAL)1 / WHITE)))
#endif

// With three channels the fourth lane is the next pixel's, and is not stored.
#if CHANNELS == 1
#define PIXEL REAL
#elif CHANNELS == 2
#define PIXEL JOIN(REAL, 2)
#else
#define PIXEL JOIN(REAL, 4)
#endif

INLINE PIXEL load_pixel(global const sample* row, int x) {
#if CHANNELS == 1
    PIXEL value = row[x];
#elif CHANNELS == 2
    PIXEL value = JOIN(convert_, PIXEL)(((global const JOIN(SAMPLE, 2)*)row)[x]);
#elif defined(SHAPE_GPU) && defined(FIXED_POINT)
    PIXEL value = load_ints(row, x * CHANNELS);
#elif defined(SHAPE_GPU)
    PIXEL value = JOIN(convert_, PIXEL)(load_floats(row, x * CHANNELS));
#else
    PIXEL value = JOIN(convert_, PIXEL)(vload4(0, row + x * CHANNELS));
#endif
#if defined(WEIGHTED) && CHANNELS == 2
    value.x = TIMES_ALPHA(value.x, value.y);
#elif defined(WEIGHTED)
    value.xyz = TIMES_ALPHA(value.xyz, value.w);
#endif
    return value;
}

// Where a window is 0, as Lanczos's is at whole distances, an infinite float must not count.
#define IS_IDLE(weight) (SAMPLE_TYPE == SAMPLE_F32 && fabs((float)(weight)) < 1e-9f)
