// One step of heat flow by a five-point stencil. The border keeps its values.
//
// Pitfall: a step must not write the grid that it reads. @repeat gives each step the last output.
// clfilter: @layout=gray @repeat=100 rate=0.2

kernel void heat(global const float* in, global float* out, int width, int height, float rate) {
    const int x = get_global_id(0), y = get_global_id(1), at = y * width + x;
    if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
        out[at] = in[at] + rate * (in[at - 1] + in[at + 1] + in[at - width] + in[at + width] -
                                   4 * in[at]);
}
