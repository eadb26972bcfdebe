"""The levels that threshold finds, against scikit-image."""

import numpy as np
from PIL import Image
from skimage import filters
from support import IMAGES, Case


def pictures():
    for name in "chelsea", "coffee", "astronaut":
        yield np.array(Image.open(IMAGES / f"{name}.png").convert("L"))
    spots = np.random.default_rng(4).poisson(110, (200, 300))
    spots[50:70, 80:130] += np.arange(50) * 20
    yield spots.astype(np.uint16)
    yield (2000 - spots).astype(np.uint16)


class Thresholds(Case):
    def test_integers(self):
        for method in "li", "triangle":
            for picture in pictures():
                level = getattr(filters, f"threshold_{method}")(picture)
                self.equal(self.through(picture, f"threshold:{method}") > 0, picture > level)

    def test_floats(self):
        for method in "li", "triangle":
            for picture in pictures():
                dither = np.random.default_rng(5).random(picture.shape)
                floats = ((picture + dither) / 100 - 1).astype(np.float32)
                level = getattr(filters, f"threshold_{method}")(floats)
                white = self.through(floats, f"threshold:{method}") > 0
                # Within half of one of the 256 bins.
                self.assertLessEqual(floats[~white].max(), level + np.ptp(floats) / 512)
                self.assertGreaterEqual(floats[white].min(), level - np.ptp(floats) / 512)

    def test_a_flat_picture_is_black(self):
        for method in "li", "triangle":
            self.assertFalse(
                self.through(np.full((4, 5), 9, np.uint8), f"threshold:{method}").any()
            )
