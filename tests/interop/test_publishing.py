"""What a photo needs before it is published: a small JPEG."""

import os

from PIL import Image
from support import IMAGES, Case, read


class Publishing(Case):
    def test_progressive_and_optimized_jpegs_have_the_same_pixels(self):
        Image.open(IMAGES / "coffee.png").resize((1801, 1203)).save("in.ppm")
        self.copy("in.ppm", "plain.jpg")
        for flag in ("--progressive", "--optimize"):
            self.copy("in.ppm", "out.jpg", flag, "--codec", "device")
            self.same(read("out.jpg"), read("plain.jpg"))
            self.assertLess(os.path.getsize("out.jpg"), os.path.getsize("plain.jpg"))
            self.assertEqual("progressive" in Image.open("out.jpg").info, flag == "--progressive")
