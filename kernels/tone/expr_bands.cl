// Evaluates an expression of up to 16 bands, which are the channels of four planes of floats. The
// host defines the name of each as an element of `bands`.

#include "prelude/pixels.cl"

#define VARIABLES const float* bands
#include "tone/expression.cl"

kernel void expr_bands(global const uchar* restrict in_data, PlaneInfo in_info,
                       global const uchar* restrict second_data, PlaneInfo second_info,
                       global const uchar* restrict third_data, PlaneInfo third_info,
                       global const uchar* restrict fourth_data, PlaneInfo fourth_info,
                       global uchar* restrict out_data, PlaneInfo out_info) {
    const InputPlane planes[4] = {{in_data, in_info},
                                  {second_data, second_info},
                                  {third_data, third_info},
                                  {fourth_data, fourth_info}};
    const OutputPlane out = {out_data, out_info};
    FOR_EACH_ROW (y, out) {
        FOR_EACH_COLUMN (x, out.info.width) {
            float bands[BAND_COUNT];
            UNROLL
            for (int k = 0; k < BAND_COUNT; ++k) {
                bands[k] = ROW(const float, planes[k / CHANNELS], y)[x * CHANNELS + k % CHANNELS];
            }
            ROW(float, out, y)[x] = evaluate(bands, x, y, out.info.width, out.info.height);
        }
    }
}
