// What this compiler offers beyond OpenCL C 1.2. Every use has a portable fallback.

#pragma once

#ifdef SIMULATED
// Oclgrind cannot run what inlining leaves of a `restrict` or of a returned struct.
#define INLINE static __attribute__((noinline))
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNROLL _Pragma("unroll")
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

// OpenCL's vectors end at 16 lanes, which fills half of an AVX2 register with bytes. Clang has
// wider ones, and conversions and shuffles that become single instructions.
#if defined(__has_builtin) && (defined(__x86_64__) || defined(__aarch64__))
#if __has_builtin(__builtin_elementwise_min)
#define CLANG_VECTORS
#endif
#endif
