// gather.cl in CUDA, with the host's code that clfilter leaves out.

#include <cuda_runtime.h>

__global__ void gather(const char* A, const int* C, char* B, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        B[i] = C[i] ? A[C[i] - 1] : '$';
}

// All three pointers must come from cudaMalloc. One of the host's compiles just as well.
void transform(const char* A, const int* C, char* B, int n) {
    gather<<<(n + 7) / 8, 8>>>(A, C, B, n);
}
