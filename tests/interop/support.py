"""What the tests against other programs' codecs share."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

IMAGES = Path(__file__).resolve().parents[2] / "images"


def noise(channels, dtype=np.uint8, width=37, height=21, seed=1):
    shape = (height, width) if channels == 1 else (height, width, channels)
    return np.random.default_rng(seed).integers(0, np.iinfo(dtype).max + 1, shape, dtype)


def photo():
    return Image.fromarray(np.array(Image.open(IMAGES / "coffee.png"))[100:196, 200:328])


def swap_red_and_blue(pixels):
    return pixels if pixels.ndim == 2 else pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]


def read(path):
    return swap_red_and_blue(cv2.imread(path, cv2.IMREAD_UNCHANGED))


def write(path, pixels):
    assert cv2.imwrite(path, swap_red_and_blue(pixels))


def reals(*shape, seed=1):
    """Floats on both sides of black and white."""
    return np.random.default_rng(seed).normal(0.5, 2, shape).astype(np.float32)


def chain(*filters):
    return [word for name in filters for word in ("-f", name)]


def tool(*words):
    return subprocess.run(words, check=True, capture_output=True).stdout


class Case(unittest.TestCase):
    """Each test runs in a fresh folder."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def clfilter(self, *words, status=0):
        done = subprocess.run(
            [os.environ["CLFILTER"], *words], capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def copy(self, source, target, *options, status=0):
        """Returns the messages."""
        words = ["apply", source, "-f", "copy", "-o", target, *options]
        return self.clfilter(*words, status=status).stderr

    def json(self, *words, status=0):
        return json.loads(self.clfilter(*words, "--json", status=status).stdout)

    def decoded(self, source, *options):
        self.copy(source, "decoded.png", *options)
        return read("decoded.png")

    def same(self, actual, expected, tolerance=0):
        actual, expected = np.array(actual), np.array(expected)
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
        # A NaN on either side makes the maximum NaN, which fails.
        wide = np.longdouble if actual.dtype.itemsize == 8 else float
        self.assertLessEqual(np.abs(actual.astype(wide) - expected.astype(wide)).max(), tolerance)

    def shell(self, line, status=0):
        done = subprocess.run(["bash", "-c", line], capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def equal(self, actual, expected):
        """For any numbers. NaN equals NaN."""
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
        np.testing.assert_array_equal(actual, expected)

    def close(self, actual, expected, data):
        """Within 1e-5 of the range of `data`."""
        self.assertEqual(actual.shape, expected.shape)
        np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-5 * np.ptp(data))

    def through(self, array, *filters, options=()):
        """What the chain makes of an array."""
        np.save("through.npy", array)
        self.clfilter("apply", "through.npy", *chain(*filters), "-o", "result.npy", *options)
        return np.load("result.npy")
