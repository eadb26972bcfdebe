"""Other people's programs give the same under `clfilter trace`, and their launches replay."""

import shutil
import sys
from pathlib import Path

from support import photo
from tracing import Traced

OPENCV = """
import hashlib, cv2, numpy as np
colour = cv2.UMat(cv2.imread("photo.png"))
grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
for result in (cv2.GaussianBlur(colour, (5, 5), 0), cv2.Laplacian(grey, cv2.CV_16S, ksize=3),
               cv2.resize(colour, (77, 51)), cv2.equalizeHist(grey), cv2.transpose(grey)):
    print(hashlib.sha1(result.get()).hexdigest())
"""


class Programs(Traced):
    def compare(self, command, *kernels):
        photo().save("photo.png")
        without = self.plain(command)
        self.assertEqual(without.returncode, 0, without.stderr)
        report = self.trace(command, "--record", "kept", "--launches", "1")
        self.assertEqual((report["stdout"], report["findings"]), (without.stdout, []))
        self.assertLessEqual(set(kernels), {case["kernel"] for case in report["cases"]})
        self.assertEqual(
            self.json("verify", "--suite", "kept/suite.toml")["passed"], len(report["cases"])
        )

    def test_ffmpeg(self):
        filters = "unsharp_opencl,erosion_opencl,transpose_opencl"
        chain = f"format=rgba,hwupload,{filters},hwdownload,format=rgba"
        device = "-init_hw_device opencl=cl:0.0 -filter_hw_device cl"
        line = f"ffmpeg -v error {device} -i photo.png -vf {chain} -f md5 -"
        self.compare(line.split(), "unsharp_local", "erosion_global", "transpose")
        self.assertTrue(Path("kept/transpose-1/dst.after.png").exists())

    def test_opencv_with_its_cache_filled(self):
        self.with_environment(OPENCV_OPENCL_DEVICE=":CPU:", OPENCV_OPENCL_CACHE_DIR=str(Path.cwd()))
        self.compare([sys.executable, "-c", OPENCV], "RGB2Gray", "calculate_histogram", "resizeLN")

    def test_gegl(self):
        if not shutil.which("gegl"):
            self.skipTest("GEGL is not installed")
        self.with_environment(GEGL_USE_OPENCL="cpu")
        chain = "box-blur radius=3 brightness-contrast contrast=1.2"
        line = f"gegl photo.png -o out.png -- {chain} && cksum out.png"
        self.compare(["sh", "-c", line], "kernel_blur_hor", "gegl_brightness_contrast")

    def test_pyopencls_own_kernels(self):
        command = self.script("""
            import pyopencl.array as array
            a = array.arange(queue, 5000, dtype="i4")
            print(array.sum(a * 3 + a).get(), array.cumsum(a).get()[-1])
        """)
        self.compare(command, "axpb")
