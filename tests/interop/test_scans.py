"""deskew, despeckle and trim, on pages as a scanner makes them."""

import os
import re

import numpy as np
import tifffile
from PIL import Image, ImageDraw, ImageFont, ImageOps
from scan_files import page, scanned, skew_of
from scipy import ndimage
from support import IMAGES, Case, chain, noise, photo, read, write


def groups(ink):
    return ndimage.label(ink, np.ones((3, 3)))


class Scans(Case):
    def test_deskew_finds_the_angle(self):
        os.mkdir("in")
        angles = [-10, -6.37, -2.5, -0.3, 0.15, 0.8, 4.12, 9.9]
        for i, angle in enumerate(angles):
            sheet = page((100, 150, 300)[i % 3], i, lines=4 if i == 2 else 99, columns=1 + i % 2)
            clean = sheet.rotate(-angle, Image.BICUBIC, fillcolor=255)
            (scanned(sheet, angle, i) if i % 4 < 2 else clean).save(f"in/{i}.tif")
        said = self.clfilter("apply", "in", "-f", "deskew", "-o", "out/", "-v").stderr
        found = dict(re.findall(r"(\d)\.tif: deskew finds its lines turned by (\S+)", said))
        np.testing.assert_allclose([float(found[str(i)]) for i in range(8)], angles, atol=0.05)
        self.assertLess(abs(skew_of(Image.open("out/6.tif"))), 0.1)

    def test_deskew_leaves_what_has_no_lines_or_is_level(self):
        os.mkdir("in")
        for name in ("astronaut", "camera", "chelsea", "coffee"):
            Image.open(IMAGES / f"{name}.png").rotate(3).save(f"in/{name}.png")
        scanned(page(lines=0), 3).save("in/blank.png")
        page().save("in/level.png")
        write("in/noise.png", noise(1, width=600, height=400))
        write("in/tiny.png", noise(1, width=3, height=2))
        self.clfilter("apply", "in", "-f", "deskew", "-o", "out/")
        for name in os.listdir("in"):
            with self.subTest(name):
                self.same(read(f"out/{name}"), read(f"in/{name}"))

    def test_despeckle_keeps_the_dots_on_letters(self):
        clean = np.array(page(200)) < 128
        dirty, free = clean.copy(), ~ndimage.binary_dilation(clean, iterations=5)
        for y in range(3, clean.shape[0] - 3, 23):
            for x in range(3, clean.shape[1] - 3, 19):
                dirty[y : y + 1 + y % 2, x : x + 1 + x % 2] |= free[y, x]
        self.assertGreater(groups(dirty)[1], groups(clean)[1] + 1000)
        self.equal(self.through(np.uint8(~dirty) * 255, "despeckle") == 0, clean)

    def test_despeckle_counts_as_scipy(self):
        ink = noise(1, width=700, height=500) < 90
        labels = groups(ink)[0]
        result = self.through(np.uint8(~ink) * 255, "despeckle:40")
        self.equal(result == 0, ink & (np.bincount(labels.ravel())[labels] > 40))

    def test_trim_removes_a_noisy_and_dusty_frame(self):
        sheet = page()
        result = self.through(np.array(scanned(sheet, 0)), "trim")
        np.testing.assert_allclose(result.shape[::-1], sheet.size, atol=4)
        for edge in (result[0], result[-1], result[:, 0], result[:, -1]):
            self.assertLess((edge < 120).mean(), 0.01)

    def test_trim_frame_cuts_no_paper(self):
        sheet = page()
        self.same(self.through(np.array(sheet), "trim:frame"), sheet)
        two_sides = ImageOps.expand(sheet, (0, 0, 40, 25), 10)
        self.same(self.through(np.array(two_sides), "trim"), sheet)
        crooked = np.array(ImageOps.expand(sheet.rotate(8, expand=True), 50))
        result = self.through(crooked, "trim:frame")
        self.assertLess(result.shape[0], crooked.shape[0] - 90)
        self.assertGreater((result > 128).sum(), (crooked > 128).sum() - 200)

    def test_trim_keeps_a_dark_band_that_has_print(self):
        for size, band, place in [
            (12, (0, 0, 870, 90), (200, 30)),
            (70, (0, 0, 870, 110), (99, 9)),
            (14, (0, 0, 100, 1245), (9, 600)),
        ]:
            sheet = page()
            draw = ImageDraw.Draw(sheet)
            draw.rectangle(band, 25)
            draw.text(place, "Tel. 42", 240, ImageFont.truetype("DejaVuSans.ttf", size))
            self.same(self.through(np.array(sheet), "trim:frame"), sheet)
        tight = np.array(page())[128:400, 125:700]
        self.same(self.through(tight, "trim:frame"), tight)

    def test_a_blank_or_sideways_page_goes_by_its_edges(self):
        for sheet in (page(lines=0), page().rotate(90, expand=True)):
            result = self.through(np.array(scanned(sheet, -3.4)), "deskew:edges", "trim")
            np.testing.assert_allclose(result.shape[::-1], sheet.size, atol=7)

    def test_deskew_warns_past_its_limit(self):
        page().rotate(14, Image.BICUBIC, fillcolor=255).save("in.png")
        done = self.clfilter("apply", "in.png", "-f", "deskew", "-o", "out.png")
        self.assertIn("turned by -14 degrees", done.stderr)
        self.same(read("out.png"), read("in.png"))

    def test_trim_margins(self):
        inner = np.array(photo())
        framed = np.pad(inner, ((3, 0), (7, 11), (0, 0)), constant_values=250)
        self.same(self.through(framed, "trim"), inner)
        framed[1, 2] = 235
        self.assertEqual(self.through(framed, "trim").shape, (98, 133, 3))
        self.same(self.through(framed, "trim:15"), inner)
        logo = noise(4, width=50, height=40)
        logo[..., 3] = np.pad(np.full((20, 30), 200), 10)
        self.same(self.through(logo, "trim"), logo[10:30, 10:40])
        write("blank.png", np.zeros((9, 9), np.uint8))
        done = self.clfilter("apply", "blank.png", "-f", "trim", "-o", "out.png")
        self.assertIn("blank.png: trim would leave nothing", done.stderr)

    def test_what_follows_trim_sees_the_trimmed_size(self):
        os.mkdir("in")
        write("mask.png", noise(1, width=128, height=96))
        for i in range(12):
            ImageOps.expand(photo(), (i, 300, 40 * i, 1), "white").save(f"in/{i}.png")
        filters = chain("save:suffix=-whole", "trim:0", "mask:mask.png", "pad:size=130x98")
        self.clfilter("apply", "in", *filters, "-o", "out/", "--max-memory", "64M")
        for i in range(12):
            self.same(read(f"out/{i}.png")[1:-1, 1:-1], np.dstack([photo(), read("mask.png")]))
            self.same(read(f"out/{i}-whole.png"), read(f"in/{i}.png"))

    def test_trim_moves_a_map(self):
        pixels = np.pad(noise(1) | 128, ((4, 2), (6, 3)))
        tags = [(33550, "d", 3, (10, 10, 0)), (33922, "d", 6, (0, 0, 0, 5000, 9000, 0))]
        tifffile.imwrite("map.tif", pixels, extratags=tags)
        self.clfilter("apply", "map.tif", "-f", "trim:0", "-o", "out.tif")
        with tifffile.TiffFile("out.tif") as tiff:
            self.assertEqual(tiff.pages[0].tags[33922].value[3:5], (5060, 8960))
