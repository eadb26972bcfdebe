"""Folders as people have them: many sizes and formats, run again and again.

CLFILTER_SOAK_SEED and CLFILTER_SOAK_ROUNDS choose other folders, and more of them.
"""

import filecmp
import os
import random
from pathlib import Path
from unittest import mock

import cv2
import numpy as np
from PIL import Image
from support import IMAGES, Case, noise, read, write

SEED = int(os.environ.get("CLFILTER_SOAK_SEED", "1"))
ROUNDS = int(os.environ.get("CLFILTER_SOAK_ROUNDS", "3"))
KINDS = [("RGB", "jpg"), ("RGB", "png"), ("L", "png"), ("L", "tif"), ("RGB", "bmp"), ("L", "pgm")]
CHAINS = [
    ["laplacian"],
    ["equalize"],
    ["gaussian:2", "rotate:90", "equalize"],
    ["resize:scale=0.7", "laplacian"],
    [str(IMAGES.parent / "kernels/examples/negate.cl")],
]
# Launches overlap most on many cores, and PoCL can be told to act as if it had them.
MANY_CORES = {"POCL_MAX_PTHREAD_COUNT": "12", "POCL_CPU_MAX_CU_COUNT": "12"}


def make_folder(folder, draw, count=120):
    """The sizes mostly grow, since a driver has most to do for a grid that is wider than before."""
    Path(folder).mkdir()
    photo = Image.open(IMAGES / "coffee.png")
    for number in range(count):
        mode, extension = draw.choice(KINDS)
        size = (draw.randint(1, 500), 1 + 4 * number + draw.randint(0, 8))
        photo.resize(size).convert(mode).save(f"{folder}/{number:03}.{extension}")
    return sorted(os.listdir(folder))


class Soak(Case):
    def apply(self, folder, chain, output, jobs):
        filters = [word for name in chain for word in ("-f", name)]
        self.clfilter("apply", folder, *filters, "-o", output, "--jobs", str(jobs))

    def test_many_jobs_give_the_bytes_of_one(self):
        draw = random.Random(SEED)
        names = make_folder("in", draw)
        for number, chain in enumerate(CHAINS):
            self.apply("in", chain, f"alone{number}/", 1)
            for turn in range(ROUNDS):
                output, jobs = f"together{number}-{turn}/", draw.randint(3, 24)
                with self.subTest(chain=chain, jobs=jobs), mock.patch.dict(os.environ, MANY_CORES):
                    self.apply("in", chain, output, jobs)
                    same, _, _ = filecmp.cmpfiles(f"alone{number}", output, names, shallow=False)
                    self.assertEqual(same, names)
        for name in names:
            if not name.endswith("jpg") and (pixels := read(f"in/{name}")).ndim == 2:
                self.same(read(f"alone1/{name}"), cv2.equalizeHist(pixels))
            if not name.endswith("jpg"):
                negative = np.atleast_3d(255 - read(f"in/{name}"))[..., 0]
                self.same(np.atleast_3d(read(f"alone4/{name}"))[..., 0], negative)

    def test_more_sizes_than_the_driver_remembers(self):
        Path("in").mkdir()
        for number in range(400):
            pixels = noise(3 if number % 50 else 1, width=40, height=4 + 4 * number, seed=number)
            write(f"in/{number:03}.pnm", pixels)
        with mock.patch.dict(os.environ, MANY_CORES):
            self.apply("in", ["gray", "equalize", "laplacian:output=abs"], "out/", 16)
        self.apply("in", ["gray"], "grey/", 1)
        self.assertEqual(len(os.listdir("out")), 400)
        mask = np.array([[1, 1, 1], [1, -8, 1], [1, 1, 1]])
        for name in os.listdir("out"):
            even = cv2.equalizeHist(read(f"grey/{name}"))
            edges = cv2.filter2D(even, cv2.CV_16S, mask, borderType=cv2.BORDER_REPLICATE)
            self.assertTrue(edges.any())
            self.same(read(f"out/{name}"), cv2.convertScaleAbs(edges))
