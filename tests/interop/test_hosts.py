"""The programs that `host` prints are built and run, and give the picture of `apply`."""

import shlex
import sys
from pathlib import Path

from support import Case, noise, read, tool, write

EXAMPLES = Path(__file__).resolve().parents[2] / "kernels/examples"
HABITS = Path(__file__).resolve().parent / "kernels/habits.cl"
SINGLE_KERNELS = ["halve", "heat", "image", "negate", "streaming", "textbook", "tiled"]
ODD = """// A quote: \"\"\", and the end of a raw string: )cl" \\n.
kernel void padded(global const float* in, global ushort* out, constant float* mask, int2 size,
                   local float* spare, global int* scratch, float share) {
    const int x = get_global_id(0), y = get_global_id(1), plane = (size.x + 2) * size.y;
    for (int c = 0; c < 3; ++c) {
        global const float* p = in + c * plane + y * (size.x + 2) + x;
        out[(y * size.x + x) * 3 + c] = 65535 * share * (mask[0] * p[0] + mask[1] * p[2]);
    }
}
kernel void sampled(read_only image2d_t in, write_only image2d_t out, sampler_t s) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, p, read_imagef(in, s, convert_float2(p) * 0.5f));
}
"""


class Hosts(Case):
    def compare(self, kernel, *languages):
        for language in languages:
            text = self.clfilter("host", kernel, "--language", language).stdout
            if language == "python":
                Path("host.py").write_text(text)
                program = [sys.executable, "-W", "ignore", "host.py"]
            else:
                Path("host.cpp").write_text(text)
                # The command that the program itself gives.
                build = next(line for line in text.splitlines() if "g++" in line)
                tool(*shlex.split(build[2:].split("&&")[0]))
                program = ["./host"]
            for channels in (3, 4):
                with self.subTest(kernel=kernel, language=language, channels=channels):
                    write("in.png", noise(channels, width=38, height=22))
                    self.clfilter("apply", "in.png", "-f", kernel, "-o", "expected.png")
                    tool(*program, "in.png", "actual.png")
                    # A float that lies halfway may be rounded either way.
                    is_real = "heat" in kernel or "padded" in kernel
                    self.same(read("actual.png"), read("expected.png"), int(is_real))

    def test_each_example_that_is_one_kernel(self):
        for name in SINGLE_KERNELS:
            self.compare(str(EXAMPLES / f"{name}.cl"), "c++", "python")

    def test_the_rarer_parts_of_a_binding(self):
        Path("odd.cl").write_text(ODD)
        arguments = "mask=1/4,3/4:spare=w+1:scratch=zeros(w*h):share=w/40"
        self.compare(
            f"odd.cl:@kernel=padded:@layout=planar:@out=bgr:@pad=1,0:{arguments}:@round=image",
            "c++",
            "python",
        )
        sampler = "@sampler=unnormalized,clamp,nearest:@out-size=w*2,h*2:@alpha=keep"
        self.compare(f"odd.cl:@kernel=sampled:{sampler}", "c++", "python")
        sixteen = f"{HABITS}:@kernel=sixteen:@layout=gray:@multiple=16:@range=w/16,h"
        self.compare(sixteen, "python")

    def test_grey_of_16_bits_is_not_clipped(self):
        negate = str(EXAMPLES / "negate.cl")
        Path("host.py").write_text(self.clfilter("host", negate, "--language", "python").stdout)
        write("in.png", noise(1).astype("uint16") * 257)
        tool(sys.executable, "-W", "ignore", "host.py", "in.png", "actual.png")
        self.same(read("actual.png")[..., 0], ~noise(1))

    def test_a_failed_build_prints_its_log(self):
        text = self.clfilter("host", str(EXAMPLES / "negate.cl"), "--language", "python").stdout
        Path("host.py").write_text(text.replace("int width", "itn width"))
        write("in.png", noise(3))
        said = self.shell(f"{sys.executable} host.py in.png out.png", status=1).stderr
        self.assertIn("itn", said)

    def test_what_it_cannot_do_is_refused(self):
        said = self.clfilter("host", f"{HABITS}:@kernel=planes", status=3).stderr
        self.assertIn("no host program for a buffer for each colour", said)
