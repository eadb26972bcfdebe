// A row as vectors of WIDTH samples in their natural order, for arithmetic in int or float. A GPU's
// vectors are short, since its float registers are per lane and neighbouring items read on from it.
//
// `ints` hold samples as they are stored, so those of a float picture are the floats' bits. A
// kernel that only moves them, and computes between to_floats and quantize, serves every sample
// type.
//
// A pointer `at` is always a multiple of WIDTH samples into its row.

#pragma once

#include "sample.cl"

// BY_LANE_WITH(f, a, b) lists f(k, a, b) for each lane k, and BY_LANE(f) lists f(k).
#ifdef SHAPE_GPU
#define WIDTH 4
#define BY_LANE_WITH(f, a, b) f(0, a, b), f(1, a, b), f(2, a, b), f(3, a, b)
#define REVERSED(v) (v).s3210
#else
#define WIDTH 16
#define BY_LANE_WITH(f, a, b)                                                                      \
    f(0, a, b), f(1, a, b), f(2, a, b), f(3, a, b), f(4, a, b), f(5, a, b), f(6, a, b),            \
        f(7, a, b), f(8, a, b), f(9, a, b), f(10, a, b), f(11, a, b), f(12, a, b), f(13, a, b),    \
        f(14, a, b), f(15, a, b)
#define REVERSED(v) (v).sfedcba9876543210
#endif
#define WITH_LANE(k, f, unused) f(k)
#define BY_LANE(f) BY_LANE_WITH(WITH_LANE, f, 0)

#define VEC(type) JOIN(type, WIDTH)
typedef VEC(int) ints;
typedef VEC(uint) uints;
typedef VEC(float) floats;

#if defined(CLANG_VECTORS) && !defined(SHAPE_GPU)
// PoCL's vload reads lane by lane, and LLVM does not always put the lanes together again.
#define LOAD(at)                                                                                   \
    ({                                                                                             \
        __typeof__(vload16(0, at)) LOAD_result;                                                    \
        __builtin_memcpy(&LOAD_result, at, sizeof(LOAD_result));                                   \
        LOAD_result;                                                                               \
    })
#else
#define LOAD(at) VEC(vload)(0, at)
#endif
#define STORE(at, v) VEC(vstore)(v, 0, at)
#define AS(type, v) VEC(JOIN(as_, type))(v)
#ifdef CLANG_VECTORS
#define TO(type, v) __builtin_convertvector(v, VEC(type))
#else
#define TO(type, v) VEC(JOIN(convert_, type))(v)
#endif

#define ITSELF(k) k
#define LANE_INDEX ((ints)(BY_LANE(ITSELF)))
#define FOR_EACH_VECTOR(i, output) FOR_EACH_STEP (i, (output).info.width * CHANNELS, WIDTH)

#if defined(FLOAT_SAMPLES) && defined(SHAPE_GPU)
INLINE ints load_ints(global const sample* at, int shift) {
    global const int4* fours = (global const int4*)at + (shift >> 2);
    const int part = shift & 3;
    const int4 low = fours[0];
    if (part == 0)
        return low;
    const int4 high = fours[1];
    return part == 1   ? (int4)(low.yzw, high.x)
           : part == 2 ? (int4)(low.zw, high.xy)
                       : (int4)(low.w, high.xyz);
}
#elif defined(FLOAT_SAMPLES)
INLINE ints load_ints(global const sample* at, int shift) {
    return AS(int, LOAD(at + shift));
}
#elif !defined(SHAPE_GPU)
INLINE ints load_ints(global const sample* at, int shift) {
    return TO(int, LOAD(at + shift));
}
#elif SAMPLE_TYPE == SAMPLE_U8
typedef uint packed_vector;
INLINE ints unpack(packed_vector word) {
    return as_int4((uint4)(word) >> (uint4)(0, 8, 16, 24) & 255u);
}
INLINE ints load_ints(global const sample* at, int shift) {
    return unpack(word_after(at, shift));
}
#else
typedef uint2 packed_vector;
INLINE ints unpack(packed_vector words) {
    return as_int4(words.xxyy >> (uint4)(0, 16, 0, 16) & 65535u);
}
INLINE ints load_ints(global const sample* at, int shift) {
    return unpack((uint2)(word_after(at, 2 * shift), word_after(at, 2 * shift + 4)));
}
#endif

// For values within 0..WHITE.
INLINE floats to_floats(ints v) {
#ifdef FLOAT_SAMPLES
    return AS(float, v);
#elif defined(SHAPE_GPU)
    // A GPU converts at a quarter of the rate at which it adds.
    return AS(float, v | as_int(INTEGER_FLOATS)) - INTEGER_FLOATS;
#else
    return TO(float, v);
#endif
}

INLINE floats load_floats(global const sample* at, int shift) {
    return to_floats(load_ints(at, shift));
}

// For values within 0..WHITE.
INLINE void store_ints(global sample* at, ints v) {
#ifdef FLOAT_SAMPLES
    *(global ints*)at = v;
#else
    *(global VEC(SAMPLE)*)at = TO(SAMPLE, v);
#endif
}

// Unlike fmax and fmin these are one instruction on a CPU. A NaN in `a` gives `b`.
#ifdef SHAPE_GPU
#define larger fmax
#define smaller fmin
#else
INLINE floats larger(floats a, floats b) {
    return a > b ? a : b;
}
INLINE floats smaller(floats a, floats b) {
    return a < b ? a : b;
}
#endif

#ifdef FLOAT_SAMPLES
#define STORED_WHITE as_int(1.0f)
#define quantize(v) AS(int, v)
#else
#define STORED_WHITE WHITE
// Rounded to nearest, ties to even, and saturated.
INLINE ints quantize(floats v) {
    return AS(int, smaller(larger(v, (floats)(0)), (floats)(WHITE)) + INTEGER_FLOATS) & WHITE;
}
#endif

// -1 in the lanes that are neither infinite nor NaN.
INLINE ints are_finite(floats v) {
    return (AS(int, v) & 0x7F800000) != 0x7F800000;
}

// -1 in the lanes that hold alpha, and 0 in the others.
#define ALPHA_LANES (LANE_INDEX % CHANNELS == (HAS_ALPHA ? CHANNELS - 1 : -1))

// In each lane, the alpha of that lane's pixel.
#if WIDTH == 4
#define ALPHA_OF(v) (CHANNELS == 2 ? (v).s1133 : (v).s3333)
#else
#define ALPHA_OF(v) (CHANNELS == 2 ? (v).s1133557799bbddff : (v).s33337777bbbbffff)
#endif

// With WEIGHTED defined, these turn colours into colours times alpha, and sums of those back.
#ifdef WEIGHTED
#define PREMULTIPLY(v) (ALPHA_LANES ? (v) : (v)*ALPHA_OF(v))
#define UNPREMULTIPLY(v, least_alpha)                                                              \
    (ALPHA_LANES ? (v) : (v) / larger(ALPHA_OF(v), (floats)(least_alpha)))
#else
#define PREMULTIPLY(v) (v)
#define UNPREMULTIPLY(v, least_alpha) (v)
#endif

// Within a few units of the last place.
INLINE floats square_root(floats v) {
#if NVIDIA_CAPABILITY > 0
    return native_sqrt(v);
#else
    return sqrt(v);
#endif
}

// 2^v for v < 127, within 2e-7 of it. PoCL's own exp2 is a call for each few lanes.
INLINE floats power_of_two(floats v) {
#if NVIDIA_CAPABILITY > 0
    return native_exp2(v);
#elif defined(SHAPE_GPU)
    return exp2(v);
#else
    const floats bounded = larger(v, (floats)(-100));
    const floats shifted = bounded + 1.5f * INTEGER_FLOATS;
    const floats t = bounded - (shifted - 1.5f * INTEGER_FLOATS);
    // The series of e^(t ln 2), for t within a half of zero.
    const floats rest =
        1 + t * (0.69314718f +
                 t * (0.24022651f +
                      t * (0.05550411f + t * (0.00961813f + t * (0.00133336f + t * 0.00015404f)))));
    return AS(float, AS(int, rest) + (AS(int, shifted) << 23));
#endif
}
