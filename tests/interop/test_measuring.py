"""stats and compare, against OpenCV and scikit-image."""

import itertools

import cv2
import numpy as np
from skimage.metrics import peak_signal_noise_ratio, structural_similarity
from support import Case, noise, photo, write


class Measuring(Case):
    def test_stats(self):
        sizes = [(37, 21), (1, 1), (1, 5), (5, 1), (2, 2)]
        for channels, dtype, size in itertools.product([1, 3, 4], [np.uint8, np.uint16], sizes):
            with self.subTest(channels=channels, dtype=dtype, size=size):
                image = noise(channels, dtype, *size)
                write("a.png", image)
                found = self.json("stats", "a.png")
                grey = image if channels == 1 else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
                sharpness = cv2.Laplacian(grey, cv2.CV_64F).var()
                np.testing.assert_allclose(found["sharpness"], sharpness, rtol=1e-12)
                planes = image.reshape(-1, channels).T
                np.testing.assert_allclose(
                    [[c["min"], c["max"], c["mean"], c["deviation"]] for c in found["channels"]],
                    [[p.min(), p.max(), p.mean(), p.std()] for p in planes],
                    rtol=1e-12,
                )

    def test_compare(self):
        for dtype, scale in [(np.uint8, 1), (np.uint16, 257)]:
            a = np.array(photo()).astype(dtype) * scale
            b = cv2.GaussianBlur(a, (3, 3), 0)
            write("a.png", a)
            write("b.png", b)
            found = self.json("compare", "a.png", "b.png", status=1)
            errors = np.abs(a.astype(int) - b).max(axis=2)
            self.assertEqual(found["max_difference"], errors.max())
            self.assertEqual(found["differing_pixels"], np.count_nonzero(errors))
            self.assertAlmostEqual(found["psnr"], peak_signal_noise_ratio(a, b), 9)
            ssim = structural_similarity(
                a, b, channel_axis=2, gaussian_weights=True, use_sample_covariance=False
            )
            self.assertAlmostEqual(found["ssim"], ssim, 9)
