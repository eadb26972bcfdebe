// What the two kernels of expr share: `evaluate`, which gives EXPRESSION. The host defines that.

#pragma once

// The built-in functions of these names refuse mixed arguments, as in max(v, 0).
INLINE float float_pow(float base, float exponent) {
    return pow(base, exponent);
}
#undef abs
#undef pow
#undef min
#undef max
#undef clamp
#define abs(v) fabs((float)(v))
#define pow float_pow
#define min(a, b) fmin((float)(a), (float)(b))
#define max(a, b) fmax((float)(a), (float)(b))
#define clamp(v, low, high) min(max(v, low), high)

INLINE float evaluate(VARIABLES, const float x, const float y, const float w, const float h) {
    return (EXPRESSION);
}

// The kernels' loops need the integer one.
#undef min
#define min(a, b) ((a) < (b) ? (a) : (b))
