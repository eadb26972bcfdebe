// Moves pixels between any two forms: those of planes, and those in which users' kernels want them.
//
// For a picture of any size to speak of, the host defines the forms and the choices below. But
// there are thousands of pairs, and tests go through many on tiny pictures. For those all is an
// argument.

#include "engine/forms.cl"
#include "engine/raise_flag.cl"

INLINE uint bit(bool set, int place) {
    return set ? 1u << place : 0;
}

// Returns what it has found, with a bit for each place of the tally.
BY_FORM uint convert_sample(const Row from, int from_x, const Row to, int to_x, int channel) {
    const Form in = READ_FORM(from);
    const Form out = WRITTEN_FORM(to);
    const bool mixes = channel != ALPHA && is_gray(out.layout) && !is_gray(in.layout);
    if (in.sample <= I8 ? in.white == 255 : in.sample == U16 && in.white == 65535) {
        uint shade = bits_at(from, from_x, channel);
        if (mixes)
            shade = (299 * shade + 587 * (uint)bits_at(from, from_x, 1) +
                     114 * (uint)bits_at(from, from_x, 2) + 500) /
                    1000;
        put_shade(to, to_x, channel, shade, in.white);
        return 0;
    }
    float number = number_at(from, from_x, channel);
    if (mixes)
        number = 0.299f * number + 0.587f * number_at(from, from_x, 1) +
                 0.114f * number_at(from, from_x, 2);
    bool fits = true;
    if (in.white == out.white && !mixes && in.sample == out.sample && size_of(in.sample) >= 4)
        put_bits(to, to_x, channel, bits_at(from, from_x, channel));
    else
        fits = put_number(to, to_x, channel,
                          in.white == out.white ? number : number * ((float)out.white / in.white));
    const bool is_wide = in.sample >= U32 && in.sample <= I64;
    return channel == ALPHA ? 0
                            : bit((as_uint(number) & 0x7FFFFFFF) > 0x7F800000, TALLY_NOT_NUMBER) |
                                  bit(is_wide && fabs(number) > 0x1p24f, TALLY_INEXACT) |
                                  bit(!fits, TALLY_OUT_OF_TYPE);
}

BY_FORM uint convert_pixel(const Row from, int from_x, const Row to, int to_x, bool carries_alpha) {
    const Form in = READ_FORM(from);
    const int layout = WRITTEN_FORM(to).layout;
    uint found = convert_sample(from, from_x, to, to_x, 0);
    if (!is_gray(layout)) {
        found |= convert_sample(from, from_x, to, to_x, 1);
        found |= convert_sample(from, from_x, to, to_x, 2);
    }
    if (has_alpha(layout) && carries_alpha && has_alpha(in.layout))
        convert_sample(from, from_x, to, to_x, ALPHA);
    else if (has_alpha(layout))
        put_shade(to, to_x, ALPHA, 255, 255);
    return found | bit(has_alpha(in.layout) && number_at(from, from_x, ALPHA) != in.white,
                       TALLY_TRANSLUCENT);
}

BY_FORM void clear_pixel(const Row to, int x) {
    for (int channel = 0; channel < (has_alpha(WRITTEN_FORM(to).layout) ? 4 : 3); ++channel)
        put_bits(to, x, channel, 0);
}

// `plane` has the form of a plane, and not the one that is being read.
BY_FORM void take_alpha(const Row plane, int from_x, const Row to, int to_x) {
    const size_t at = index_of(plane.form.layout, 0, from_x, ALPHA);
    if (plane.form.sample == F32)
        put_number(to, to_x, ALPHA, ((global float*)plane.bytes)[at] * WRITTEN_FORM(to).white);
    else if (plane.form.sample == U16)
        put_shade(to, to_x, ALPHA, ((global ushort*)plane.bytes)[at], 65535);
    else
        put_shade(to, to_x, ALPHA, plane.bytes[at], 255);
}

// Counts the colours of a pixel that lie outside black and white by more than a level.
BY_FORM void sample_pixel(const Row row, int x, volatile global uint* tally) {
    for (int channel = 0; channel < (is_gray(READ_FORM(row).layout) ? 1 : 3); ++channel) {
        const float level = number_at(row, x, channel) * 255 / READ_FORM(row).white;
        atomic_inc(tally + TALLY_SAMPLED);
        if (level < -1 || level > 256)
            atomic_inc(tally + (level < 0 ? TALLY_BELOW_BLACK : TALLY_ABOVE_WHITE));
    }
}

// Pixel (x, y) of `out` is pixel (left + x, top + y) of `in`, under its border rule. If `samples`,
// some thousand pixels of the picture are sampled. The plane `alpha` is stretched to fit `in`.
// Under HAS_TWIN, which needs the same pixels on both sides, `twin` gets what `out` does.
kernel void convert_pixels(global const uchar* restrict in_data, PlaneInfo in_info, Form in_form,
                           global uchar* restrict out_data, PlaneInfo out_info, Form out_form,
                           int left, int top, int alpha_rule, global const uchar* alpha_data,
                           PlaneInfo alpha_info, Form alpha_form, global const uint* found,
                           int samples, global uint* tally, global uchar* restrict twin) {
#ifdef IN_FORM
    alpha_rule = ALPHA_RULE;
    samples = SAMPLES;
    const bool same_columns = SAME_COLUMNS;
    const bool has_twin = HAS_TWIN;
#else
    const bool same_columns = false;
    const bool has_twin = false;
#endif
    const OutputPlane out = {out_data, out_info};
    const bool carries_alpha = alpha_rule == ALPHA_CARRIED;
    const bool takes_alpha = alpha_rule == ALPHA_OF_PLANE ||
                             (alpha_rule == ALPHA_UNLESS_OPAQUE && found[TALLY_TRANSLUCENT]);
    const int stride = max(in_info.width, in_info.height) / 48 + 1;
    uint bits = 0;
    FOR_EACH_ROW (y, out) {
        const Row to = row_of(out_data, out_info, out_form, y);
        const int from_y = resolve(top + y, in_info.height, in_info.border);
        const Row from = row_of(in_data, in_info, in_form, max(from_y, 0));
        FOR_EACH_COLUMN (x, out_info.width) {
            const int from_x = same_columns ? x : resolve(left + x, in_info.width, in_info.border);
            if (!same_columns && min(from_x, from_y) < 0)
                clear_pixel(to, x);
            else
                bits |= convert_pixel(from, from_x, to, x, carries_alpha);
            if (has_twin)
                convert_pixel(from, x, row_of(twin, out_info, out_form, y), x, carries_alpha);
        }
        if (takes_alpha && from_y >= 0) {
            const Row alpha = row_of(alpha_data, alpha_info, alpha_form,
                                     (2L * from_y + 1) * alpha_info.height / (2 * in_info.height));
            NOT_VECTORIZED
            FOR_EACH_COLUMN (x, out_info.width) {
                int from_x = resolve(left + x, in_info.width, in_info.border);
                if (from_x >= 0 && alpha_info.width != in_info.width)
                    from_x = (2L * from_x + 1) * alpha_info.width / (2 * in_info.width);
                if (from_x >= 0)
                    take_alpha(alpha, from_x, to, x);
            }
        }
        if (samples && from_y % stride == stride / 2 % in_info.height) {
            FOR_EACH_COLUMN (x, min(out_info.width, in_info.width)) {
                if (x % stride == stride / 2 % in_info.width)
                    sample_pixel(from, x, tally);
            }
        }
    }
    for (int place = 0; bits != 0; ++place, bits >>= 1)
        if (bits & 1)
            raise_flag(tally + place);
}
