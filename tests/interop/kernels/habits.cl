// A kernel for each habit of its host that its signature does not show.

#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define PIXEL (Y * width + X)

kernel void right_by_row_groups(global const uchar* in, global uchar* out, int width, int height,
                                local uchar* row) {
    const int own = get_local_id(0);
    const int start = min(Y, height - 1) * width;
    row[own] = in[start + min(X + 1, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (X < width && Y < height)
        out[PIXEL] = row[own];
}

kernel void key(read_only image2d_t from, write_only image2d_t to) {
    const float4 colour = read_imagef(from, (int2)(X, Y));
    write_imagef(to, (int2)(X, Y), (float4)(colour.xyz, colour.y > 0.5f));
}

kernel void edges_without_alpha(global const uchar4* in, global uchar4* out, int width) {
    if (X > 0 && Y > 0)
        out[PIXEL] = abs_diff(in[PIXEL], in[PIXEL - 1]);
}

kernel void diamond(global const uchar* in, global uchar* out, int width, int height,
                    int pixelPitch, int rowPitch) {
    for (int c = 0; c < 3 && abs(X - width / 2) + abs(Y - height / 2) < 9; ++c)
        out[Y * rowPitch + X * pixelPitch + c] = ~in[Y * rowPitch + X * pixelPitch + c];
}

kernel void pick(global const uchar4* in, global uchar4* out, int inWidth, int outWidth) {
    out[Y * outWidth + X] = in[Y * inWidth + 3 * X];
}

kernel void every_other(global const uchar4* in, global uchar4* out, int width, int height) {
    if (X < width / 2 && Y < height / 2)
        out[Y * (width / 2) + X] = in[2 * PIXEL];
}

kernel void mirror(global const uchar4* in, global uchar4* out, int width) {
    out[PIXEL] = in[Y * width + width - 1 - X];
}

kernel void crop(global const uchar4* in, global uchar4* out, int inWidth, int outWidth, int skip) {
    out[Y * outWidth + X] = in[(Y + skip) * inWidth + X + skip];
}

kernel void spot(global uchar4* pixels, int width) {
    if (X == 290 && Y == 190)
        pixels[PIXEL] = 255;
}

kernel void transpose(global const uchar4* in, global uchar4* out, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        out[x * height + y] = in[y * width + x];
}

kernel void transpose_image(read_only image2d_t from, write_only image2d_t to) {
    const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    write_imagef(to, (int2)(X, Y), read_imagef(from, edge, (int2)(Y, X)));
}

kernel void corners(global const float4* in, global float4* out, int srcWidth, int radius) {
    const float4 last = in[(Y + 2 * radius) * srcWidth + X + 2 * radius];
    out[Y * get_global_size(0) + X] = max(in[Y * srcWidth + X], last);
}

kernel void pitch_in_elements(global const float4* in, global float4* out, int width, int outStep) {
    out[Y * outStep + X] = 1 - in[PIXEL];
}

kernel void negate(global const uchar4* in, global uchar4* out, int width, int height) {
    if (X < width && Y < height)
        out[PIXEL] = ~in[PIXEL];
}

kernel void matrix(global const int* a, global int* b, int M, int N) {
    b[X * N + Y] = a[min(X + 1, M - 1) * N + Y];
}

kernel void planes(global const uchar* red, global const uchar* green, global const uchar* blue,
                   global uchar* outR, global uchar* outG, global uchar* outB, int width) {
    outR[PIXEL] = green[PIXEL];
    outG[PIXEL] = blue[PIXEL];
    outB[PIXEL] = red[PIXEL];
}

kernel void only_red(global const uint* in, global uint* out) {
    const uint red = in[X] >> 16 & 255;
    out[X] = red << 16;
}

kernel void levels(global const float* in, global float* out, int width) {
    out[PIXEL] = 255 - in[PIXEL];
}

kernel void ceiling(global const float* in, global float* out, int width) {
    out[PIXEL] = min(in[PIXEL], 200.0f);
}

kernel void bright_part(global const uchar4* in, global uchar4* out, int width) {
    out[PIXEL] = in[PIXEL].y > 127 ? in[PIXEL] : (uchar4)0;
}

typedef struct {
    int shift;
    float gain;
} Mixed;

kernel void mixed(global const uchar* in, global uchar* out, int width, Mixed how) {
    out[PIXEL] = (in[PIXEL] >> how.shift) * how.gain;
}

kernel void sixteen(global const uchar16* in, global uchar16* out, int width) {
    out[Y * (width / 16) + X] = ~in[Y * (width / 16) + X];
}

// These give doubtful pictures.

kernel void sheared(global const uchar4* in, global uchar4* out, int width, int height) {
    out[PIXEL] = in[Y * (width - 3) + X];
}

kernel void corner(global const uchar4* in, global uchar4* out, int width, int height) {
    if (X < width / 3 && Y < height / 3)
        out[PIXEL] = in[3 * PIXEL];
}

kernel void smeared(global const uchar4* in, global uchar4* out, int width) {
    out[PIXEL] = in[Y * width + min(5 * X, width - 1)];
}

kernel void black(global const uchar4* in, global uchar4* out, int width) {
    out[PIXEL] = in[PIXEL] / (uchar)255 / (uchar)2;
}

kernel void tinted_key(global const uchar4* in, global uchar4* out, int width) {
    out[PIXEL] = (uchar4)(in[PIXEL].zyx, in[PIXEL].y > 127 ? 255 : 0);
}

kernel void root(global const float* in, global float* out, int width) {
    out[PIXEL] = sqrt(in[PIXEL] - 0.5f);
}

kernel void in_eights(global const uchar4* in, global uchar4* out, int width, int height) {
    local int own[8][8];
    own[get_local_id(1)][get_local_id(0)] =
        min((int)(get_group_id(0) * 8 + get_local_id(0)), width - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (X < width && Y < height)
        out[PIXEL] = in[Y * width + own[get_local_id(1)][get_local_id(0)]];
}

kernel void count(global const uchar* in, global uint* bins, int width) {
    atomic_inc(bins + in[PIXEL]);
}
