"""Times programs that are bound by their kernels, with `clfilter trace` and without.

It needs PyOpenCL and OpenCV for Python, and FFmpeg. PLATFORM chooses the platform, counted from 0.
OpenCV takes a CPU only with OPENCV_OPENCL_DEVICE=:CPU: in the environment.
"""

import argparse
import os
import subprocess
import sys
from functools import partial

from results import OURS, Row, table, take_turns, wall_clock

PLATFORM = os.environ.get("PLATFORM", "0")

STENCIL = """
import sys, numpy as np, pyopencl as cl
platform, side, launches = map(int, sys.argv[1:])
context = cl.Context(cl.get_platforms()[platform].get_devices()[:1])
queue = cl.CommandQueue(context)
relax = cl.Program(context, '''kernel void relax(global const float* a, global float* b,
    int width) {
    int i = (get_global_id(1) + 1) * width + get_global_id(0) + 1;
    b[i] = (a[i - 1] + a[i + 1] + a[i - width] + a[i + width]) / 4; }''').build().relax
grid = np.ones((side + 2, side + 2), "f4")
a, b = (cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=grid) for _ in "ab")
for _ in range(launches):
    relax(queue, (side, side), None, a, b, np.int32(side + 2))
    a, b = b, a
queue.finish()
"""

OPENCV = """
import cv2, numpy as np
picture = cv2.UMat(np.random.default_rng(1).integers(0, 256, (1080, 1920), "u1"))
assert cv2.ocl.useOpenCL()
for _ in range(150):
    cv2.Canny(cv2.GaussianBlur(picture, (5, 5), 0), 50, 150).get()
"""


def programs() -> dict[str, list[str]]:
    found = {
        f"PyOpenCL: {launches} launches of a stencil over {side}x{side}": [
            sys.executable,
            "-c",
            STENCIL,
            PLATFORM,
            str(side),
            str(launches),
        ]
        for side, launches in [(4096, 500), (1024, 10000), (256, 50000)]
    }
    found["OpenCV: a blur and Canny of 150 frames"] = [sys.executable, "-c", OPENCV]
    found["FFmpeg: `unsharp_opencl` of 60 frames"] = (
        f"ffmpeg -init_hw_device opencl=cl:{PLATFORM}.0 -filter_hw_device cl "
        "-f lavfi -i testsrc=1920x1080"
        " -frames:v 60 -vf format=rgba,hwupload,unsharp_opencl,hwdownload,format=rgba -f null -"
    ).split()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clfilter", default="build/clfilter")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    run = partial(subprocess.run, check=True, capture_output=True)
    rows = []
    for work, command in programs().items():
        lines = {OURS: [options.clfilter, "trace", "--", *command], "Untraced": command}
        timers = {who: wall_clock(partial(run, line)) for who, line in lines.items()}
        for timer in timers.values():
            timer()
        rows.append(Row(work))
        take_turns(rows[-1], timers, options.rounds)
    print(table("Program", rows))


if __name__ == "__main__":
    main()
