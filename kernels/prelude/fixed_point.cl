// Arithmetic on 16-bit lanes, for the CPU shape, where FIXED_POINT says that it pays.
//
// `shorts` and `bytes` have FIXED_WIDTH lanes, which fill a register: 16, or 32 with AVX-512.
// scaled(v, factor) is v * factor / 2^15, rounded. midpoint(a, b) is the mean of two numbers that
// are not negative, rounded up.

#pragma once

#include "vector.cl"

// LLVM does not find these instructions by itself, and inline assembly crashes PoCL 5 and 6.
#if defined(CLANG_VECTORS) && defined(__AVX2__)
#if __has_builtin(__builtin_ia32_pmulhrsw256) && __has_builtin(__builtin_ia32_pavgw256)
#define FIXED_POINT
#endif
#endif

#ifdef FIXED_POINT
#ifdef __AVX512BW__
#define FIXED_WIDTH 32
#define FIXED_BITS 512
#define FIXED_ALPHA_LANES ((shorts)(TO(short, ALPHA_LANES), TO(short, ALPHA_LANES)))
#else
#define FIXED_WIDTH 16
#define FIXED_BITS 256
#endif
typedef short __attribute__((ext_vector_type(FIXED_WIDTH))) shorts;
typedef uchar __attribute__((ext_vector_type(FIXED_WIDTH))) bytes;
typedef short __attribute__((vector_size(sizeof(shorts)))) x86_shorts;
typedef shorts __attribute__((aligned(1))) unaligned_shorts;
typedef bytes __attribute__((aligned(1))) unaligned_bytes;
#define X86(name, a, b)                                                                            \
    __builtin_astype(                                                                              \
        JOIN(name, FIXED_BITS)(__builtin_astype(a, x86_shorts), __builtin_astype(b, x86_shorts)),  \
        shorts)
#define scaled(v, factor) X86(__builtin_ia32_pmulhrsw, v, (shorts)(factor))
#define midpoint(a, b) X86(__builtin_ia32_pavgw, a, b)
#define load_shorts(at) (*(local const unaligned_shorts*)(at))
#define load_widened(at) __builtin_convertvector(*(global const unaligned_bytes*)(at), shorts)
#define to_bytes(v) __builtin_convertvector(v, bytes)
#else
// These give the same bits, but are slower than float. They let Oclgrind check the same code.
#define FIXED_WIDTH 16
typedef short16 shorts;
typedef uchar16 bytes;
#define scaled(v, factor) TO(short, (TO(int, v) * (int)(factor) + 16384) >> 15)
#define midpoint(a, b) TO(short, (TO(int, a) + TO(int, b) + 1) >> 1)
#define load_shorts LOAD
#define load_widened(at) TO(short, LOAD(at))
#define to_bytes(v) TO(uchar, v)
#ifdef SIMULATED
#define FIXED_POINT
#endif
#endif

#if FIXED_WIDTH == 16
#define FIXED_ALPHA_LANES TO(short, ALPHA_LANES)
#endif

// v / 2^bits, with ties to even.
INLINE shorts shifted_to_nearest(shorts v, short bits) {
    return (v + (short)((1 << (bits - 1)) - 1) + (v >> bits & (short)1)) >> bits;
}

INLINE bytes saturated(shorts v) {
    const shorts least = v < (short)0 ? (shorts)(0) : v;
    return to_bytes(least > (short)255 ? (shorts)(255) : least);
}
