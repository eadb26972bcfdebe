// Canny's edges in three kernels, for canny.recipe.
//
// Pitfall: an edge grows by one pixel a launch, so `grow` must be repeated.

#define AT(picture, x, y) picture[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)]

// Sobel's gradient. Its size is the picture, and its angle in degrees goes apart.
kernel void slope(global const uchar* in, global float* magnitude, global float* angle, int width,
                  int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    float dx = 0, dy = 0;
    for (int k = -1; k <= 1; ++k) {
        dx += (k == 0 ? 2 : 1) * (AT(in, x + 1, y + k) - AT(in, x - 1, y + k));
        dy += (k == 0 ? 2 : 1) * (AT(in, x + k, y + 1) - AT(in, x + k, y - 1));
    }
    magnitude[y * width + x] = fabs(dx) + fabs(dy);
    angle[y * width + x] = degrees(atan2(dy, dx));
}

// Keeps the ridges: those above `high` as the picture, and those above `low` in `weak`.
kernel void thin(global const float* in, global const float* angle, global uchar* out,
                 global uchar* weak, int width, int height, float low, float high) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int sector = (int)round(angle[y * width + x] / 45) & 3;
    const int dx = sector < 2 ? 1 : 2 - sector, dy = sector > 0;
    const float here = in[y * width + x];
    const bool is_ridge = here > AT(in, x - dx, y - dy) && here >= AT(in, x + dx, y + dy);
    out[y * width + x] = is_ridge && here > high ? 255 : 0;
    weak[y * width + x] = is_ridge && here > low ? 255 : 0;
}

// A weak pixel that touches an edge joins it.
kernel void grow(global const uchar* in, global const uchar* weak, global uchar* out, int width,
                 int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    uchar near = 0;
    for (int k = 0; k < 9; ++k)
        near |= AT(in, x + k % 3 - 1, y + k / 3 - 1);
    out[y * width + x] = near & weak[y * width + x];
}
