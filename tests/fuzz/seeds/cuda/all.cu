#define ROW(p) ((float*)(p))
namespace n {
struct S {
    int a;
};
enum E { e };
using T = float;
} // namespace n
const int N = 4;
__constant__ float m[2][2], s;
__device__ int* f(int* p, int& r, const S& c);
__device__ int* f(int* p, int& r, const S& c) {
    r = atomicAdd(p, c.a);
    return p + int(m[0][1]);
}
extern "C" __global__ void k(int* out, bool b) {
    extern __shared__ int d[];
    int own[N], *q, x{blockIdx.x * blockDim.x + threadIdx.x};
    auto* a = &own[1];
    q = reinterpret_cast<int*>(d);
    int& y = *f(q, x, S());
    *f(out, y, S()) = std::min(sqrtf(ROW(out)[0]), *a);
}
int main() {
    k<<<1, 1>>>(0, true);
}
