"""`curves`, `hue` and `white-balance`, against SciPy, scikit-image and NumPy."""

import numpy as np
from scipy.interpolate import PchipInterpolator
from skimage.color import hsv2rgb, rgb2hsv
from support import Case, noise, photo


def rounded(values, dtype=np.uint8):
    return np.clip(np.rint(values), 0, np.iinfo(dtype).max).astype(dtype)


class Tone(Case):
    def test_curves(self):
        curve = PchipInterpolator([0, 40, 100, 200, 255], [0, 90, 80, 240, 255])
        for dtype, step in [(np.uint8, 1), (np.uint16, 257)]:
            pixels = noise(3, dtype)
            expected = rounded(curve(pixels / step) * step, dtype)
            self.same(self.through(pixels, "curves:40,90,100,80,200,240"), expected, 1)
        expected = noise(3)
        expected[..., 2] = rounded(curve(expected[..., 2]))
        self.same(self.through(noise(3), "curves:40,90,100,80,200,240:blue"), expected, 1)

    def test_curves_keep_floats_beyond_black_and_white(self):
        counts = np.array([[-2, 0, 128 / 255, 1, 500]], "f4")
        expected = [[-2, 0, 140 / 255, 1, 500]]
        np.testing.assert_allclose(self.through(counts, "curves:128,140"), expected, 1e-6)

    def test_white_balance_ignores_what_alpha_hides(self):
        pixels = np.array(photo().convert("RGBA"))
        expected = self.through(pixels[:, 64:, :3], "white-balance")
        pixels[:, :64] = (0, 0, 255, 0)
        self.same(self.through(pixels, "white-balance")[:, 64:, :3], expected, 1)

    def test_hue(self):
        for degrees in (25, -100, 180):
            hsv = rgb2hsv(noise(3))
            hsv[..., 0] = (hsv[..., 0] + degrees / 360) % 1
            self.same(self.through(noise(3), f"hue:{degrees}"), rounded(hsv2rgb(hsv) * 255), 1)
        self.same(self.through(noise(3), "hue:120"), np.roll(noise(3), 1, 2))

    def test_white_balance(self):
        pixels = np.array(photo()) // 2 + 20
        for words, neutral in [
            ("", pixels.mean((0, 1))),
            (":highlights", np.percentile(pixels, 99, (0, 1), method="lower")),
            (":200,180,150", np.array([200, 180, 150])),
        ]:
            expected = pixels * (neutral @ [0.299, 0.587, 0.114]) / neutral
            self.same(self.through(pixels, "white-balance" + words), rounded(expected), 1)
