"""Sizes, crops, margins and turns, against Pillow, NumPy and OpenCV."""

import numpy as np
import tifffile
from PIL import Image
from support import Case, noise, photo, write


class Geometry(Case):
    def test_sizes(self):
        picture = photo()
        pixels = np.array(picture)
        self.same(self.through(pixels, "resize:50%"), picture.resize((64, 48), Image.LANCZOS), 1)
        short = picture.resize((66, 50), Image.LANCZOS)
        self.same(self.through(pixels, "resize:short=50"), short, 1)
        self.assertEqual(self.through(pixels[:, :40], "resize:short=50").shape, (120, 50, 3))
        covered = np.array(picture.resize((64, 48), Image.LANCZOS))
        self.same(self.through(pixels, "thumbnail:cover=48x48"), covered[:, 8:56], 1)
        self.same(self.through(pixels, "thumbnail:cover=48x48:east"), covered[:, 16:], 1)
        self.same(self.through(pixels, "thumbnail:cover=500x500"), pixels[:, 16:112])

    def test_the_forms_of_other_programs(self):
        pixels = np.array(photo())
        self.same(self.through(pixels, "crop:40x30+10+5"), pixels[5:35, 10:50])
        for words in ("resize:64x", "resize:x48"):
            self.same(self.through(pixels, words), self.through(pixels, "resize:50%"))

    def test_crop_by_gravity(self):
        pixels = noise(3)
        self.same(self.through(pixels, "crop:size=10x8"), pixels[6:14, 13:23])
        self.same(self.through(pixels, "crop:10x8:bottom-right"), pixels[-8:, -10:])
        self.same(self.through(pixels, "crop:2:3:size=10x8"), pixels[3:11, 2:12])
        self.same(self.through(pixels, "crop:size=11x80:exact=no"), pixels[:, 13:24])

    def test_what_does_not_fit_is_an_error(self):
        write("in.png", noise(3))
        for step in ("crop:size=30x30", "pad:size=30x30"):
            done = self.clfilter("apply", "in.png", "-f", step, "-o", "out.png", status=1)
            self.assertRegex(done.stderr, "in.png: .*does not fit.*exact=no")

    def test_pad(self):
        pixels, sides = noise(3), ((2, 40), (1, 3), (0, 0))
        for rule, mode in [("clamp", "edge"), ("mirror", "reflect"), ("zero", "constant")]:
            result = self.through(pixels, f"pad:1,2,3,40:border={rule}")
            self.same(result, np.pad(pixels, sides, mode))
        canvas = Image.new("RGB", (40, 30), "#3366aa")
        canvas.paste(Image.fromarray(noise(1)), (1, 4))
        self.same(self.through(noise(1), "pad:size=40x30:colour=#3366aa"), canvas)
        self.same(self.through(noise(4), "pad:2"), np.pad(noise(4), ((2, 2), (2, 2), (0, 0))))

    def test_right_angles_are_exact(self):
        pixels = noise(3)
        for angle in (-270, -90, 0, 180, 360):
            self.same(self.through(pixels, f"rotate:{angle}"), np.rot90(pixels, -angle // 90))

    def test_any_angle_lies_where_pillow_puts_it(self):
        # Pillow has another cubic, so only a smooth picture can be compared.
        smooth = photo().resize((8, 6)).resize((151, 100), Image.BICUBIC)
        for angle, expand in [(-17.5, True), (30, False), (135, True)]:
            step = f"rotate:{angle}:expand={'yes' if expand else 'no'}:background=blue"
            result = self.through(np.array(smooth), step)
            expected = np.array(smooth.rotate(-angle, Image.BICUBIC, expand))
            inner = np.pad(np.full((92, 143), 255, np.uint8), 4)
            inside = np.array(Image.fromarray(inner).rotate(-angle, expand=expand)) > 0
            self.same(result[inside], expected[inside], 3)
            self.assertEqual(list(result[0, 0]), [0, 0, 255])

    def test_a_turned_logo_keeps_its_colour_to_the_edge(self):
        logo = noise(4).astype(np.float32) / 255
        logo[..., 3] = logo[..., 3] > 0.6
        logo[logo[..., 3] == 1, :3] = (0.8, 0.4, 0.2)
        result = self.through(logo, "rotate:25", options=["--axes", "yxs"])
        shown = result[np.abs(result[..., 3]) > 1e-4, :3]
        np.testing.assert_allclose(shown, np.broadcast_to((0.8, 0.4, 0.2), shown.shape), atol=1e-5)

    def test_a_slanted_map_keeps_its_place_and_resolution(self):
        tags = [(33550, "d", 3, (10, 10, 0)), (33922, "d", 6, (0, 0, 0, 5000, 9000, 0))]
        pixels = noise(1, width=40, height=20)
        tifffile.imwrite("map.tif", pixels, extratags=tags, resolution=(300, 300))
        self.clfilter("apply", "map.tif", "-f", "rotate:30", "-o", "out.tif")
        with tifffile.TiffFile("out.tif") as tiff:
            page = tiff.pages[0]
            matrix = np.reshape(page.tags[34264].value, (4, 4))
            centre = matrix @ (page.shape[1] / 2, page.shape[0] / 2, 0, 1)
            np.testing.assert_allclose(centre[:2], (5200, 8900))
            np.testing.assert_allclose(matrix[:2, 0], (10 * np.cos(np.pi / 6), 5))
            self.assertEqual(page.tags["XResolution"].value, (300, 1))
