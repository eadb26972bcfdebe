// Turns the hue of HSV by `sixths` of the circle, from 0 to 6. A pixel's least and greatest colour
// stay as they are.

#include "prelude/pixels.cl"

kernel void hue(global const uchar* restrict in_data, PlaneInfo in_info,
                global uchar* restrict out_data, PlaneInfo out_info, float sixths) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_RUN (x, out) {
            Pixels pixels = load_pixels(ROW(const sample, in, y), x, 0);
            const floats red = to_floats(pixels.channel[0]);
            const floats green = to_floats(pixels.channel[1]);
            const floats blue = to_floats(pixels.channel[2]);
            const floats most = larger(larger(red, green), blue);
            const floats span = most - smaller(smaller(red, green), blue);
            // The hue in sixths, times the span, so that nothing is divided.
            const floats place = most == red     ? green - blue
                                 : most == green ? blue - red + 2 * span
                                                 : red - green + 4 * span;
            // It is NaN unless all three are finite.
            const floats zero = red * 0 + green * 0 + blue * 0;
            UNROLL
            for (int c = 0; c < 3; ++c) {
                floats turned = place + (sixths + (5 - 2 * c)) * span;
                turned = turned >= 6 * span ? turned - 6 * span : turned;
                turned = turned >= 6 * span ? turned - 6 * span : turned;
                const floats drop = smaller(smaller(turned, 4 * span - turned), span);
                pixels.channel[c] = quantize(most - larger(drop, (floats)(0)) + zero);
            }
            store_pixels(ROW(sample, out, y), x, pixels);
        }
    }
}
