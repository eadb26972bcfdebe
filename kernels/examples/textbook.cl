// ラプラシアンフィルタ: 注目画素の8倍から、周囲8画素の値を引く。
//
// The textbook form: RGBA bytes, one item for each pixel that has all its neighbours.
// Pitfall: it checks no bounds, so a range that is rounded up to whole groups writes outside.
__kernel void laplacian(__global const uchar in[], __global uchar out[], int width) {
    const int centre = 4 * ((get_global_id(1) + 1) * width + get_global_id(0) + 1);
    for (int c = 0; c < 3; ++c) {
        int sum = 9 * in[centre + c];
        for (int dy = -1; dy <= 1; ++dy)
            for (int dx = -1; dx <= 1; ++dx)
                sum -= in[centre + 4 * (dy * width + dx) + c];
        out[centre + c] = clamp(sum, 0, 255); // 0〜255に収める
    }
}
