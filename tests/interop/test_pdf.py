"""PDFs, as qpdf and Poppler read them."""

import os
import re
from pathlib import Path

import colour_files as icc
import numpy as np
from PIL import Image
from skimage.metrics import peak_signal_noise_ratio
from support import Case, noise, photo, read, tool, write


def pictures_of(path):
    """The columns of Poppler's list, and the pixels, of each picture of a sound PDF."""
    tool("qpdf", "--check", path)
    rows = [line.split() for line in tool("pdfimages", "-list", path).decode().splitlines()[2:]]
    tool("pdfimages", "-png", path, "picture")
    return [(row, Image.open(f"picture-{int(row[1]):03}.png")) for row in rows]


def sizes_of(path):
    text = tool("pdfinfo", "-l", "999", path).decode()
    return [(float(x), float(y)) for x, y in re.findall(r"size: +([\d.]+) x ([\d.]+) pts", text)]


class Pdf(Case):
    def test_each_page_has_its_size_its_coding_and_its_pixels(self):
        os.mkdir("in")
        ink = noise(1, width=301, height=150) > 200
        pages = {
            "1.tif": (Image.fromarray(ink), (300, 150), "ccitt"),
            "2.png": (Image.fromarray(ink).convert("L"), (200, 200), "ccitt"),
            "3.png": (Image.fromarray(noise(1)), (72, 72), "image"),
            "4.png": (photo(), (300, 300), "image"),
            "5.jpg": (photo(), (150, 150), "jpeg"),
        }
        for name, (picture, dpi, _) in pages.items():
            picture.save(f"in/{name}", dpi=dpi)
        self.clfilter("apply", "in", "--join", "-o", "all.pdf")
        found = zip(pages.items(), pictures_of("all.pdf"), sizes_of("all.pdf"), strict=True)
        for (name, (given, dpi, coding)), (row, picture), size in found:
            self.assertEqual(row[8], coding)
            np.testing.assert_allclose(size, np.divide(given.size, dpi) * 72, atol=0.01)
            source, actual = (
                np.array(x.convert("RGB")) for x in (Image.open(f"in/{name}"), picture)
            )
            if coding == "jpeg":
                self.assertGreater(peak_signal_noise_ratio(source, actual), 40)
            else:
                self.same(actual, source)

    def test_a_page_is_drawn_upright_and_whole(self):
        picture = Image.fromarray(noise(3, width=8, height=6)).resize((160, 120), Image.NEAREST)
        picture.save("a.png")
        self.copy("a.png", "a.pdf")
        tool("pdftoppm", "-r", "96", "-png", "-singlefile", "a.pdf", "drawn")
        self.same(read("drawn.png")[10::20, 10::20], noise(3, width=8, height=6))

    def test_a_page_that_turns_grey_in_its_last_row(self):
        pixels = (noise(1, height=300) > 99).astype(np.uint8) * 255
        pixels[-1, -1] = 7
        write("a.png", pixels)
        self.copy("a.png", "a.pdf", "--strip-rows", "16")
        self.same(pictures_of("a.pdf")[0][1].convert("L"), pixels)

    def test_a_quality_alpha_16_bits_and_a_profile(self):
        write("clear.png", noise(4))
        self.copy("clear.png", "a.pdf")
        (_, colours), (row, alpha) = pictures_of("a.pdf")
        self.assertEqual(row[2], "smask")
        self.same(np.dstack([colours, alpha.convert("L")]), noise(4))
        write("deep.png", noise(3, np.uint16))
        self.copy("deep.png", "a.pdf")
        ((row, _),) = pictures_of("a.pdf")
        samples = tool("qpdf", f"--show-object={row[10]}", "--filtered-stream-data", "a.pdf")
        self.assertEqual((row[7], samples), ("16", noise(3, np.uint16).astype(">u2").tobytes()))
        photo().save("wide.png", icc_profile=icc.matrix_profile())
        self.copy("wide.png", "a.pdf", "--quality", "70")
        self.assertEqual(pictures_of("a.pdf")[0][0][5:9], ["icc", "3", "8", "jpeg"])

    def test_a_bad_page_leaves_no_document(self):
        os.mkdir("in")
        write("in/a.png", noise(3))
        Path("in/b.png").write_bytes(Path("in/a.png").read_bytes()[:-200])
        self.assertIn("b.png", self.copy("in", "all.pdf", "--join", status=1))
        self.assertEqual(os.listdir(), ["in"])
        self.assertIn("--join", self.copy("in", "all.pdf", status=2))
