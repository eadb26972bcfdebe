// Kernels whose binding only a measurement tells. test_kernel_proofs.py has their pictures.

#define IDS const int x = get_global_id(0), y = get_global_id(1)
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// The host adds a column on each side, and no row.
kernel void widened(global const uchar4* in, global uchar4* out) {
    IDS, n = get_global_size(0);
    out[y * n + x] = max(in[y * (n + 2) + x], in[y * (n + 2) + x + 2]);
}

// It adds two rows above and below, and no column.
kernel void heightened(global const uchar* in, global uchar* out, int width) {
    IDS;
    out[y * width + x] = min(in[y * width + x], in[(y + 4) * width + x]);
}

// Any pad that is wide enough runs cleanly, and the mask is lopsided.
kernel void told_pitch(global const uchar* in, global uchar* out, constant int* mask, int inWidth,
                       int outWidth) {
    IDS;
    int sum = 0;
    for (int k = 0; k < 9; ++k)
        sum += mask[k] * in[(y + k / 3) * inWidth + x + k % 3];
    out[y * outWidth + x] = sum;
}

// Four grey pixels an item, which look like one of RGBA.
kernel void four_mirrored(global const uchar4* in, global uchar4* out, int width) {
    IDS;
    out[y * width + x] = in[y * width + width - 1 - x].wzyx;
}

kernel void four_halved(global const uchar* in, int in_pitch, global uchar* out, int out_pitch) {
    IDS;
    const uchar8 two = vload8(x, in + 2 * y * in_pitch);
    vstore4(max(two.even, two.odd), x, out + y * out_pitch);
}

kernel void four_negated(global const uchar* in, global uchar* out, int width) {
    IDS;
    vstore4(~vload4(x, in + y * width), x, out + y * width);
}

kernel void every_byte(global const uchar* in, global uchar* out) {
    out[get_global_id(0)] = ~in[get_global_id(0)];
}

kernel void every_byte_cut(global const uchar* in, global uchar* out) {
    out[get_global_id(0)] = in[get_global_id(0)] > 99 ? 255 : 0;
}

kernel void sunk_words(global const int* in, global int* out, int width, int height) {
    IDS;
    if (y >= 5)
        out[y * width + x] = in[(y - 5) * width + x];
}

kernel void first_channel(read_only image2d_t in, write_only image2d_t out) {
    IDS;
    const float own = read_imagef(in, edge, (int2)(x, y)).x;
    write_imagef(out, (int2)(x, y), (float4)(fmin(own, read_imagef(in, edge, (int2)(x, y + 1)).x)));
}

kernel void doubled(read_only image2d_t in, write_only image2d_t out) {
    IDS;
    write_imagef(out, (int2)(x, y), read_imagef(in, edge, (int2)(x, y) / 2));
}

kernel void list_length(read_only image2d_t in, write_only image2d_t out, constant float* taps,
                        int width) {
    IDS;
    float4 sum = 0;
    for (int i = 0; i < width; ++i)
        sum += taps[i] * read_imagef(in, edge, (int2)(x + i - width / 2, y));
    write_imagef(out, (int2)(x, y), sum);
}

// Groups of 10x10 items make 8x8 pixels.
kernel void overlapping(global const uchar* in, global uchar* out, int width, int height) {
    local uchar tile[10][10];
    const int i = get_local_id(0), j = get_local_id(1);
    const int x = get_group_id(0) * 8 + i - 1, y = get_group_id(1) * 8 + j - 1;
    tile[j][i] = in[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (min(i, j) > 0 && max(i, j) < 9 && x < width && y < height)
        out[y * width + x] = max(tile[j - 1][i - 1], tile[j + 1][i + 1]);
}

kernel void only_320(global const uchar* in, global uchar* out) {
    IDS;
    out[y * 320 + x] = in[y * 320 + 319 - x];
}

kernel void turned_planes(global const int* in, global int* out, int rows, int cols) {
    const int row = get_global_id(0), column = get_global_id(1), c = get_global_id(2);
    if (row < rows && column < cols && c < 3)
        out[(c * cols + column) * rows + row] = in[(c * rows + row) * cols + column];
}

kernel void least(global const uchar* red, global const uchar* green, global const uchar* blue,
                  global uchar* dark) {
    const int i = get_global_id(0);
    dark[i] = min(red[i], min(green[i], blue[i]));
}

kernel void brightest(global const uchar* in, global uint* top, int width) {
    IDS;
    atomic_max(top, in[y * width + x]);
}

kernel void weighted(global const uchar4* in, global uchar* out) {
    const uchar4 p = in[get_global_id(0)];
    out[get_global_id(0)] = (299 * p.x + 587 * p.y + 114 * p.z + 500) / 1000;
}

// No number says how wide its pad is, or by how much it shrinks.
kernel void far_corners(global const uchar* in, global uchar* out, int width) {
    IDS, pitch = width + 18;
    out[y * width + x] = max(in[y * pitch + x], in[(y + 18) * pitch + x + 18]);
}

kernel void fifth(global const uchar* in, global uchar* out, int inWidth, int outWidth) {
    IDS;
    out[y * outWidth + x] = in[5 * y * inWidth + 5 * x];
}

// Its width is the output's.
kernel void quarter(global const uchar* in, global uchar* out, int width) {
    IDS;
    out[y * width + x] = in[16 * y * width + 4 * x];
}

// Each item makes four pixels, which could be the channels of one.
kernel void spread(global const uchar* in, global uchar* out, int width) {
    IDS;
    for (int k = 0; k < 4; ++k)
        out[(2 * y + k / 2) * 2 * width + 2 * x + k % 2] = in[y * width + x];
}

kernel void valid_part(global const float4* in, global float4* out, int width, int outWidth) {
    IDS;
    out[y * outWidth + x] = max(in[y * width + x], in[(y + 4) * width + x + 4]);
}

kernel void two_widths(global const uchar4* in, global uchar4* out, int w1, int w2) {
    IDS;
    out[y * w1 + x] = max(in[y * w2 + x], in[(y + 2) * w2 + x + 2]);
}

kernel void quads(global const uchar4* in, global uchar4* out, int width) {
    IDS;
    for (int k = 0; k < 4; ++k) {
        const int at = (2 * y + k / 2) * width + 2 * x + k % 2;
        out[at] = ~in[at];
    }
}

// Planes would be moved as cleanly, but not in one piece.
kernel void upside_down(global const uchar* in, global uchar* out, int width, int height) {
    IDS;
    vstore3(vload3((height - 1 - y) * width + x, in), y * width + x, out);
}

// No row of its picture is like the next under any layout.
kernel void slanted(global const uchar* in, global uchar* out, int width, int height) {
    IDS, row = y + x / 4;
    for (int c = 0; c < 3; ++c)
        out[3 * (y * width + x) + c] = row < height ? in[3 * (row * width + x) + c] : 0;
}

// It turns by 45 degrees, so each row repeats the one above a step on, as under a wrong pitch.
kernel void on_a_corner(global const uchar4* in, global uchar4* out, int width, int height) {
    IDS, u = x - width / 2, v = y - height / 2;
    const int from_x = width / 2 + (u + v) * 5 / 7, from_y = height / 2 + (v - u) * 5 / 7;
    if (from_x >= 0 && from_x < width && from_y >= 0 && from_y < height)
        out[y * width + x] = in[from_y * width + from_x];
}

kernel void each_sample(global const uchar* in, global uchar* out, int width) {
    IDS;
    out[3 * y * width + x] = ~in[3 * y * width + x];
}

kernel void channel_first(global const uchar* in, global uchar* out, int width) {
    const int at = 3 * (get_global_id(2) * width + get_global_id(1)) + get_global_id(0);
    out[at] = ~in[at];
}

// A small block can miss all the pixels that it reads.
kernel void mosaic(global const uchar* in, global uchar* out, int width) {
    IDS;
    out[y * width + x] = in[y / 6 * 6 * width + x / 6 * 6];
}

// Only a trial tells what their last arguments are.
kernel void told_depth(global const uchar* in, global uchar* out, int width, int depth) {
    IDS;
    for (int c = 0; c < depth; ++c)
        out[(y * width + x) * depth + c] = ~in[(y * width + x) * depth + c];
}

kernel void told_end(global const uchar4* in, global uchar4* out, int end) {
    if (get_global_id(0) < end)
        out[get_global_id(0)] = ~in[get_global_id(0)];
}

kernel void told_film(global const uchar4* in, global uchar4* out, int film) {
    IDS;
    out[y * film + x] = ~in[y * film + x];
}

// Theirs are settings, which the user must give.
kernel void darker_than(global const uchar* in, global uchar* out, int level) {
    if (in[get_global_id(0)] < level)
        out[get_global_id(0)] = 255;
}

kernel void one_of_them(global const uchar4* in, global uchar* out, int channel) {
    const uchar4 p = in[get_global_id(0)];
    out[get_global_id(0)] = channel == 0 ? p.x : channel == 1 ? p.y : p.z;
}

kernel void times_larger(global const uchar* in, global uchar* out, int width, int times) {
    IDS;
    for (int k = 0; k < times * times; ++k)
        out[(times * y + k / times) * times * width + times * x + k % times] = in[y * width + x];
}

// The rest are not proved.

// Its host has RGB, and gives the bytes of a row as the width.
kernel void third_neighbours(global const uchar* in, global uchar* out, int width) {
    IDS;
    out[y * width + x] = max(in[y * width + x], in[y * width + (x < 3 ? x : x - 3)]);
}

kernel void a_little_smaller(read_only image2d_t in, write_only image2d_t out) {
    IDS;
    write_imagef(out, (int2)(x, y), read_imagef(in, edge, (int2)(x, y) * 6 / 5));
}

// Under a host with one channel, this takes the larger of two pixels.
kernel void led_by_red(read_only image2d_t in, write_only image2d_t out) {
    IDS;
    const float4 own = read_imagef(in, edge, (int2)(x, y));
    const float4 next = read_imagef(in, edge, (int2)(x + 1, y));
    write_imagef(out, (int2)(x, y), next.x > own.x ? next : own);
}

kernel void weighted_backwards(global const uchar4* in, global uchar* out) {
    const uchar4 p = in[get_global_id(0)];
    out[get_global_id(0)] = (114 * p.x + 587 * p.y + 299 * p.z + 500) / 1000;
}

kernel void added(global const uchar4* in, global uchar4* out) {
    out[get_global_id(0)] += in[get_global_id(0)] / (uchar)2;
}

kernel void only_bright(global const uchar* in, global uchar* out, int width) {
    IDS;
    if (in[y * width + x] > 128)
        out[y * width + x] = 255;
}

kernel void steeper(global const float* in, global float* out, int width) {
    IDS;
    out[y * width + x] = (in[y * width + x] - 0.5f) * 1.5f + 0.5f;
}

kernel void reads_ahead(read_only image2d_t in, write_only image2d_t out) {
    IDS;
    write_imagef(
        out, (int2)(x, y),
        fmax(read_imagef(in, edge, (int2)(x, y)), read_imagef(in, edge, (int2)(x, y) + 2)));
}

// Grey pixels in the channels of an image, for which there is no layout.
kernel void four_in_a_texel(read_only image2d_t in, write_only image2d_t out) {
    IDS;
    const float4 own = read_imagef(in, edge, (int2)(x, y));
    const float next = read_imagef(in, edge, (int2)(x + 1, y)).x;
    write_imagef(out, (int2)(x, y), fmax(own, (float4)(own.yzw, next)));
}

// Its picture is in alpha alone.
kernel void shadow(global const uchar4* in, global uchar4* out) {
    out[get_global_id(0)] = (uchar4)(0, 0, 0, in[get_global_id(0)].y);
}

// Groups overlap by an amount that no number in the source gives.
kernel void short_groups(global const uchar* in, global uchar* out, int width, int height) {
    const int x = get_group_id(0) * (get_local_size(0) - 2) + get_local_id(0);
    const int y = get_group_id(1) * (get_local_size(1) - 2) + get_local_id(1);
    if (x < width && y < height)
        out[y * width + x] = ~in[y * width + x];
}

kernel void short_padded_groups(global const uchar* in, global uchar* out, int inWidth,
                                int outWidth, int outHeight) {
    const int x = get_group_id(0) * (get_local_size(0) - 2) + get_local_id(0);
    const int y = get_group_id(1) * (get_local_size(1) - 2) + get_local_id(1);
    if (x < outWidth && y < outHeight)
        out[y * outWidth + x] = max(in[y * inWidth + x], in[(y + 2) * inWidth + x + 2]);
}

// Its range is the input's. That of the output covers a small picture too, once it is rounded up.
__attribute__((reqd_work_group_size(64, 1, 1))) kernel void
turned_tiles(global const uchar* in, global uchar* out, int width, int height) {
    const int x = get_global_id(0);
    for (int y = 2 * get_global_id(1); y < min(2 * (int)get_global_id(1) + 2, height); ++y)
        if (x < width)
            out[x * height + y] = in[y * width + x];
}

kernel void cut(global const uchar* in, global uchar* out, int inWidth, int outWidth,
                int outHeight) {
    IDS;
    out[y * outWidth + x] = in[y * inWidth + x];
}

kernel void fitted(read_only image2d_t in, write_only image2d_t out) {
    IDS;
    const int2 from = (int2)(x, y) * get_image_dim(in) / get_image_dim(out);
    write_imagef(out, (int2)(x, y), read_imagef(in, edge, from));
}

// One group a column.
kernel void by_columns(global const uchar* in, global uchar* out, int width, int height) {
    const int x = get_global_id(1);
    for (int y = get_local_id(0); y < height && x < width; y += get_local_size(0))
        out[y * width + x] = ~in[y * width + x];
}

// It could be for RGBA, of which it takes red.
kernel void first_of_four(read_only image2d_t in, write_only image2d_t out) {
    IDS;
    const float half_red = read_imagef(in, edge, (int2)(x, y)).x / 2;
    write_imagef(out, (int2)(x, y), (float4)(half_red, half_red, half_red, 1));
}

// Each texel has four grey pixels, and the next one the same but for one.
kernel void overlapping_texels(read_only image2d_t in, write_only image2d_t out) {
    IDS;
    const float4 own = read_imagef(in, edge, (int2)(x, y));
    const float4 far = read_imagef(in, edge, (int2)(x + 4, y));
    write_imagef(out, (int2)(x, y), (float4)(own.odd, far.odd));
}

// It needs whole groups, and its mirror is the middle of the size that it is told.
__attribute__((reqd_work_group_size(16, 16, 1))) kernel void
mirrored_in_groups(global const uchar4* in, global uchar4* out, int width) {
    IDS;
    out[y * width + x] = in[y * width + width - 1 - x];
}

kernel void pixel_stride(global const uchar* in, global uchar* out, int width, int stride) {
    IDS;
    for (int c = 0; c < stride; ++c)
        out[(y * width + x) * stride + c] = ~in[(y * width + x) * stride + c];
}

kernel void into_red(read_only image2d_t in, write_only image2d_t out) {
    IDS;
    write_imagef(out, (int2)(x, y),
                 (float4)(length(read_imagef(in, edge, (int2)(x, y)).xyz), 0, 0, 0));
}

kernel void height_for_pitch(global const uchar4* in, global uchar4* out, int width, int height) {
    IDS;
    out[y * width + x] = in[y * height + x];
}
