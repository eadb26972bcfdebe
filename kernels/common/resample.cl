// The number type of resizing. The host defines PRECISE where float would not keep a sample within
// one value: for very many taps, and for 16-bit colours over nearly cancelling alphas.

#pragma once

#include "prelude/vector.cl"

// A weight is a float and what that float leaves out.
#if defined(PRECISE) && defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#define WEIGHT(at) ((double)(at).x + (at).y)
#else
#define REAL float
#define WEIGHT(at) ((at).x)
#endif
