// The CPU shape of blur.cl for 8 bits, in 16-bit fixed point where the device has that. The
// host sees that its rounding errors come to half a level at most.
//
// `folded` has the weight of the centre, and then of each pair of taps from there outward, in units
// of 2^-15. `gain` is the unsharp mask's amount in units of 2^-12.

#include "blur/tile.cl"
#include "prelude/block.cl"
#include "prelude/fixed_point.cl"

// A level is 2^FRACTION.
#define FRACTION 7

INLINE shorts load_fixed(global const sample* at) {
    return load_widened(at) << FRACTION;
}

// `offsets` points at the tile's first row. Each input row is read once for all the sums.
INLINE void sum_columns(shorts sums[TILE_ROWS], global const sample* column,
                        local const size_t* offsets, global const short* folded, int radius) {
    shorts above[TILE_ROWS], below[TILE_ROWS];
    UNROLL
    for (int r = 0; r < TILE_ROWS; ++r) {
        above[r] = below[r] = load_fixed(column + offsets[r]);
        sums[r] = scaled(above[r], folded[0]);
    }
    for (int d = 1; d <= radius; ++d) {
        UNROLL
        for (int r = 1; r < TILE_ROWS; ++r) {
            above[TILE_ROWS - r] = above[TILE_ROWS - r - 1];
            below[r - 1] = below[r];
        }
        above[0] = load_fixed(column + offsets[-d]);
        below[TILE_ROWS - 1] = load_fixed(column + offsets[TILE_ROWS - 1 + d]);
        UNROLL
        for (int r = 0; r < TILE_ROWS; ++r) {
            sums[r] += scaled(midpoint(above[r], below[r]), folded[d]);
        }
    }
}

// `centre` points into the first of the tile's rows of column sums.
INLINE void sum_rows(shorts sums[TILE_ROWS], local const short* centre, global const short* folded,
                     int radius) {
    UNROLL
    for (int r = 0; r < TILE_ROWS; ++r) {
        sums[r] = scaled(load_shorts(centre + r * SPAN), folded[0]);
    }
    for (int d = 1; d <= radius; ++d) {
        UNROLL
        for (int r = 0; r < TILE_ROWS; ++r) {
            local const short* at = centre + r * SPAN;
            sums[r] +=
                scaled(midpoint(load_shorts(at - d * CHANNELS), load_shorts(at + d * CHANNELS)),
                       folded[d]);
        }
    }
}

INLINE bytes finish_fixed(shorts blurred, global const sample* original, int gain) {
    if (gain < 0)
        return to_bytes(shifted_to_nearest(blurred, FRACTION));
    const shorts value = load_widened(original);
    const shorts change =
        shifted_to_nearest(scaled((value << FRACTION) - blurred, gain), FRACTION + 12 - 15);
    return saturated(value + (change & ~FIXED_ALPHA_LANES));
}

#if defined(FIXED_POINT) && defined(WEIGHTED)
// A pixel whose window is opaque gets the fixed-point result, and any other one that of floats. So
// no byte depends on where a strip, a tile or a caller's part of the picture begins.
#define MIXES

#if CHANNELS == 2
typedef ushort __attribute__((ext_vector_type(FIXED_WIDTH / 2))) pixels;
#else
typedef uint __attribute__((ext_vector_type(FIXED_WIDTH / 4))) pixels;
#endif

// Whether there is a column, among `count` samples, that is `opaque` in three rows, or that is not.
// `offsets` points at the first of them, and they are `step` apart.
INLINE bool has_column(global const sample* at, local const size_t* offsets, int step, int count,
                       bool opaque) {
    global const sample* rows[] = {at + offsets[0], at + offsets[step], at + offsets[2 * step]};
    union {
        block whole;
        ulong words[LANES / 8];
    } any = {(block)(0)};
    int i = 0;
    for (; i + LANES <= count; i += LANES) {
        const block all = load_block(rows[0], i) & load_block(rows[1], i) & load_block(rows[2], i);
        any.whole |= opaque ? mask_of(all == (block)(WHITE)) : ~all;
    }
    any.whole = keep_alpha((block)(0), any.whole);
    ulong found = 0;
    UNROLL
    for (int k = 0; k < LANES / 8; ++k) {
        found |= any.words[k];
    }
    for (i += CHANNELS - 1; i < count; i += CHANNELS)
        found |= ((rows[0][i] & rows[1][i] & rows[2][i]) == WHITE) == opaque;
    return found != 0;
}

// `offsets` points at the first row of the window.
INLINE shorts common_bits(global const sample* column, local const size_t* offsets, int radius) {
    shorts all = load_widened(column + offsets[0]);
    for (int j = 1; j <= 2 * radius; ++j)
        all &= load_widened(column + offsets[j]);
    return all;
}

// `common` has the bits of each column, from the first of the window on.
INLINE bytes where_opaque(local const short* common, int radius, bytes fixed, bytes other) {
    shorts all = load_shorts(common);
    for (int d = 1; d <= 2 * radius; ++d)
        all &= load_shorts(common + d * CHANNELS);
    const pixels alphas = __builtin_astype(to_bytes(all), pixels) >> 8 * (CHANNELS - 1);
    const bytes mask = __builtin_astype(alphas == (pixels)(WHITE), bytes);
    return (fixed & mask) | (other & ~mask);
}
#endif

kernel void blur_fixed_cpu(global const uchar* restrict in_data, PlaneInfo in_info,
                           global uchar* restrict out_data, PlaneInfo out_info,
                           global const float* restrict down, int radius,
                           global const float* restrict across, int taps, int left, float amount,
                           float threshold, int chunk, global const short* restrict folded,
                           int gain) {
    const InputPlane in = {in_data, in_info};
    const OutputPlane out = {out_data, out_info};
    local union {
        floats wide[TILE_ROWS][SPAN / WIDTH];
        shorts fixed[2 * TILE_ROWS][SPAN / FIXED_WIDTH]; // Sums, and then common bits.
    } columns;
    local size_t offsets[2 * LARGEST_RADIUS + TILE_ROWS];
    const Blur blur = {down, radius, across, taps, left, amount, threshold};
    Tile tile;
    find_tile(&tile, in, out, radius, chunk, offsets);
    const int halo = radius * CHANNELS;
    global const sample* first = in.data + tile.start - halo;

    // A bit for each row of the tile that alpha has no bearing on, and for each other one that may
    // have an opaque window.
    const uint all_rows = (1 << TILE_ROWS) - 1;
    uint plain_rows = all_rows;
    uint mixed_rows = 0;
#ifndef FIXED_POINT
    plain_rows = 0;
#endif
#ifdef MIXES
    for (int j = 0; j < 2 * radius + TILE_ROWS && plain_rows != 0; ++j) {
        if (has_column(first, offsets + j, 0, tile.count + 2 * halo, false)) {
            UNROLL
            for (int r = 0; r < TILE_ROWS; ++r) {
                plain_rows &= ~((r <= j && j <= r + 2 * radius) << r);
            }
        }
    }
    for (int r = 0; r < TILE_ROWS; ++r)
        if (!(plain_rows >> r & 1) &&
            has_column(first + halo, offsets + r, radius, tile.count, true))
            mixed_rows |= 1 << r;
#endif
    if (plain_rows != all_rows)
        blur_tile(in, out, blur, tile, columns.wide);
    if ((plain_rows | mixed_rows) == 0)
        return;

    shorts sums[TILE_ROWS];
    for (int i = 0; i < (tile.count + FIXED_WIDTH - 1) / FIXED_WIDTH * FIXED_WIDTH + 2 * halo;
         i += FIXED_WIDTH) {
        // For the next tile to the right. The rows above these are in the cache from the tile
        // above.
        UNROLL
        for (int r = 0; r < TILE_ROWS; ++r) {
            READ_SOON(first + i + offsets[2 * radius + r] + chunk);
        }
        sum_columns(sums, first + i, offsets + radius, folded, radius);
        UNROLL
        for (int r = 0; r < TILE_ROWS; ++r) {
            columns.fixed[r][i / FIXED_WIDTH] = sums[r];
#ifdef MIXES
            if (mixed_rows >> r & 1)
                columns.fixed[TILE_ROWS + r][i / FIXED_WIDTH] =
                    common_bits(first + i, offsets + r, radius);
#endif
        }
    }
    for (int i = 0; i < tile.count; i += FIXED_WIDTH) {
        sum_rows(sums, (local const short*)columns.fixed + i + halo, folded, radius);
        UNROLL
        for (int r = 0; r < TILE_ROWS; ++r) {
            global const sample* original = ROW(const sample, in, tile.top + r) + tile.start + i;
            global bytes* to =
                (global bytes*)(TILE_ROW(sample, out, tile.top + r) + tile.start + i);
            if (plain_rows >> r & 1)
                *to = finish_fixed(sums[r], original, gain);
#ifdef MIXES
            else if (mixed_rows >> r & 1)
                *to = where_opaque((local const short*)columns.fixed[TILE_ROWS + r] + i, radius,
                                   finish_fixed(sums[r], original, gain), *to);
#endif
        }
    }
}
