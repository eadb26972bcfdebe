// How a kernel finds its rows and its share of the work.
//
// The host defines TILE_COLUMNS and TILE_ROWS, the part of the output that one work-item makes.

#pragma once

#include "compiler.cl"

#define BORDER_CLAMP 0
#define BORDER_MIRROR 1
#define BORDER_ZERO 2

// An image in a ring of `capacity` rows, followed by a row of zeros and a spare row.
//
// Rows are padded, so a whole block may be read or written wherever a part of it is in the image.
// An input's margins hold the pixels beyond its left and right edges, as far as the pass reaches.
typedef struct {
    int pitch; // Bytes from one row to the next.
    int left;  // Bytes before the first pixel of a row.
    int width;
    int height;
    int origin; // The row, at or above `begin`, that belongs in the ring's first place.
    int capacity;
    int border;
    int begin; // The rows that this launch may read, or must write.
    int end;
} Plane;

#define INPUT(name) global const uchar *restrict name##_bytes, const Plane name
#define OUTPUT(name) global uchar *restrict name##_bytes, const Plane name

// The coordinate inside 0..size-1 that stands for `at`, or -1 for a zero.
INLINE int resolve(int at, int size, int border) {
    if ((uint)at < (uint)size)
        return at;
    if (border == BORDER_ZERO)
        return -1;
    if (border == BORDER_CLAMP || size == 1)
        return at < 0 ? 0 : size - 1;
    const int period = 2 * (size - 1);
    const int phase = (at < 0 ? -at : at) % period;
    return phase < size ? phase : period - phase;
}

// A tile may hang over the last row of a launch. Such a row gets some place inside the ring.
INLINE size_t ring_offset(const Plane plane, int y) {
    const uint place = y - plane.origin;
    const uint capacity = plane.capacity;
    return (size_t)min(min(place, place - capacity), capacity - 1) * (uint)plane.pitch + plane.left;
}

INLINE size_t border_offset(const Plane plane, int y) {
    const int inside = resolve(y, plane.height, plane.border);
    return inside < 0 ? (size_t)plane.capacity * plane.pitch + plane.left
                      : ring_offset(plane, inside);
}

INLINE size_t tile_offset(const Plane plane, int y) {
    return y < plane.end ? ring_offset(plane, y)
                         : (size_t)(plane.capacity + 1) * plane.pitch + plane.left;
}

// The first pixel of a row of the image, as a pointer to `type`.
#define ROW(type, name, y) ((global type*)(name##_bytes + ring_offset(name, y)))
// The same for any row of an input, also above or below the image.
#define BORDER_ROW(type, name, y) ((global const type*)(name##_bytes + border_offset(name, y)))
// The same for any row of an output tile. Rows that hang over the launch's end go to the spare row:
// a branch around the store would keep the compiler from starting the tile's loads together.
#define TILE_ROW(type, name, y) ((global type*)(name##_bytes + tile_offset(name, y)))

#define TILE_X ((int)get_global_id(0) * TILE_COLUMNS)
#define TILE_Y(output) ((output).begin + (int)get_global_id(1) * TILE_ROWS)

// For tiles whose height is not compiled in: the first row (0) and the end (1) of an even share.
#define EVEN_Y(output, side)                                                                       \
    ((output).begin + (int)((long)((output).end - (output).begin) * (get_global_id(1) + (side)) /  \
                            get_global_size(1)))

// Where a tile is a single step, the compiler sees that this is no loop.
#define FOR_EACH_STEP(x, count, step)                                                              \
    for (int x = TILE_X, x##_done = 0, x##_size = min(TILE_COLUMNS, (int)(count)-x);               \
         x##_done < x##_size; x += (step), x##_done += (step))
#define FOR_EACH_COLUMN(x, count) FOR_EACH_STEP (x, count, 1)
#define FOR_EACH_ROW(y, output)                                                                    \
    for (int y = TILE_Y(output), y##_end = min(y + TILE_ROWS, (output).end); y < y##_end; ++y)
