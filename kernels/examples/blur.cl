// A Gaussian blur in two passes, for blur.recipe.
//
// Pitfall: rounding between the passes adds to the error, so the first one writes floats. The
// second gets that buffer as it is.

float weight(int distance, float sigma) {
    return exp(-0.5f * distance * distance / (sigma * sigma));
}

kernel void rows(global const uchar4* in, global float4* out, int width, float sigma) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int radius = ceil(4 * sigma);
    float4 sum = 0;
    float total = 0;
    for (int d = -radius; d <= radius; ++d) {
        sum += weight(d, sigma) * convert_float4(in[y * width + clamp(x + d, 0, width - 1)]);
        total += weight(d, sigma);
    }
    out[y * width + x] = sum / total;
}

kernel void columns(global const float4* in, global uchar4* out, int width, int height,
                    float sigma) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int radius = ceil(4 * sigma);
    float4 sum = 0;
    float total = 0;
    for (int d = -radius; d <= radius; ++d) {
        sum += weight(d, sigma) * in[clamp(y + d, 0, height - 1) * width + x];
        total += weight(d, sigma);
    }
    out[y * width + x] = convert_uchar4_sat_rte(sum / total);
}
