// Arithmetic on 16-bit lanes, for the CPU shape, where FIXED_POINT says that it pays.
//
// scaled(v, factor) is v * factor / 2^15, rounded. midpoint(a, b) is the mean of two numbers that
// are not negative, rounded up.

#pragma once

#include "vector.cl"

// LLVM does not find these instructions by itself, and inline assembly crashes PoCL 5 and 6.
#if defined(CLANG_VECTORS) && defined(__AVX2__)
#if __has_builtin(__builtin_ia32_pmulhrsw256) && __has_builtin(__builtin_ia32_pavgw256)
#define FIXED_POINT
typedef short __attribute__((vector_size(32))) x86_shorts;
#define X86(name, a, b)                                                                            \
    __builtin_astype(name(__builtin_astype(a, x86_shorts), __builtin_astype(b, x86_shorts)),       \
                     short16)
#define scaled(v, factor) X86(__builtin_ia32_pmulhrsw256, v, (short16)(factor))
#define midpoint(a, b) X86(__builtin_ia32_pavgw256, a, b)
#endif
#endif

// These give the same bits, but are slower than float. They let Oclgrind check the same code.
#ifndef FIXED_POINT
#define scaled(v, factor) TO(short, (TO(int, v) * (int)(factor) + 16384) >> 15)
#define midpoint(a, b) TO(short, (TO(int, a) + TO(int, b) + 1) >> 1)
#ifdef SIMULATED
#define FIXED_POINT
#endif
#endif

// v / 2^bits, with ties to even.
INLINE short16 shifted_to_nearest(short16 v, short bits) {
    return (v + (short)((1 << (bits - 1)) - 1) + (v >> bits & (short)1)) >> bits;
}

INLINE uchar16 saturated(short16 v) {
    const short16 least = v < (short)0 ? (short16)(0) : v;
    return TO(uchar, least > (short)255 ? (short16)(255) : least);
}
