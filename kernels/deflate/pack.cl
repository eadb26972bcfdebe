// Writes each band's bits to their place in `out`, which starts as zeros. The constants are those
// of `parse`, whose runs are the blocks.

#include "deflate/rows.cl"
#include "deflate/tokens.cl"
#include "prelude/group.cl"

// The device keeps a block only where it does as well as the host: in what is like a photograph.
// The host's longer memory and search pay in what is flat, is put together from pieces, or has only
// a few values. In a short block the headers count, and a long one would outgrow its room.
INLINE bool is_left_to_host(uint size, uint coded, uint far_savings, uint literals) {
    enum { FEW_LITERALS = 36, SHORTEST = 8192 };
    return coded < size / 16 * 3 || far_savings > coded / 10 || literals <= FEW_LITERALS ||
           coded < SHORTEST || coded > size + size / 16;
}

// The bytes that a block of `size` has in `out`, and whether it is left to the host.
INLINE uint2 packed_size(global const Band* own, int run_bands, int size, int row_bytes) {
    uint coded = 0;
    uint far_savings = 0;
    uint literals = 0;
    for (int k = 0; k < run_bands; ++k) {
        coded += own[k].bytes;
        far_savings += own[k].far_savings;
        literals = max(literals, own[k].literals);
    }
    return is_left_to_host(size, coded, far_savings, literals)
               ? (uint2)((size / (row_bytes + LINE_HEAD) + ROWS_ABOVE) * row_bytes, 1)
               : (uint2)(coded, 0);
}

INLINE uint adler_of(global const Band* own, int run_bands, int size) {
    uint2 sums = (uint2)(1, size);
    for (int k = 0; k < run_bands; ++k)
        sums += (uint2)(own[k].sum, own[k].weighted_sum);
    sums %= (uint)ADLER_MODULUS;
    return sums.y << 16 | sums.x;
}

// Up to 16 bits.
INLINE void put_bits(global uint* words, uint at, uint bits) {
    atomic_or(&words[at / 32], bits << at % 32);
    // If they do not reach it, the next word may be one that a segment stores whole.
    if (at % 32 > 16 && bits >> (32 - at % 32) != 0)
        atomic_or(&words[at / 32 + 1], bits >> (32 - at % 32));
}

// Every length of a code is itself coded in 4 bits.
INLINE void put_header(global uint* words, uint at, local const uint* codes) {
    enum { DYNAMIC_CODES = 2, REPEAT_SYMBOLS = 3 };
    if (MEMBER == 0) {
        put_bits(words, at + 1, DYNAMIC_CODES);
        put_bits(words, at + 3, (LITERAL_SYMBOLS - 257) | (DISTANCE_SYMBOLS - 1) << 5 | 15 << 10);
    }
    FOR_EACH_SHARE (length, 16, 1) {
        put_bits(words, at + 17 + 3 * (REPEAT_SYMBOLS + length), 4);
    }
    FOR_EACH_SHARE (symbol, SYMBOLS, 1) {
        put_bits(words, at + SYMBOL_LENGTHS_AT + 4 * symbol, reversed(codes[symbol] & 15, 4));
    }
}

// Only its first word and its last can be shared with another segment.
INLINE void put_segment(global uint* words, uint at, global const uint* tokens, int segment,
                        int size, local const uint* codes) {
    global uint* const first = words + at / 32;
    global uint* word = first;
    ulong pending = 0;
    uint count = at % 32;
    uint2 distance = 0;
    uint8 ahead = 0;
    for (int i = 0; i < size; ++i) {
        const uint token = next_token(tokens, segment, i, &ahead);
        // A match's distance takes the turn of its second byte.
        uint2 bits = distance;
        distance = 0;
        if (length_of(token) == LITERAL) {
            bits = spelled((int3)(byte_of(token), 0, 0), codes);
        } else if (length_of(token) != COVERED) {
            bits = spelled(length_symbol(length_of(token)), codes);
            distance = spelled(distance_symbol(distance_of(token)), codes);
        }
        pending |= (ulong)bits.x << count;
        count += bits.y;
        if (count >= 32) {
            if (word == first)
                atomic_or(word, (uint)pending);
            else
                *word = (uint)pending;
            ++word;
            pending >>= 32;
            count -= 32;
        }
    }
    if (count > 0 && size > 0)
        atomic_or(word, (uint)pending);
}

kernel void pack(global const uchar* restrict in_data, PlaneInfo in_info,
                 global const uint* restrict parsed, global uint* out, int run_bytes, int all_bytes,
                 int run_bands, int band_bytes, int bands) {
    enum { ALIGNMENT = 16 };
    local uint codes[SYMBOLS];
    local uint segment_bits[BAND_SEGMENTS];
    local uint offset;

    const InputPlane in = {in_data, in_info};
    const int row_bytes = in.info.width * PIXEL_BYTES;
    const int number = min((int)get_group_id(0), bands - 1);
    const int blocks = bands / run_bands;
    const int block = number / run_bands;
    const int place = number % run_bands;
    global const Band* all = (global const Band*)parsed;
    global const Band* own = all + block * run_bands;

    if (MEMBER == 0)
        offset = ALIGNMENT + blocks * sizeof(PackedBlock);
    FOR_EACH_SHARE (symbol, SYMBOLS, 1) {
        codes[symbol] = own[place].codes[symbol];
    }
    FOR_EACH_SHARE (segment, BAND_SEGMENTS, 1) {
        segment_bits[segment] = own[place].bits[segment];
    }
    GROUP_WAIT();
    FOR_EACH_SHARE (earlier, block, 1) {
        const uint bytes =
            packed_size(all + earlier * run_bands, run_bands, run_bytes, row_bytes).x;
        GROUP_ADD(&offset, (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    }
    GROUP_WAIT();
    if (get_group_id(0) >= bands)
        return;

    const int run_size = bytes_of_run(block, run_bytes, all_bytes);
    const uint2 packed = packed_size(own, run_bands, run_size, row_bytes);
    if (MEMBER == 0 && place == 0) {
        const PackedBlock record = {offset, packed.x, adler_of(own, run_bands, run_size), packed.y};
        ((global PackedBlock*)(out + ALIGNMENT / 4))[block] = record;
        if (block == blocks - 1)
            out[0] = offset + packed.x;
    }
    if (packed.y != 0) {
        const int top = block * (run_bytes / (row_bytes + LINE_HEAD)) - ROWS_ABOVE;
        for (int y = place; y < packed.x / row_bytes; y += run_bands) {
            global const uchar* row = ROW(const uchar, in, max(top + y, 0));
            FOR_EACH_SHARE (x, top + y >= 0 ? row_bytes : 0, 1) {
                ((global uchar*)out)[offset + y * row_bytes + x] = stored_byte(row, x);
            }
        }
        return;
    }

    const int size = min(run_size - place * band_bytes, band_bytes);
    if (size <= 0)
        return;
    uint start = 0;
    for (int k = 0; k < place; ++k)
        start += 8 * own[k].bytes;
    global uint* words = out + offset / 4;
    put_header(words, start, codes);
    FOR_EACH_SHARE (segment, BAND_SEGMENTS, 1) {
        uint at = start + HEADER_BITS;
        for (int k = 0; k < segment; ++k)
            at += segment_bits[k];
        put_segment(words, at, parsed + tokens_at(number, bands), segment,
                    clamp(size - segment * SEGMENT_BYTES, 0, (int)SEGMENT_BYTES), codes);
        if (segment == BAND_SEGMENTS - 1) {
            // A PNG's blocks are one stream, and each strip of a TIFF is its own.
            const bool is_final =
                place * band_bytes + size == run_size && (LINE_HEAD == 0 || block == blocks - 1);
            const uint2 end = spelled((int3)(END_OF_BLOCK, 1, is_final), codes);
            put_bits(words, at + segment_bits[segment], end.x);
            put_bits(words, start + 8 * own[place].bytes - 16, 0xFFFF);
        }
    }
}
