"""binarize, deskew, despeckle and trim, on pages as a scanner makes them."""

import os
import re

import numpy as np
import tifffile
from PIL import Image, ImageDraw, ImageFont, ImageOps
from scan_files import noisy, page, scanned, skew_of, writing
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

    def test_deskew_finds_lines_of_spaced_print(self):
        sheet = Image.new("L", (760, 620), 240)
        font = ImageFont.truetype("DejaVuSansMono.ttf", 22)
        for line in range(10):
            words = " ".join(f"ENTRY {line:02} PAID IN FULL")
            ImageDraw.Draw(sheet).text((70, 60 + 50 * line), words, 20, font)
        sheet.rotate(4, Image.BICUBIC, fillcolor=240).save("in.png")
        said = self.clfilter("apply", "in.png", "-f", "deskew", "-o", "out.png", "-v").stderr
        self.assertAlmostEqual(float(re.findall(r"turned by (\S+)", said)[0]), -4, delta=0.1)

    def test_deskew_grows_only_for_ink_in_a_corner(self):
        sheet = page(100).rotate(6, Image.BICUBIC, fillcolor=255)
        crooked = np.array(sheet, float)
        self.assertEqual(self.through(noisy(crooked - 15), "deskew").shape, crooked.shape)
        block = np.zeros_like(crooked)
        block[4:44, -44:-4] = 1
        for name, mark in {
            "number": 230 * writing(sheet.size, (4, 2), "17"),
            "pencil": 40 * writing(sheet.size, (520, 803), "paid"),
            "block": 230 * block,
            "corner": 230 * np.pad(np.ones((26, 26)), [(0, side - 26) for side in block.shape]),
        }.items():
            with self.subTest(name):
                marked = (crooked - mark).round().astype(np.uint8)
                kept, cut = (self.through(marked, each) for each in ("deskew", "deskew:same"))
                self.assertEqual(cut.shape, crooked.shape)
                plain = self.through(np.array(sheet), "deskew")
                gain = (255 - kept).sum() - float((255 - plain).sum())
                self.assertAlmostEqual(gain / mark.sum(), 1, delta=0.1)

    def test_deskew_draws_no_streaks_from_letters_at_the_edge(self):
        tight = np.array(page().rotate(5, Image.BICUBIC, fillcolor=255))[200:700, 200:600]
        ink = (self.through(tight, "deskew") < 128).sum()
        self.assertAlmostEqual(ink / (tight < 128).sum(), 1, delta=0.05)

    def test_despeckle_keeps_the_dots_on_letters(self):
        clean = np.array(page(200)) < 128
        dirty, free = clean.copy(), ~ndimage.binary_dilation(clean, iterations=5)
        for y in range(3, clean.shape[0] - 3, 23):
            for x in range(3, clean.shape[1] - 3, 19):
                dirty[y : y + 1 + y % 2, x : x + 1 + x % 2] |= free[y, x]
        self.assertGreater(groups(dirty)[1], groups(clean)[1] + 1000)
        self.equal(self.through(np.uint8(~dirty) * 255, "despeckle") == 0, clean)

    def test_despeckle_tells_dust_from_smaller_dots_by_their_neighbours(self):
        clean = np.where(np.array(page(100)) < 128, 0, 255).astype(np.uint8)
        dusty = clean.copy()
        dusty[20:24, 30:34] = dusty[400:403, 550:555] = 0
        self.same(self.through(dusty, "despeckle:20:apart=20"), clean)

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
        footer = np.full((800, 600), 240.0)
        footer[740:] = 15 + 235 * writing((600, 60), (295, 25), "7", 13)
        self.same(self.through(footer.astype(np.uint8), "trim:frame"), footer.astype(np.uint8))
        tight = np.array(page())[128:400, 125:700]
        self.same(self.through(tight, "trim:frame"), tight)

    def test_trim_keeps_writing_in_the_dark(self):
        size = (640, 480)
        x = np.arange(size[0])
        lines = sum(
            writing(size, (12, y), "Never trust the first word") for y in range(30, 440, 34)
        )
        note = writing(size, (8, 200), "p. 17")
        for name, paper, cover in [
            ("shadow", np.interp(x, (0, 60, 160), (55, 80, 190)), 0.8 * lines),
            ("pencil in a shadow", np.interp(x, (0, 60, 160), (55, 80, 190)), 0.15 * note),
            ("band", np.where(x < 90, 70, 220), 0.8 * note),
        ]:
            for turns in range(4):
                with self.subTest(name, turns=turns):
                    ink, sheet = (np.rot90(each, turns) for each in (cover, paper * (1 - cover)))
                    np.save("in.npy", noisy(sheet))
                    said = self.clfilter(
                        "apply", "in.npy", "-f", "trim:frame", "-o", "out.npy", "-v"
                    )
                    found = re.findall(r"keeps (\d+)x(\d+) at \((\d+), (\d+)", said.stderr)
                    width, height, left, top = map(int, found[0])
                    kept = ink[top : top + height, left : left + width]
                    self.assertEqual(np.count_nonzero(kept), np.count_nonzero(ink))

    def test_trim_keeps_text_beside_a_picture_that_runs_off_the_page(self):
        sheet = 240 - 220 * writing((600, 800), (20, 700), "A caption")
        sheet[:600, :150] = 30
        self.assertGreater(self.through(noisy(sheet), "trim:frame").shape[1], 580)

    def test_trim_keeps_an_outline(self):
        for background in ((0, 0, 0, 0), (20, 30, 70, 255)):
            badge = Image.new("RGBA", (300, 200), background)
            ImageDraw.Draw(badge).rounded_rectangle((20, 10, 279, 189), 12, "gold", "black", 8)
            self.same(self.through(np.array(badge), "trim"), badge.crop((20, 10, 280, 190)))

    def test_a_blank_or_sideways_page_goes_by_its_edges(self):
        for sheet in (page(lines=0), page().rotate(90, expand=True)):
            result = self.through(np.array(scanned(sheet, -3.4)), "deskew:edges", "trim")
            np.testing.assert_allclose(result.shape[::-1], sheet.size, atol=7)

    def test_deskew_warns_past_its_limit(self):
        page().rotate(14, Image.BICUBIC, fillcolor=255).save("in.png")
        done = self.clfilter("apply", "in.png", "-f", "deskew", "-o", "out.png")
        self.assertIn("turned by -14 degrees", done.stderr)
        self.same(read("out.png"), read("in.png"))

    def test_each_joined_page_gets_its_own_warning(self):
        for name in ("p1.png", "p2.png"):
            write(name, np.zeros((9, 9), np.uint8))
        said = self.clfilter("apply", "p1.png", "p2.png", "-f", "trim", "--join", "-o", "a.tif")
        self.assertEqual(re.findall(r"(p\d)\.png: trim would", said.stderr), ["p1", "p2"])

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


class Binarize(Case):
    SIZE = (640, 480)

    def text(self, top=20, bottom=240):
        words = "1815 was the year, and 42 pounds was the price of it"
        return sum(writing(self.SIZE, (12, y), words) for y in range(top, bottom, 34))

    def shows(self, black, cover):
        """Nearly all that is well covered is black, and nearly nothing away from it."""
        self.assertGreater(black[cover > 0.8].mean(), 0.97)
        self.assertLess(black[~ndimage.binary_dilation(cover > 0.1)].sum(), 20)

    def black(self, levels, deviation=2):
        return self.through(noisy(levels, deviation), "binarize") == 0

    def test_pencil_stays_between_lines_of_print(self):
        pencil = writing(self.SIZE, (40, 300), "paid in full, 3 May")
        pencil[46:48, 12:400] = 1
        black = self.black(240 - 220 * self.text() - 40 * pencil, 1)
        self.shows(black, self.text() + pencil)
        self.assertGreater(black[pencil > 0.8].mean(), 0.97)

    def test_a_page_of_faint_print_stays(self):
        text = self.text(bottom=460)
        self.shows(self.black(245 - 30 * text), text)

    def test_print_stays_in_a_shadow_and_on_a_dark_panel(self):
        x, text = np.arange(self.SIZE[0]), self.text(bottom=460)
        self.shows(self.black(np.interp(x, (0, 60, 160), (55, 80, 200)) * (1 - 0.8 * text)), text)
        black = self.black(np.where(x < 250, 100, 230) * (1 - 0.8 * text))
        self.shows(black[:, :235], text[:, :235])

    def test_solid_areas_are_filled_and_keep_their_light_print(self):
        letters = writing(self.SIZE, (120, 340), "Total due")
        area = np.zeros_like(letters)
        area[280:460, 60:560] = 1
        for level in (0, 40, 130):
            with self.subTest(level):
                black = self.black(240 - (240 - level) * (area - letters) - 220 * self.text())
                self.shows(black, area - letters + self.text())
                self.assertTrue(black[390:458, 62:558].all())
                self.assertLess(black[letters > 0.8].mean(), 0.03)

    def test_light_print_on_a_dark_page_has_nothing_between_its_letters(self):
        text = self.text(bottom=460) + self.text(top=37, bottom=200)
        text = text.clip(0, 1)
        for level in (15, 45):
            with self.subTest(level):
                self.shows(~self.black(level + (235 - level) * text), text)

    def test_a_pale_area_gets_an_outline(self):
        black = self.black(np.pad(np.full((100, 200), 190.0), 100, constant_values=240), 1)
        self.assertTrue(black[100, 110:290].all())
        self.assertFalse(black[110:190, 110:290].any())

    def test_blank_paper_is_white(self):
        lit = np.linspace(120, 240, 640) * np.ones((480, 1))
        for deviation in (0, 3, 8):
            self.assertLess(self.black(lit, deviation).sum(), 20)

    def test_black_and_white_stays_as_it_is(self):
        sheet = np.where(np.array(page()) < 128, 0, 255).astype(np.uint8)
        sheet[20:100, 50:700] = sheet[1200, 400] = 0
        self.same(self.through(sheet, "binarize", options=("--border", "zero")), sheet)

    def test_transparent_is_paper(self):
        text = self.text()
        clear = np.dstack([np.zeros_like(text)] * 3 + [255 * text]).astype(np.uint8)
        self.shows(self.through(clear, "binarize") == 0, text)
