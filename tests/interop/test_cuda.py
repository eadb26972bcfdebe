"""CUDA kernels run unmodified, or are refused by the name of what has no translation."""

from pathlib import Path

import cv2
import numpy as np
from support import Case, noise, read, write

FEATURES = str(Path(__file__).resolve().parent / "kernels/features.cu")
BLUR = """// ぼかし
#include <cuda_runtime.h>
const int TILE = 8;
__global__ void blur(const uchar3* in, uchar3* out, int width, int height) {
    __shared__ float3 t[TILE + 2][TILE + 2];
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    for (int j = threadIdx.y; j < TILE + 2; j += TILE)
        for (int i = threadIdx.x; i < TILE + 2; i += TILE) {
            const int v = min(max(int(blockIdx.y * TILE) + j - 1, 0), height - 1);
            const int u = min(max(int(blockIdx.x * TILE) + i - 1, 0), width - 1);
            const uchar3& p = in[v * width + u];
            t[j][i] = make_float3(p.x, p.y, p.z);
        }
    __syncthreads();
    if (x >= width || y >= height) return;
    float3 s = {4, 4, 4};
    for (int k = 0; k < 9; ++k) {
        const float3 p = t[threadIdx.y + k / 3][threadIdx.x + k % 3];
        s.x += p.x, s.y += p.y, s.z += p.z;
    }
    out[y * width + x] = make_uchar3(s.x / 9, s.y / 9, s.z / 9);
}
"""


class Cuda(Case):
    def launch(self, kernel, items, *values):
        sizes = ["--global", items, "--local", "4" if items == "8" else items]
        return self.json("launch", FEATURES, f"@kernel={kernel}", *sizes, *values)["outputs"]

    def test_pointers_into_each_address_space(self):
        found = self.launch("spaces", "4", "in=1,2,3,4", "out=out:4")
        self.assertEqual(found["out"], [10 + 100 + 300 + 17 + 20 + 4] * 4)

    def test_references_and_overloads(self):
        found = self.launch("references", "3", "pairs=9,1,0,1,7,4")
        self.assertEqual(found["pairs"], [1, 8, 0, 2, 4, 7])

    def test_what_the_host_fills_or_sizes_is_an_argument(self):
        constants = ["weights=1,10,100", "grid=0,0,1000,0", "bias=2"]
        found = self.launch("filled_by_host", "2", "in=1,2,3,4", "out=out:2", *constants)
        self.assertEqual(found["out"], [1323, 1434])
        found = self.launch("reversed", "3", "bytes=1,2,3", "twice=1", "copy=3")
        self.assertEqual(found["bytes"], [6, 4, 2])

    def test_casts_and_names_that_opencl_reserves(self):
        found = self.launch("pitched", "3,2", "kernel=2,5,9,7,8,9", "pitch=12", "width=2")
        self.assertEqual(found["kernel"], [1, 2, 9, 4, 5, 9])

    def test_mathematics_has_the_types_of_cuda(self):
        found = self.launch("numbers", "1", "out=out:6", "n=16")
        self.assertEqual(found["out"], [13, -6.5, 10, 19.5, 4, 1])

    def test_words_mean_what_they_do_in_cpp(self):
        found = self.launch("as_in_cpp", "1", "out=out:6", "flags=out:1", "flag=1", "n=7")
        self.assertEqual(found["out"], [7 * 0x9E3779B97F4A7C15 % 2**64 >> 56, 20, 5, 2000, 2, 1])

    def test_vectors_take_braces_and_functions(self):
        self.assertEqual(self.launch("vectors", "1", "out=out:4", "n=7")["out"], [9, 14, 9, 0.5])

    def test_a_barrier_waits_for_no_thread_that_has_returned(self):
        self.assertEqual(
            self.launch("leaves_early", "4", "out=out:4", "n=3")["out"], [0, 21, 12, 0]
        )
        self.assertEqual(self.launch("waits_in_a_loop", "2", "out=out:2", "n=3")["out"], [3, 3])

    def test_atomics(self):
        buffers = ["in=0,1,1,2,2,2,3,3,3,3,3,3", "bins=out:4", "total=out:1", "wrapped=out:1"]
        found = self.launch("counts", "8", *buffers)
        self.assertEqual(found, {"bins": [1, 2, 3, 6], "total": [6], "wrapped": [2]})

    def test_every_command_takes_a_cuda_file(self):
        Path("blur.cu").write_text(BLUR, "cp932")
        write("in.png", picture := noise(3))
        done = self.clfilter("apply", "in.png", "-f", "blur.cu", "-o", "out.png")
        self.assertNotIn("warning", done.stderr)
        self.assertIn("@local=8,8", done.stderr)
        self.same(read("out.png"), cv2.blur(picture, (3, 3), borderType=cv2.BORDER_REPLICATE))
        self.clfilter("verify", "blur.cu", "--against", "box:1")
        self.assertEqual(self.json("check", "blur.cu")["kernel"], "blur")
        self.clfilter("bench", "in.png", "-f", "blur.cu")

    def refusal(self, source, words=""):
        Path("k.cu").write_text(source)
        return self.clfilter("check", "k.cu" + words, status=3).stderr

    def test_what_has_no_translation_is_named_at_its_line(self):
        kernel = "\n__global__ void k(float* p) {{ p[0] = {}; }}"
        for before, value, named in [
            ("template <class T> __device__ T f(T a) { return a; }", "f(1)", "1:1: .* templates"),
            ("", "__shfl_down_sync(~0, p[0], 1)", "2:38: .* warp intrinsics"),
            ("texture<float, 2> t;", "tex2D(t, 0, 0)", "1:1: .* textures"),
            ("", "tex2D<float>(0, 0, 0)", "2:38: .* textures"),
            ("__device__ int count;", "count", "1:1: .* __device__ variable"),
            ("struct S { __device__ int f() { return 1; } };", "sizeof(S)", "member functions"),
            ("__device__ int2 operator*(int2 a, int2 b);", "sizeof(int2)", "overloaded operator"),
            ("", "((float3*)p)[1].x", "size of float3"),
            ("", "0; uchar3 v[2]; p[1] = ((char*)v)[3]", "vector of three in v"),
            ("struct S { float3 v; };", "sizeof(S)", "vector of three in S"),
            ("", "0; static int calls = 0; ++calls", "static variable"),
            ("#define ADD(v) sum += v", "0; float& sum = p[1]; ADD(1)", "reference that a macro"),
            ("", "0; float& a = p[1]; { float a = 1; }", "hides a reference"),
            ("", "0; const float& a = p[1]; p[1] = 2; p[2] = a", "constant reference"),
            ("", "0; auto any = p[1] > 0; any += 2", "auto for this value"),
            ("", "((uchar3 const*)p)[1].x", "size of uchar3"),
            (
                "__device__ int f(const float& a, float& b);",
                "f(p[1], p[1])",
                "the same call changes",
            ),
            (
                "__device__ void f(float& b);",
                "0; const float& a = p[1]; f(p[1]); p[2] = a",
                "what changes",
            ),
            ("#define round(a) 0\n#undef round", "round(2.7f)", "an #undef of a macro"),
            ("", "0; if (threadIdx.x) return; for (;;) __syncthreads()", "barrier after a return"),
            (
                "#define GUARD if (threadIdx.x) return",
                "0; GUARD; __syncthreads()",
                "after a return",
            ),
            ("", "0; volatile __shared__ int s[32]", "a warp running in step"),
            ("", "(" * 300 + "1" + ")" * 300, "256 brackets"),
        ]:
            with self.subTest(named):
                self.assertRegex(self.refusal(before + kernel.format(value)), named)

    def test_a_compilers_error_points_at_the_users_column(self):
        line = "__global__ void k(float* __restrict__ p) { p[threadIdx.x] = sqrtf(2) + 無い; }"
        said = self.refusal("#include <cstdio>\n" + line)
        self.assertIn(f"k.cu:2:{line.index('無') + 1}: error: use of undeclared", said)
        self.assertIn("'無い'", said)

    def test_another_kernel_of_the_file_does_not_matter(self):
        source = (
            "template <int N> __global__ void other(int* p) { *p = N; }\n"
            "__global__ void k(uchar4* p) { p[blockIdx.x * blockDim.x + threadIdx.x].x ^= 255; }"
        )
        self.assertIn("@kernel=k or @kernel=other", self.refusal(source))
        write("in.png", picture := noise(3))
        self.clfilter("apply", "in.png", "-f", "k.cu:@kernel=k", "-o", "out.png")
        self.same(read("out.png"), picture ^ np.uint8([255, 0, 0]))
