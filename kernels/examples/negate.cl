// A kernel for `clfilter apply photo.png -f negate.cl -o out.png`.
// 画素を反転する — a comment in any language is fine.
__kernel void negate(__global const uchar* in, __global uchar* out, int width, int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const int at = 4 * (y * width + x);
    for (int c = 0; c < 3; ++c)
        out[at + c] = 255 - in[at + c];
}
