"""What the tests of the Python package share."""

import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "kernels/examples"
NEGATE = """// clfilter: @layout=gray
kernel void k(global const uchar* in, global uchar* out, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
    if (x >= width || y >= height) return;
    out[i] = 255 - in[i];
    %s
}
"""
# They show only at a height that no trial has.
CRASH = "if (height == 1001) out[i + ((size_t)width << 28)] = 1;"
HANG = "while (height == 1001 && ((volatile global const uchar*)in)[i] + width > 0) out[i]++;"


def kernel(more=""):
    Path("k.cl").write_text(NEGATE % more)
    return "k.cl"


def noise(*shape, dtype=np.uint8, seed=1):
    random = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "f":
        return random.random(shape).astype(dtype)
    return random.integers(0, np.iinfo(dtype).max + 1, shape, dtype)


def photo(width, height):
    return Image.open(ROOT / "images/coffee.png").resize((width, height))


def coded(picture, kind="JPEG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def same(actual, expected):
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_array_equal(actual, expected)


def command(*words):
    words = [os.environ["CLFILTER"], *map(str, words)]
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def python(code, **options):
    """In a process that has not seen a driver."""
    words = [sys.executable, "-c", "import clfilter, numpy as np, os, sys\n" + code]
    return subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def output_of(code):
    with python(code) as process:
        try:
            printed, complaints = process.communicate(timeout=120)
        finally:
            process.kill()
    assert (process.returncode, complaints) == (0, "")
    return printed
