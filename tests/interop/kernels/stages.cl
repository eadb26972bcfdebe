// Stages of pipelines, all on grey pictures.
// clfilter: @layout=gray @out=gray @range=pixels

#define PIXEL (get_global_id(1) * width + get_global_id(0))

kernel void widen(global const uchar* in, global float* out, int width) {
    out[PIXEL] = in[PIXEL];
}

kernel void narrow(global const float* in, global uchar* out, int width) {
    out[PIXEL] = convert_uchar_sat_rte(in[PIXEL]);
}

kernel void line(global const float* in, global float* out, int width, float gain, float add) {
    out[PIXEL] = in[PIXEL] * gain + add;
}

kernel void root(global const float* in, global float* out, int width) {
    out[PIXEL] = sqrt(in[PIXEL] - 0.5f) * 0;
}

kernel void apart(global const float* in, global const float* other, global float* out, int width) {
    out[PIXEL] = fabs(in[PIXEL] - other[PIXEL]);
}

kernel void to_int(global const ushort* in, global int* out, int width) {
    out[PIXEL] = in[PIXEL];
}

kernel void signs(global const uchar* in, global short* down, global short* up, int width) {
    down[PIXEL] = in[PIXEL] - 200;
    up[PIXEL] = 3 * in[PIXEL];
}

kernel void add_to(global const uchar* in, global short* sums, int width) {
    sums[PIXEL] += in[PIXEL];
}

kernel void look_up(global const uchar* in, global uchar* out, int width, constant float* table) {
    out[PIXEL] = table[in[PIXEL] / 64];
}

kernel void count(global const uchar* in, global uint* bins, int width) {
    atomic_inc(bins + in[PIXEL]);
}

kernel void from_left(global const float* in, global float* out, int inWidth, int width) {
    out[PIXEL] = in[(get_global_id(1) + 1) * inWidth + get_global_id(0)];
}
