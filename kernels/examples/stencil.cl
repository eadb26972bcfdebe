// The four first differences of a velocity field on a staggered grid of nx by ny cells.
//
// vx and vy have a halo of one cell, so each holds (nx + 2) x (ny + 2) floats and is indexed from
// -1. vx lives on a cell's right face and vy on its lower one: the differences along a component's
// own axis look back and belong to the centre, and the others look ahead and belong to a corner.
//
// Pitfall: the pitch is the length of a row. On a square grid the height would do as well, and
// the mistake would go unseen.

// clfilter: @kernel=differences

void differentiate(__global const float* vx, __global const float* vy, __global float4* d, int nx,
                   int pitch) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    vx += pitch + 1;
    vy += pitch + 1;
#define AT(field, column, row) field[(row) * pitch + (column)]
    d[y * nx + x] = (float4)(AT(vx, x, y) - AT(vx, x - 1, y),  // dvx/dx
                             AT(vx, x, y + 1) - AT(vx, x, y),  // dvx/dy
                             AT(vy, x + 1, y) - AT(vy, x, y),  // dvy/dx
                             AT(vy, x, y) - AT(vy, x, y - 1)); // dvy/dy
}

__kernel void differences(__global const float* vx, __global const float* vy, __global float4* d,
                          int nx, int ny) {
    differentiate(vx, vy, d, nx, nx + 2);
}

// Wrong on purpose.
__kernel void height_as_pitch(__global const float* vx, __global const float* vy,
                              __global float4* d, int nx, int ny) {
    differentiate(vx, vy, d, nx, ny + 2);
}
