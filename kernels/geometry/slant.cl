// Bicubic interpolation at evenly spaced places. `steps` has
// the x and y of the first place, of a step to the right and of a step down. They have 40 binary
// places, since a float would be a hundredth of a pixel off at the end of a long row.

#include "prelude/one_pixel.cl"

// `signs` has the weights as they are. Where colours are weighted by alpha, `sizes` has the same
// sum with their sizes.
typedef struct {
    float4 signs;
    float4 sizes;
} Sums;

#define COLOUR_LANES (CHANNELS == 2 ? (int4)(-1, 0, 0, 0) : (int4)(-1, -1, -1, 0))

INLINE void take(Sums* sums, float weight, float4 pixel) {
#ifdef WEIGHTED
    pixel = COLOUR_LANES ? pixel * alpha_of(pixel) : pixel;
    sums->sizes += (weight < 0 ? -weight : weight) * pixel;
#endif
    sums->signs += weight * pixel;
}

// Beside an edge, negative weights can cancel nearly all alpha, and dividing by the rest would give
// wild colours. So as much of `sizes` is mixed in as keeps the divisor at half of theirs.
INLINE float4 pixel_from(Sums sums) {
#ifdef WEIGHTED
    const float part =
        fmax(0.5f - alpha_of(sums.signs) / fmax(alpha_of(sums.sizes), LEAST_ALPHA), 0.0f);
    const float4 mixed = sums.signs + part * sums.sizes;
    return COLOUR_LANES ? mixed / fmax(alpha_of(mixed), LEAST_ALPHA) : sums.signs;
#else
    return sums.signs;
#endif
}

// The Catmull-Rom weights of the four samples around `place`. As products, small ones are precise
// too.
INLINE float4 weights_at(long place) {
    const float t = (float)((int)(place >> 16) & 0xFFFFFF) * 0x1p-24f;
    const float s = 1 - t;
    return (float4)(-0.5f * t * s * s, s * (1 + t - 1.5f * t * t), t * (1 + s - 1.5f * s * s),
                    -0.5f * s * t * t);
}

INLINE float4 sum_inside(const InputPlane in, int left, int top, float4 across, float4 down) {
    const float weights[8] = {across.x, across.y, across.z, across.w,
                              down.x,   down.y,   down.z,   down.w};
    global const uchar* first = ROW(const uchar, in, top);
    Sums sums = {(float4)(0), (float4)(0)};
    UNROLL
    for (int r = 0; r < 4; ++r) {
        global const sample* row = (global const sample*)(first + r * (size_t)in.info.pitch);
#if CHANNELS == 1
        // The four columns take the four lanes.
        take(&sums, weights[4 + r],
             (float4)(row[left], row[left + 1], row[left + 2], row[left + 3]));
#else
        UNROLL
        for (int k = 0; k < 4; ++k) {
            take(&sums, weights[k] * weights[4 + r], pixel_at(row, left + k));
        }
#endif
    }
    const float4 terms = sums.signs * across;
    return CHANNELS == 1 ? (float4)(terms.x + terms.y + terms.z + terms.w) : pixel_from(sums);
}

INLINE float4 sum_at_edge(const InputPlane in, int left, int top, float4 across, float4 down,
                          float4 fill, int border) {
    const float weights[8] = {across.x, across.y, across.z, across.w,
                              down.x,   down.y,   down.z,   down.w};
    Sums sums = {(float4)(0), (float4)(0)};
    for (int k = 0; k < 16; ++k) {
        const int x = resolve(left + k % 4, in.info.width, border);
        const int y = resolve(top + k / 4, in.info.height, border);
        take(&sums, weights[k % 4] * weights[4 + k / 4],
             x < 0 || y < 0 ? fill : pixel_at(ROW(const sample, in, y), x));
    }
    return pixel_from(sums);
}

kernel void slant(global const uchar* restrict in_data, PlaneInfo in_info,
                  global uchar* restrict out_data, PlaneInfo out_info,
                  global const long* restrict steps, global const float* restrict fill,
                  int extends_edges) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    const float4 background = (float4)(fill[0], fill[1], fill[2], fill[3]);
    FOR_EACH_ROW (y, out) {
        global sample* to = ROW(sample, out, y);
        FOR_EACH_COLUMN (x, out.info.width) {
            // The last term rounds to the 24 places that the weights take.
            const long u = steps[0] + x * steps[2] + y * steps[4] + 0x8000;
            const long v = steps[1] + x * steps[3] + y * steps[5] + 0x8000;
            float4 pixel = background;
            const int left = (int)(u >> 40) - 1;
            const int top = (int)(v >> 40) - 1;
            if (left >= 0 && top >= 0 && left + 4 <= in.info.width && top + 4 <= in.info.height)
                pixel = sum_inside(in, left, top, weights_at(u), weights_at(v));
            else if (extends_edges ||
                     (left > -4 && top > -4 && left < in.info.width && top < in.info.height))
                pixel = sum_at_edge(in, left, top, weights_at(u), weights_at(v), background,
                                    extends_edges ? BORDER_CLAMP : BORDER_ZERO);
            put_pixel(to, x, pixel);
        }
    }
}
