// Reads and writes single samples of any layout and type.
//
// A row that is read has the form IN_FORM, and one that is written OUT_FORM, if the host defines
// those. The branches then go before anything is inlined, which keeps the build short. Otherwise
// each row tells its form, and the large functions stay calls for the same reason.

#pragma once

#include "prelude/plane.cl"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

enum { RGBA, BGRA, RGB, GRAY, PLANAR, BGR, GRAY_ALPHA };
enum { U8, I8, U16, I16, U32, I32, U64, I64, F16, F32, F64 };
enum { ALPHA = 3 };

typedef struct {
    int layout;
    int sample;
    int white;
} Form;

// Under PLANAR, each colour is `plane_step` samples after the last.
typedef struct {
    global uchar* bytes;
    size_t plane_step;
    Form form;
} Row;

#ifdef IN_FORM
#define BY_FORM INLINE
#define READ_FORM(row) ((Form){IN_FORM})
#define WRITTEN_FORM(row) ((Form){OUT_FORM})
#else
#define BY_FORM static __attribute__((noinline))
#define READ_FORM(row) ((row).form)
#define WRITTEN_FORM(row) ((row).form)
#endif

INLINE int size_of(int sample) {
    return 1 << (sample >= F16 ? sample - 7 : sample / 2);
}

INLINE bool is_gray(int layout) {
    return layout == GRAY || layout == GRAY_ALPHA;
}

INLINE bool has_alpha(int layout) {
    return layout <= BGRA || layout == GRAY_ALPHA;
}

INLINE Row row_of(global const uchar* data, const PlaneInfo info, const Form form, int y) {
    const Row row = {(global uchar*)data + ring_offset(info, y),
                     (size_t)info.capacity * info.pitch / size_of(form.sample), form};
    return row;
}

// Channels count as in RGBA.
INLINE size_t index_of(int layout, size_t plane_step, size_t x, int channel) {
    const int place = (layout == BGRA || layout == BGR) && channel < ALPHA ? 2 - channel : channel;
    return layout == PLANAR       ? channel * plane_step + x
           : layout == GRAY       ? x
           : layout == GRAY_ALPHA ? 2 * x + (channel == ALPHA)
                                  : (has_alpha(layout) ? 4 : 3) * x + place;
}

INLINE ulong bits_at(const Row row, int x, int channel) {
    const size_t at = index_of(READ_FORM(row).layout, row.plane_step, x, channel);
    const int size = size_of(READ_FORM(row).sample);
    return size == 1   ? row.bytes[at]
           : size == 2 ? ((global ushort*)row.bytes)[at]
           : size == 4 ? ((global uint*)row.bytes)[at]
                       : ((global ulong*)row.bytes)[at];
}

BY_FORM float number_at(const Row row, int x, int channel) {
    const ulong bits = bits_at(row, x, channel);
    switch (READ_FORM(row).sample) {
    case I16:
        return (short)bits;
    case I32:
        return (int)bits;
    case U64:
        return bits;
    case I64:
        return (long)bits;
    case F16:
        return vload_half(index_of(READ_FORM(row).layout, row.plane_step, x, channel),
                          (global half*)row.bytes);
    case F32:
        return as_float((uint)bits);
#ifdef cl_khr_fp64
    case F64:
        return as_double(bits);
#endif
    default:
        return (uint)bits;
    }
}

// The low bytes of `bits`.
BY_FORM void put_bits(const Row row, int x, int channel, ulong bits) {
    const size_t at = index_of(WRITTEN_FORM(row).layout, row.plane_step, x, channel);
    const int size = size_of(WRITTEN_FORM(row).sample);
    if (size == 1)
        row.bytes[at] = bits;
    else if (size == 2)
        ((global ushort*)row.bytes)[at] = bits;
    else if (size == 4)
        ((global uint*)row.bytes)[at] = bits;
    else
        ((global ulong*)row.bytes)[at] = bits;
}

// Integers are rounded and saturated, and a NaN becomes 0. False if the number did not fit.
BY_FORM bool put_number(const Row row, int x, int channel, float number) {
    const int sample = WRITTEN_FORM(row).sample;
    if (sample <= U16) {
        const float most = sample == U16 ? 65535 : 255;
        const float fitted = number >= most ? most : number > 0 ? number + 0.5f : 0;
        put_bits(row, x, channel, (int)fitted);
        return number >= -0.5f && number <= most + 0.5f;
    }
    if (sample == F16) {
        vstore_half(number, index_of(WRITTEN_FORM(row).layout, row.plane_step, x, channel),
                    (global half*)row.bytes);
    } else if (sample == F32) {
        put_bits(row, x, channel, as_uint(number));
#ifdef cl_khr_fp64
    } else if (sample == F64) {
        put_bits(row, x, channel, as_ulong((double)number));
#endif
    } else {
        const long whole = convert_long_sat_rte(number);
        const long most = LONG_MAX >> (64 - 8 * size_of(sample));
        const long fitted = sample == U32   ? clamp(whole, 0L, (long)UINT_MAX)
                            : sample == U64 ? max(whole, 0L)
                                            : clamp(whole, -most - 1, most);
        put_bits(row, x, channel, fitted);
        return fitted == whole;
    }
    return true;
}

// A whole number on a scale up to `white`, which is converted exactly.
BY_FORM void put_shade(const Row row, int x, int channel, uint shade, int white) {
    const Form to = WRITTEN_FORM(row);
    if (to.sample < F16)
        put_bits(row, x, channel,
                 to.white == white ? shade : (shade * to.white + white / 2) / white);
#ifdef cl_khr_fp64
    else if (to.sample == F64)
        put_bits(row, x, channel, as_ulong((double)(shade * to.white) / white));
#endif
    else
        put_number(row, x, channel, to.white == white ? shade : (float)(shade * to.white) / white);
}
