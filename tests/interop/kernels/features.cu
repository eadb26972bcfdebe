// A kernel for each thing that CUDA has and OpenCL C lacks. test_cuda.py has their results.

#include "absent_host_helper.h"
#include <cstdint>
#include <iostream>
#include <vector>

using namespace std;
typedef unsigned char uchar;

#ifndef __CUDACC__
#define __host__
#define __syncthreads()
#define abs(a) 0
#endif
#ifndef umax
#define umax(a, b) ((a) > (b) ? 1000 : 2000)
#endif

#define EVERYWHERE __host__ __device__
#define ROW(base, y, pitch) ((float*)((char*)(base) + (y) * (pitch)))

template <typename T>
struct Owner {
    T* data;
    ~Owner() { cudaFree(data); }
};

int width = 7; // The host's, whatever a kernel calls its arguments.
texture<float, 2, cudaReadModeElementType> unused;
const int SIDE = 4;
static constexpr float HALF = 0.5f;
__constant__ float weights[3];
__constant__ int grid[2][2];
__constant__ int bias = {0};
__constant__ int primes[] = {2, 3, 5, 7};

namespace shapes {
struct Span {
    int low, high;
};
enum Side : size_t { left, right };
using Level = float;
} // namespace shapes
using namespace shapes;

__device__ int sum(const int* numbers, int count);
EVERYWHERE inline int clamp(int value, Span span) {
    return min(max(value, span.low), span.high);
}
EVERYWHERE inline Level clamp(Level value) {
    return fminf(fmaxf(value, 0), 1);
}
__device__ __forceinline__ void order(int& a, int& b) {
    const int least = std::min(a, b);
    b = max(a, b);
    a = least;
}
__device__ auto weighted(const float* at) -> float {
    return weights[0] * at[0] + weights[1] * at[1] + weights[2] * at[2] + grid[1][0] + bias;
}

extern "C" __global__ void __launch_bounds__(64) spaces(const int* __restrict__ in, int* out) {
    __shared__ int tile[SIDE];
    int own[2] = {100, 200}, *cursor, total = 0;
    tile[threadIdx.x] = 10 * in[threadIdx.x];
    __syncthreads();
    cursor = &tile[1];
    auto* last = in + SIDE - 1;
    total = sum(in, SIDE) + sum(tile, SIDE) + sum(own, 2) + sum(primes, 4) + *cursor + *last;
    out[threadIdx.x] = total;
}

__device__ int sum(const int* numbers, int count) {
    int total = 0;
#pragma unroll
    for (int i(0); i < count; ++i)
        total += numbers[i];
    return total;
}

__global__ void references(int* pairs) {
    int& first = pairs[2 * threadIdx.x];
    int second = pairs[2 * threadIdx.x + 1];
    order(first, second);
    const Span span{2, 8};
    pairs[2 * threadIdx.x + right] = clamp(second, span);
}

__global__ void filled_by_host(const float* in, float* out) {
    out[threadIdx.x] = weighted(in + threadIdx.x);
}

__global__ void reversed(uint8_t* bytes, bool twice) {
    extern __shared__ uint8_t copy[];
    copy[threadIdx.x] = bytes[threadIdx.x];
    __syncthreads();
    bytes[threadIdx.x] = copy[blockDim.x - 1 - threadIdx.x] * (twice ? 2 : 1);
}

__global__ void pitched(float* kernel, size_t pitch, int width) {
    const int x = threadIdx.x + blockDim.x * blockIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float* local = reinterpret_cast<float*>(reinterpret_cast<uchar*>(kernel) + y * pitch);
    if (x < width)
        local[x] = static_cast<int>(ROW(kernel, y, pitch)[x] * HALF) + float(y);
}

__global__ void numbers(float* out, int n) {
    const unsigned char small = 3;
    const float4 vector = make_float4(1, 2.5, n, small);
    out[0] = sqrt(n) + pow(small, 2);
    out[1] = abs(3 - n) - 20 + abs(-HALF);
    out[2] = min(n, 7u) + max(small, 2.5f);
    out[3] = vector.y + vector.z + clamp(vector.w) + __saturatef(-2.0f);
    out[4] = __float2int_rn(2.5f) + lroundf(2.5f) + (long long)floorf(-HALF);
    out[5] = threadIdx.x - 1 > 0; // It is unsigned.
}

__global__ void counts(const uchar* in, unsigned* bins, float* total, unsigned* wrapped) {
    __shared__ unsigned own[SIDE];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < 12; i += blockDim.x * gridDim.x) {
        atomicAdd(&own[in[i]], 1);
        atomicAdd(total, HALF);
        atomicInc(wrapped, 4);
    }
    __syncthreads();
    atomicAdd(bins + threadIdx.x, own[threadIdx.x]);
}

#pragma pack(push, 1)
struct Packed {
    uchar flag;
    int number;
};
#pragma pack(pop)

__device__ int next(const int*& cursor) {
    return *cursor++;
}

__global__ void as_in_cpp(int* out, bool* flags, bool flag, int n);

__global__ void as_in_cpp(int* out, bool* flags, bool flag, int n) {
    const unsigned long long seed = n;
    out[0] = seed * 0x9E3779B97F4A7C15ULL >> 56;
    static int own[] = {10, 20};
    const int* cursor = own;
    next(cursor);
    out[1] = next(cursor);
    out[2] = sizeof(Packed);
    out[3] = umax(1, n) + u_char(256);
    flag += 255;
    flags[0] = n << 8;
    out[4] = flags[0] + flag;
    volatile int zero{};
    out[5] = n > 1 and not zero;
}

__device__ float3 thrice(float value) {
    return {value, value, value};
}

__global__ void vectors(float* out, int n) {
    const float4 one = {1};
    const float4 first{one};
    const float3 low = fminf(thrice(n), float3{1.5f, 9, -2.5f});
    const float4 wide = make_float4(floorf(fabs(low))) + first;
    const float3 narrow = make_float3(wide) + make_float3(n);
    out[0] = narrow.x, out[1] = narrow.y, out[2] = narrow.z, out[3] = wide.w + fracf(low.x);
}

__global__ void leaves_early(int* out, int n) {
    __shared__ int tile[SIDE];
    const int i = threadIdx.x;
    if (i == 0 || i >= n)
        return;
    tile[i] = i;
#ifdef DEBUG
    out[0] = 1;
#endif
    __syncthreads();
    const int other = tile[n - i];
    __syncthreads();
    out[i] = 10 * other + i;
}

__global__ void waits_in_a_loop(int* out, int n) {
    if (n == 0)
        return;
    for (int i = 0; i < n; ++i) {
        out[threadIdx.x] += i;
        __syncthreads();
    }
}

int main() {
    vector<int> numbers{1, 2};
    const int two = 2;
    cudaMemcpyToSymbol(bias, &two, sizeof two);
#pragma omp parallel for
    for (int i = 0; i < 2; ++i)
        spaces<<<1, SIDE>>>(numbers.data(), nullptr);
    cout << "done } " << endl;
}
