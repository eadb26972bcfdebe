// From each block's samples to its quantized coefficients.

#include "jpeg/blocks.cl"
#include "jpeg/coded_block.cl"

// Rusticl 22.3 crashes while it compiles this as a private array.
constant uchar zigzag[64] = {ZIGZAG};

INLINE bool is_outside(global const Frame* frame, int mcu, int slot) {
    global const Component* component = &frame->components[frame->slots[slot].component];
    const int2 position = block_position(frame, mcu, slot);
    return 8 * position.x >= component->width || 8 * position.y >= component->height;
}

// Rounds halves away from zero. The DCT leaves its results 8 times too large. With the added half,
// no quotient is near enough to a whole number for a float's error to carry it across.
INLINE int8 quantize(int8 values, int8 steps) {
    const int8 size = max(values, -values) + 4 * steps;
    const int8 rounded = convert_int8((convert_float8(size) + 0.5f) / convert_float8(8 * steps));
    return values < 0 ? -rounded : rounded;
}

kernel void forward_dct(global const Frame* restrict frame, global const uchar* restrict samples,
                        global uint4* restrict out) {
    FOR_EACH_COLUMN (block, frame->blocks) {
        const int mcu = block / frame->slot_count;
        // A block that only fills up its MCU has the DC of the block before it, and no AC.
        int slot = block % frame->slot_count;
        const bool is_filler = is_outside(frame, mcu, slot);
        while (is_outside(frame, mcu, slot))
            --slot;
        global const Component* component = &frame->components[frame->slots[slot].component];
        global const uchar* given =
            samples + block_offset(component, block_position(frame, mcu, slot));
        uint8 rows[8];
        UNROLL
        for (int k = 0; k < 8; ++k) {
            rows[k] = convert_uint8(*(global const uchar8*)(given + k * component->pitch)) - 128;
        }
        transpose_block(rows);
        forward_columns(rows, 11);
        transpose_block(rows);
        forward_columns(rows, 15);

        int coefficients[64];
        UNROLL
        for (int k = 0; k < 8; ++k) {
            vstore8(quantize(as_int8(rows[k]), vload8(k, component->steps)), k, coefficients);
        }
        global uint4* parts = out + first_part(block);
        uint present[2] = {0, 0};
        UNROLL
        for (int k = 0; k < 8; ++k) {
            uint pairs[4] = {0, 0, 0, 0};
            UNROLL
            for (int j = 0; j < 8; ++j) {
                const int place = 8 * k + j;
                const int value = coefficients[zigzag[place]];
                pairs[j / 2] |= (uint)(value & 0xFFFF) << j % 2 * 16;
                present[k / 4] |= place > 0 && value != 0 ? 1u << (31 - place % 32) : 0;
            }
            parts[k * PART_STEP] = (uint4)(pairs[0], pairs[1], pairs[2], pairs[3]);
        }
        parts[8 * PART_STEP] =
            (uint4)(is_filler ? 0 : present[0], is_filler ? 0 : present[1], 0, 0);
    }
}
