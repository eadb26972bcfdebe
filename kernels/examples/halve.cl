// Half the width and half the height: each pixel is the mean of four.
//
// Pitfall: the input and the output have different pitches, and an odd side loses its last pixel.
// clfilter: @out-size=w/2,h/2

kernel void halve(global const uchar4* in, global uchar4* out, int inWidth, int outWidth) {
    const int x = get_global_id(0), y = get_global_id(1);
    global const uchar4* top = in + 2 * y * inWidth + 2 * x;
    const int4 sum = convert_int4(top[0]) + convert_int4(top[1]) + convert_int4(top[inWidth]) +
                     convert_int4(top[inWidth + 1]);
    out[y * outWidth + x] = convert_uchar4((sum + 2) / 4);
}
