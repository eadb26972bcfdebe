// For each row, how many pixels at its left end and at its right end are background. That is
// `color`, or if `uses_corners` the colour that most corners of the picture have.

#include "prelude/one_pixel.cl"

// All that is transparent looks alike, and so does NaN.
INLINE bool is_like(float4 pixel, float4 background, float tolerance) {
    if (HAS_ALPHA && alpha_of(background) == 0)
        return alpha_of(pixel) <= tolerance;
    const float4 apart = pixel - background;
    const int4 near = (apart <= tolerance) & (-apart <= tolerance) | (pixel == background) |
                      (pixel != pixel) & (background != background);
    return (near.x & near.y & near.z & near.w) != 0;
}

INLINE float4 commonest_corner(const InputPlane in, float tolerance) {
    float4 corners[4];
    for (int k = 0; k < 4; ++k)
        corners[k] = pixel_at(ROW(const sample, in, k / 2 * (in.info.height - 1)),
                              k % 2 * (in.info.width - 1));
    int best = 0;
    int most = 0;
    for (int k = 0; k < 4; ++k) {
        int votes = 0;
        for (int other = 0; other < 4; ++other)
            votes += is_like(corners[other], corners[k], tolerance);
        best = votes > most ? k : best;
        most = max(votes, most);
    }
    return corners[best];
}

kernel void blank_ends(global const uchar* restrict in_data, PlaneInfo in_info,
                       global int* restrict out, global const float* restrict color,
                       int uses_corners, float tolerance) {
    const InputPlane in = {in_data, in_info};
    const int width = in.info.width;
    const float4 background = uses_corners ? commonest_corner(in, tolerance)
                                           : (float4)(color[0], color[1], color[2], color[3]);
    FOR_EACH_COLUMN (y, in.info.height) {
        global const sample* row = ROW(const sample, in, y);
        int left = 0;
        while (left < width && is_like(pixel_at(row, left), background, tolerance))
            ++left;
        int right = left == width ? width : 0;
        while (right < width && is_like(pixel_at(row, width - 1 - right), background, tolerance))
            ++right;
        out[2 * y] = left;
        out[2 * y + 1] = right;
    }
}
