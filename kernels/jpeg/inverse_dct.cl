// From each block's coefficients to its samples. `out` begins with the status of the whole
// decoding, which starts as zero. With SHRINKS, a block may give fewer than 8x8.

#include "jpeg/reduced_dct.cl"

// Not zero where a value is outside -limit..limit-1, for a power of two.
INLINE uint8 excess(uint8 values, uint limit) {
    return (values + limit) & ~(2 * limit - 1);
}

// Within these limits no sum of 16 bits overflows in libjpeg-turbo's SIMD code, and the table with
// which its C code saturates does not wrap around. Real pictures stay far inside them.
enum { COEFFICIENT_LIMIT = 8192, COLUMN_LIMIT = 16384, SAMPLE_LIMIT = 512 };

// With one sample, the two passes only shift the first coefficient.
INLINE void transform_columns(uint8* rows, int side, int bits) {
    if (side == 8) {
        inverse_columns(rows, bits);
    } else if (side > 1) {
        reduce_columns(rows, side, bits);
    } else {
        rows[0] = descale(rows[0] << 13, bits);
        UNROLL
        for (int k = 1; k < 8; ++k) {
            rows[k] = 0;
        }
    }
}

INLINE void store_samples(uchar8 samples, int side, global uchar* to) {
    if (side == 8)
        *(global uchar8*)to = samples;
    else if (side == 4)
        *(global uchar4*)to = samples.lo;
    else if (side == 2)
        *(global uchar2*)to = samples.s01;
    else
        *to = samples.s0;
}

kernel void inverse_dct(global const Frame* restrict frame,
                        global const short8* restrict coefficients, global uchar* out) {
    uint8 excesses = 0;
    FOR_EACH_COLUMN (block, frame->blocks) {
        const int slot = block % frame->slot_count;
        global const Component* component = &frame->components[frame->slots[slot].component];
        global const short8* given = coefficients + HEAD_BYTES / sizeof(short8) + 8 * block;
#ifdef SHRINKS
        const int side = component->side;
#else
        const int side = 8;
#endif
        uint8 rows[8];
        UNROLL
        for (int k = 0; k < 8; ++k) {
            rows[k] = as_uint8(convert_int8(given[k]) * vload8(k, component->steps));
            excesses |= excess(rows[k], COEFFICIENT_LIMIT);
        }
        transform_columns(rows, side, 11);
        UNROLL
        for (int k = 0; k < 8; ++k) {
            excesses |= excess(rows[k], COLUMN_LIMIT);
        }
        transpose_block(rows);
        transform_columns(rows, side, 18);
        transpose_block(rows);
        global uchar* samples =
            out + block_offset(component, block_position(frame, block / frame->slot_count, slot));
        UNROLL
        for (int k = 0; k < 8; ++k) {
            excesses |= excess(rows[k], SAMPLE_LIMIT);
            if (k < side)
                store_samples(convert_uchar8(clamp(as_int8(rows[k]) + 128, (int8)0, (int8)255)),
                              side, samples + k * component->pitch);
        }
    }
    const int status = (any(excesses != 0) ? STATUS_OUT_OF_RANGE : 0) |
                       (get_global_id(0) == 0 ? *(global const int*)coefficients : 0);
    if (status != 0)
        atomic_or((global int*)out, status);
}
