// Bicubic interpolation at evenly spaced places. `steps` has the x and y of the first place, of a
// step to the right and of a step down. They have 40 binary places, since a float would be a
// hundredth of a pixel off at the end of a long row.

#include "prelude/one_pixel.cl"

#ifdef WEIGHTED
#define COLOUR_LANES (CHANNELS == 2 ? (int4)(-1, 0, 0, 0) : (int4)(-1, -1, -1, 0))
INLINE float4 weighted(float4 pixel) {
    return COLOUR_LANES ? pixel * alpha_of(pixel) : pixel;
}
INLINE float4 straight(float4 sum) {
    return COLOUR_LANES ? sum / fmax(alpha_of(sum), LEAST_ALPHA) : sum;
}
#else
#define weighted(pixel) (pixel)
#define straight(sum) (sum)
#endif

// The Catmull-Rom weights of the four samples around `place`.
INLINE float4 weights_at(long place) {
    const float t = (float)((int)(place >> 16) & 0xFFFFFF) * 0x1p-24f;
    return (((float4)(-0.5f, 1.5f, -1.5f, 0.5f) * t + (float4)(1, -2.5f, 2, -0.5f)) * t +
            (float4)(-0.5f, 0, 0.5f, 0)) *
               t +
           (float4)(0, 1, 0, 0);
}

INLINE float4 sum_inside(const InputPlane in, int left, int top, float4 across, float4 down) {
    const float weights[4] = {down.x, down.y, down.z, down.w};
    global const uchar* first = ROW(const uchar, in, top);
    float4 sum = 0;
    UNROLL
    for (int r = 0; r < 4; ++r) {
        global const sample* row = (global const sample*)(first + r * (size_t)in.info.pitch);
#if CHANNELS == 1
        sum += weights[r] * (float4)(row[left], row[left + 1], row[left + 2], row[left + 3]);
#else
        sum += weights[r] * (across.x * weighted(pixel_at(row, left)) +
                             across.y * weighted(pixel_at(row, left + 1)) +
                             across.z * weighted(pixel_at(row, left + 2)) +
                             across.w * weighted(pixel_at(row, left + 3)));
#endif
    }
    const float4 terms = sum * across;
    return CHANNELS == 1 ? (float4)(terms.x + terms.y + terms.z + terms.w) : sum;
}

INLINE float4 sum_at_edge(const InputPlane in, int left, int top, float4 across, float4 down,
                          float4 fill, int border) {
    const float weights[8] = {across.x, across.y, across.z, across.w,
                              down.x,   down.y,   down.z,   down.w};
    float4 sum = 0;
    for (int k = 0; k < 16; ++k) {
        const int x = resolve(left + k % 4, in.info.width, border);
        const int y = resolve(top + k / 4, in.info.height, border);
        sum += weights[k % 4] * weights[4 + k / 4] *
               weighted(x < 0 || y < 0 ? fill : pixel_at(ROW(const sample, in, y), x));
    }
    return sum;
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
            const int left = (int)(u >> 40) - 1;
            const int top = (int)(v >> 40) - 1;
            float4 pixel = background;
            if (left >= 0 && top >= 0 && left + 4 <= in.info.width && top + 4 <= in.info.height)
                pixel = straight(sum_inside(in, left, top, weights_at(u), weights_at(v)));
            else if (extends_edges ||
                     (left > -4 && top > -4 && left < in.info.width && top < in.info.height))
                pixel =
                    straight(sum_at_edge(in, left, top, weights_at(u), weights_at(v), background,
                                         extends_edges ? BORDER_CLAMP : BORDER_ZERO));
            put_pixel(to, x, pixel);
        }
    }
}
