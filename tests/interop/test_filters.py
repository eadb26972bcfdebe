"""The same settings give the same picture as OpenCV, SciPy and Pillow."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageEnhance, ImageFilter, ImageOps
from scipy import ndimage

CLFILTER = os.environ["CLFILTER"]
IMAGES = Path(__file__).resolve().parents[2] / "images"
COLOUR = np.array(Image.open(IMAGES / "chelsea.png").convert("RGB"))[40:213, 100:351]
GREY = np.array(Image.open(IMAGES / "camera.png"))[60:251, 150:403]
BOTH = (GREY, COLOUR)
REPLICATE = {"borderType": cv2.BORDER_REPLICATE}


def apply(image, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(image).save(f"{folder}/in.png")
        subprocess.run(
            [CLFILTER, "apply", f"{folder}/in.png", "-o", f"{folder}/out.png", "-f", *arguments],
            check=True,
        )
        return np.array(Image.open(f"{folder}/out.png"))


def each_channel(function, image):
    planes = np.atleast_3d(image.astype(np.float64)).transpose(2, 0, 1)
    return np.clip(np.dstack([function(plane) for plane in planes]), 0, 255).reshape(image.shape)


class Peer(unittest.TestCase):
    def same(self, image, settings, expected, tolerance=0, options=()):
        with self.subTest(settings=settings, shape=image.shape):
            actual = apply(image, settings, *options)
            expected = np.rint(np.array(expected, dtype=np.float64))
            self.assertEqual(actual.shape, expected.shape)
            self.assertLessEqual(np.abs(actual - expected).max(), tolerance)


class OpenCV(Peer):
    def test_masks(self):
        for image in BOTH:
            for settings, mask in {
                "laplacian": [[-1, -1, -1], [-1, 8, -1], [-1, -1, -1]],
                "sharpen": [[0, -1, 0], [-1, 5, -1], [0, -1, 0]],
                "emboss": [[-2, -1, 0], [-1, 1, 1], [0, 1, 2]],
                "convolve:1,-2,0,3,0,1,-1,-1:rows=2": [[1, -2, 0, 3], [0, 1, -1, -1]],
            }.items():
                self.same(image, settings, cv2.filter2D(image, -1, np.float32(mask), **REPLICATE))

    def test_blurs(self):
        for image in BOTH:
            self.same(image, "box:7", cv2.blur(image, (15, 15), **REPLICATE), 1)
            self.same(
                image,
                "gaussian:2",
                cv2.GaussianBlur(np.float64(image), (13, 13), 2),
                1,
                ["--border", "mirror"],
            )
            self.same(
                image, "bilateral:4:30:5", cv2.bilateralFilter(image, 9, 30, 5, **REPLICATE), 1
            )

    def test_nlmeans(self):
        # OpenCV cuts its distances to steps and drops the weights under 0.001.
        for image in BOTH:
            expected = cv2.fastNlMeansDenoising(image, None, 15, 5, 11)
            difference = np.abs(
                apply(image, "nlmeans:15:5:11", "--border", "mirror") - np.int16(expected)
            )
            self.assertLess(difference.mean(), np.abs(np.int16(image) - expected).mean() / 10)

    def test_ranks(self):
        for image in BOTH:
            for radius in (1, 2, 6):
                self.same(image, f"median:{radius}", cv2.medianBlur(image, 2 * radius + 1))
            for name in ("erode", "dilate", "open", "close"):
                operation = getattr(cv2, f"MORPH_{name.upper()}")
                self.same(image, f"{name}:2", cv2.morphologyEx(image, operation, np.ones((5, 5))))

    def test_canny(self):
        for low, high in ((50, 150), (10, 200)):
            self.same(GREY, f"canny:{low}:{high}", cv2.Canny(GREY, low, high))
            self.same(COLOUR, f"canny:{low}:{high}", cv2.Canny(COLOUR[..., ::-1].copy(), low, high))

    def test_histograms(self):
        self.same(GREY, "equalize", cv2.equalizeHist(GREY))
        for image in (GREY, GREY[:184, :248], GREY[:184]):
            self.same(image, "clahe", cv2.createCLAHE(2, (8, 8)).apply(image), 1)
        self.same(GREY, "clahe:40:3", cv2.createCLAHE(40, (3, 3)).apply(GREY), 1)

    def test_thresholds(self):
        grey = cv2.cvtColor(COLOUR, cv2.COLOR_RGB2GRAY)
        self.same(COLOUR, "gray", grey)
        self.same(COLOUR, "threshold:100", cv2.threshold(grey, 100, 255, cv2.THRESH_BINARY)[1])
        self.same(COLOUR, "threshold:otsu", cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[1])
        expected = cv2.adaptiveThreshold(
            grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 19, 4
        )
        self.same(COLOUR, "adaptive-threshold:9:offset=4", expected)


class SciPy(Peer):
    def test_gradients(self):
        for name, derivative in (("sobel", ndimage.sobel), ("prewitt", ndimage.prewitt)):

            def length(plane, derivative=derivative):
                return np.hypot(*(derivative(plane, axis, mode="nearest") for axis in (0, 1)))

            self.same(COLOUR, name, each_channel(length, COLOUR), 1)
        scharr = np.outer([3, 10, 3], [-1, 0, 1])
        expected = each_channel(
            lambda plane: abs(ndimage.correlate(plane, scharr, mode="nearest")), GREY
        )
        self.same(GREY, "scharr:axis=x", expected)

    def test_gaussians(self):
        for border, mode in (("clamp", "nearest"), ("mirror", "mirror"), ("zero", "constant")):
            for sigma in (1, 100):
                expected = ndimage.gaussian_filter(np.float64(GREY), sigma, mode=mode, truncate=3)
                self.same(GREY, f"gaussian:{sigma}", expected, 1, ["--border", border])

        def unsharp(plane):
            return plane + 1.5 * (
                plane - ndimage.gaussian_filter(plane, 2, mode="nearest", truncate=3)
            )

        self.same(COLOUR, "unsharp:2:1.5", each_channel(unsharp, COLOUR), 1)

    def test_windows(self):
        self.same(GREY, "box:20", ndimage.uniform_filter(np.float64(GREY), 41, mode="nearest"))
        disk = np.hypot(*np.mgrid[-4:5, -4:5]) <= 4
        self.same(GREY, "erode:4:disk", ndimage.grey_erosion(GREY, footprint=disk, mode="nearest"))

    def test_sauvola(self):
        mean, square = (
            ndimage.uniform_filter(np.float64(GREY) ** power, 15, mode="nearest")
            for power in (1, 2)
        )
        level = mean * (1 + 0.2 * (np.sqrt(np.maximum(square - mean**2, 0)) / 127.5 - 1))
        self.same(GREY, "adaptive-threshold:7:sauvola", (GREY > level) * 255)


class Pillow(Peer):
    def test_resize(self):
        methods = {
            "lanczos": Image.LANCZOS,
            "bicubic": Image.BICUBIC,
            "bilinear": Image.BILINEAR,
            "area": Image.BOX,
            "nearest": Image.NEAREST,
        }
        for image in (COLOUR, np.uint8(GREY > 128) * 255):
            for name, method in methods.items():
                for width, height in ((63, 40), (400, 301), (100, 350)):
                    expected = Image.fromarray(image).resize((width, height), method)
                    self.same(
                        image,
                        f"resize:{width}:{height}:method={name}",
                        expected,
                        int(name != "nearest"),
                    )

    def test_tones(self):
        # Pillow cuts off where clfilter rounds, and rounds the grey that it blends with.
        picture = Image.fromarray(COLOUR)
        self.same(COLOUR, "invert", ImageOps.invert(picture))
        self.same(COLOUR, "autocontrast:2", ImageOps.autocontrast(picture, 2), 1)
        self.same(COLOUR, "brightness:1.3", ImageEnhance.Brightness(picture).enhance(1.3), 1)
        self.same(COLOUR, "contrast:1.6", ImageEnhance.Contrast(picture).enhance(1.6), 1)
        self.same(COLOUR, "saturation:1.5", ImageEnhance.Color(picture).enhance(1.5), 1)

    def test_lut(self):
        table = np.random.default_rng(1).random((5**3, 3)).round(4)
        with tempfile.NamedTemporaryFile(suffix=".cube") as file:
            np.savetxt(file.name, table, "%.4f", header="LUT_3D_SIZE 5", comments="")
            expected = Image.fromarray(COLOUR).filter(ImageFilter.Color3DLUT(5, table.flatten()))
            self.same(COLOUR, f"lut:{file.name}", expected, 1)

    def test_geometry(self):
        picture = Image.fromarray(COLOUR)
        self.same(COLOUR, "rotate:90", picture.rotate(-90, expand=True))
        self.same(COLOUR, "flip", ImageOps.mirror(picture))
        self.same(COLOUR, "crop:10:20:30:40", picture.crop((10, 20, 40, 60)))
        veiled = np.dstack([COLOUR, GREY[:173, :251]])
        expected = Image.new("RGB", picture.size, "#3366aa")
        expected.paste(picture, mask=Image.fromarray(veiled[..., 3]))
        self.same(veiled, "flatten:#3366aa", expected)
