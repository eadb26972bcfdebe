// Where a block's samples lie, and the DCT in both directions.
//
// The arithmetic is that of the Independent JPEG Group's accurate integer DCT, after Loeffler,
// Ligtenberg and Moschytz, with constants of 13 bits. It must round exactly as libjpeg does. Sums
// are unsigned, so that those of a damaged file wrap around.

#pragma once

#include "jpeg/layout.h"
#include "prelude/plane.cl"

// A block's column and row among the blocks of its component.
INLINE int2 block_position(global const Frame* frame, int mcu, int slot) {
    global const Component* component = &frame->components[frame->slots[slot].component];
    return (int2)(mcu % frame->mcus_across * component->across + frame->slots[slot].column,
                  mcu / frame->mcus_across * component->down + frame->slots[slot].row);
}

INLINE size_t block_offset(global const Component* component, int2 position) {
    return component->start +
           component->side * ((size_t)position.y * component->pitch + position.x);
}

// Each turn moves every index one bit to the right, and three make rows of the columns.
INLINE void transpose_block(uint8* rows) {
    UNROLL
    for (int turn = 0; turn < 3; ++turn) {
        uint16 pairs[4];
        UNROLL
        for (int k = 0; k < 4; ++k) {
            pairs[k] = (uint16)(rows[2 * k], rows[2 * k + 1]);
        }
        UNROLL
        for (int k = 0; k < 4; ++k) {
            rows[k] = pairs[k].even;
            rows[k + 4] = pairs[k].odd;
        }
    }
}

INLINE uint8 descale(uint8 sum, int bits) {
    return as_uint8(as_int8(sum + (1u << (bits - 1))) >> bits);
}

// The rotations between the odd frequencies and the differences of mirrored samples. They are their
// own transpose, so both directions use them.
INLINE void rotate_odd(uint8* v) {
    const uint8 all = (v[0] + v[1] + v[2] + v[3]) * 9633u;
    const uint8 outer = (v[0] + v[3]) * 7373u;
    const uint8 inner = (v[1] + v[2]) * 20995u;
    const uint8 first = all - (v[0] + v[2]) * 3196u;
    const uint8 second = all - (v[1] + v[3]) * 16069u;
    v[0] = v[0] * 12299u - outer + first;
    v[1] = v[1] * 25172u - inner + second;
    v[2] = v[2] * 16819u - inner + first;
    v[3] = v[3] * 2446u - outer + second;
}

// The same between frequencies 2 and 6 and the even part.
INLINE void rotate_even(uint8* v) {
    const uint8 both = (v[0] + v[1]) * 4433u;
    v[0] = both + v[0] * 6270u;
    v[1] = both - v[1] * 15137u;
}

// Down the columns of a block, from frequencies to samples.
INLINE void inverse_columns(uint8* rows, int bits) {
    uint8 odd[4] = {rows[1], rows[3], rows[5], rows[7]};
    uint8 turned[2] = {rows[2], rows[6]};
    rotate_odd(odd);
    rotate_even(turned);
    const uint8 sum = (rows[0] + rows[4]) << 13;
    const uint8 difference = (rows[0] - rows[4]) << 13;
    const uint8 even[4] = {sum + turned[0], difference + turned[1], difference - turned[1],
                           sum - turned[0]};
    UNROLL
    for (int k = 0; k < 4; ++k) {
        rows[k] = descale(even[k] + odd[k], bits);
        rows[7 - k] = descale(even[k] - odd[k], bits);
    }
}

// From samples to frequencies.
INLINE void forward_columns(uint8* rows, int bits) {
    uint8 even[4];
    uint8 odd[4];
    UNROLL
    for (int k = 0; k < 4; ++k) {
        even[k] = rows[k] + rows[7 - k];
        odd[k] = rows[k] - rows[7 - k];
    }
    uint8 turned[2] = {even[0] - even[3], even[1] - even[2]};
    rotate_odd(odd);
    rotate_even(turned);
    rows[0] = descale((even[0] + even[3] + even[1] + even[2]) << 13, bits);
    rows[4] = descale((even[0] + even[3] - even[1] - even[2]) << 13, bits);
    rows[2] = descale(turned[0], bits);
    rows[6] = descale(turned[1], bits);
    UNROLL
    for (int k = 0; k < 4; ++k) {
        rows[2 * k + 1] = descale(odd[k], bits);
    }
}
