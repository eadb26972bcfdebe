// stencil.cl in CUDA.

// clfilter: @kernel=differences

__device__ void differentiate(const float* vx, const float* vy, float4* d, int nx, int pitch) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    vx += pitch + 1;
    vy += pitch + 1;
#define AT(field, column, row) field[(row)*pitch + (column)]
    d[y * nx + x] = make_float4(AT(vx, x, y) - AT(vx, x - 1, y),  // dvx/dx
                                AT(vx, x, y + 1) - AT(vx, x, y),  // dvx/dy
                                AT(vy, x + 1, y) - AT(vy, x, y),  // dvy/dx
                                AT(vy, x, y) - AT(vy, x, y - 1)); // dvy/dy
}

__global__ void differences(const float* vx, const float* vy, float4* d, int nx, int ny) {
    differentiate(vx, vy, d, nx, nx + 2);
}

// Wrong on purpose.
__global__ void height_as_pitch(const float* vx, const float* vy, float4* d, int nx, int ny) {
    differentiate(vx, vy, d, nx, ny + 2);
}
