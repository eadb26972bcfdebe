"""Contact sheets, and `text`."""

import os
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from support import Case, chain, noise, read, write

BLACK = np.zeros((80, 600, 3), np.uint8)


def place_of(picture, sheet):
    """The row and the column at which the sheet has exactly that picture."""
    left, top = cv2.minMaxLoc(cv2.matchTemplate(sheet, picture, cv2.TM_SQDIFF))[2]
    assert (sheet[top : top + picture.shape[0], left : left + picture.shape[1]] == picture).all()
    return top, left


def label_under(picture, sheet):
    top, left = place_of(picture, sheet)
    return sheet[top + picture.shape[0] :][:30, left : left + picture.shape[1]]


def ink_width(pixels):
    return np.ptp(np.flatnonzero((pixels != pixels[0, 0]).any(axis=(0, 2))))


class Sheets(Case):
    def test_a_folder_in_its_order_with_names_that_stay_text(self):
        os.mkdir("in")
        names = ["<b>a&amp;.png", "a.png", "b.png"]
        pictures = [noise(3, width=240, height=50, seed=seed) for seed in range(3)]
        for name, picture in zip(names, pictures, strict=True):
            write(f"in/{name}", picture)
        Path("in/bad.png").write_text("no picture")
        self.assertIn("bad.png", self.copy("in", "sheet.png", "--sheet=2", status=1))
        sheet = read("sheet.png")
        first, second, third = (place_of(picture, sheet) for picture in pictures)
        self.assertEqual((first[0], first[1]), (second[0], third[1]))
        self.assertLess(first, second)
        marked, a, b = (label_under(picture, sheet) for picture in pictures)
        self.assertGreater(ink_width(marked), 2.5 * ink_width(a))
        self.assertTrue((a != b).any())

    def test_saved_results_are_cells_and_no_files(self):
        picture = noise(3, width=200, height=40)
        Image.fromarray(picture).save("in.bmp")
        with open("in.bmp", "ab") as file:
            file.write(b"what a copy would lack")
        words = chain("save:-first", "invert", "save:-second", "flip")
        done = self.clfilter("apply", "in.bmp", *words, "--sheet", "-o", "sheet.png")
        self.assertEqual(
            (sorted(os.listdir()), "lacks" in done.stderr), (["in.bmp", "sheet.png"], False)
        )
        results = (picture, 255 - picture, 255 - picture[:, ::-1])
        places = [place_of(each, read("sheet.png")) for each in results]
        self.assertEqual(places, sorted(set(places)))

    def test_large_pictures_and_pages_are_fitted_in(self):
        pages = [Image.new("RGB", (3000, 1000), (level, 0, 0)) for level in (50, 100, 150)]
        pages[0].save("in.tif", save_all=True, append_images=pages[1:], compression="packbits")
        self.clfilter("apply", "in.tif", "--sheet", "-o", "sheet.png")
        sheet = read("sheet.png")
        self.assertLessEqual(sheet.shape[1], 4096)
        self.assertEqual(sheet[200, [700, 2000, 3400], 0].tolist(), [50, 100, 150])


class Text(Case):
    def lettered(self, words):
        return self.through(BLACK, f"text:{words}:size=20")

    def test_it_is_no_markup(self):
        plain = ink_width(self.lettered("I"))
        for words in ("<b>I</b>", "&#73;", "\\u0049", "%[fx:1]", "@file"):
            self.assertGreater(ink_width(self.lettered(words)), 5 * plain)

    def test_letters_are_shaped(self):
        self.same(self.lettered("e\u0301"), self.lettered("\u00e9"))
        # Arabic letters join, so a word is narrower than its letters apart.
        joined, apart = (self.lettered(gap.join("\u0628" * 6)) for gap in ("", "\u200c"))
        self.assertLess(ink_width(joined), 0.7 * ink_width(apart))

    def test_its_place_and_its_colour(self):
        pixels = self.through(BLACK, "text:at 12:30:gravity=northwest:color=red:size=30")
        self.assertEqual(pixels.max(axis=(0, 1)).tolist(), [255, 0, 0])
        self.assertFalse(pixels[55:].any() or pixels[:, 200:].any())

    def test_a_character_that_no_font_has(self):
        write("in.png", BLACK)
        done = self.clfilter("apply", "in.png", "-f", "text:\U0010ff00", "-o", "out.png", status=2)
        self.assertIn("no installed font", done.stderr)
