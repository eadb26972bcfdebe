// Horizontal lines: `gain` times the difference between the rows below and above.
//
// Pitfall: with @halo it is given strips as if each were an image, so it may read only that many
// rows away, and must not use y or the height for anything but finding them.

// clfilter: @halo=1 gain=2

__kernel void lines(__global const uchar4* in, __global uchar4* out, int width, int height,
                    int gain) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const uchar4 above = in[max(y - 1, 0) * width + x];
    const uchar4 below = in[min(y + 1, height - 1) * width + x];
    const uchar4 strength = convert_uchar4_sat(gain * convert_int4(abs_diff(above, below)));
    out[y * width + x] = (uchar4)(strength.xyz, in[y * width + x].w);
}
