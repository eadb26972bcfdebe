"""Every kind of TGA gives the pixels that it was built from."""

import itertools
import struct

import numpy as np
from PIL import Image
from small_files import BytesCase, tga, with_tga_footer
from support import noise, photo

RGBA = noise(4, width=5, height=3)
RGB = RGBA[..., :3]


def stored(pixels):
    return pixels[..., [2, 1, 0, 3][: pixels.shape[-1]]].tobytes()


class Tga(BytesCase):
    def test_pillows_kinds(self):
        for mode, runs in itertools.product(["L", "LA", "P", "RGB", "RGBA"], [False, True]):
            image = photo().quantize(8).convert(mode)
            image.save("a.tga", rle=runs)
            self.assertEqual(self.copy("a.tga", "a.png"), "")
            self.same(Image.open("a.png"), image)
        photo().convert("1").save("a.tga")
        self.same(self.decoded("a.tga"), photo().convert("1").convert("L"))

    def test_origins(self):
        for flags, down, across in [(0, -1, 1), (0x10, -1, -1), (0x20, 1, 1), (0x30, 1, -1)]:
            self.gives(tga(5, 3, 2, 24, stored(RGB[::down, ::across]), flags), RGB)

    def test_runs_across_rows(self):
        file = tga(3, 4, 11, 8, b"\x86\x09" + b"\4\1\2\3\4\5", 0)
        self.gives(file, np.uint8([[3, 4, 5], [9, 1, 2], [9, 9, 9], [9, 9, 9]]))

    def test_palettes(self):
        indices = noise(1, width=5, height=3) % 5
        wide = (indices.astype("<u2") + 300).tobytes()
        self.gives(tga(5, 3, 1, 16, wide, palette=(300, 5, 24, stored(RGB[0]))), RGB[0][indices])
        palette = (2, 5, 32, stored(RGBA[0]))
        self.gives(tga(5, 3, 1, 8, (indices + 2).tobytes(), palette=palette), RGBA[0][indices])
        self.gives(tga(5, 3, 2, 24, stored(RGB), palette=palette), RGB)
        self.refused(tga(1, 1, 1, 8, b"\1", palette=palette), "not in the palette")

    def test_15_and_16_bits(self):
        data = struct.pack("<2H", 0xFC00, 0x03FF)
        expected = np.uint8([[[255, 0, 0, 255], [0, 255, 255, 0]]])
        self.gives(tga(2, 1, 2, 15, data), expected[..., :3])
        self.gives(tga(2, 1, 2, 16, data), expected[..., :3])
        self.gives(tga(2, 1, 2, 16, data, 0x21), expected)
        self.gives(tga(1, 1, 2, 16, data[2:], 0x21), expected[:, 1:, :3])

    def test_what_the_fourth_byte_means(self):
        file = tga(5, 3, 2, 32, stored(RGBA), 0x28)
        self.gives(tga(5, 3, 2, 32, stored(RGBA)), RGBA)
        self.gives(tga(5, 3, 2, 32, stored(RGBA * np.uint8([1, 1, 1, 0]))), RGB)
        self.gives(with_tga_footer(file, 1), RGB)
        self.gives(with_tga_footer(file, 2), RGB, warning="not alpha")
        self.gives(with_tga_footer(file, 3), RGBA)
        multiplied = tga(1, 1, 2, 32, bytes([10, 20, 51, 51]), 0x28)
        self.gives(with_tga_footer(multiplied, 4), np.uint8([[[255, 100, 50, 51]]]))

    def test_other_parts(self):
        file = tga(5, 3, 2, 24, stored(RGB))
        self.gives(with_tga_footer(file, 0, [(426, b"A program")]), RGB)
        self.loses(with_tga_footer(file, 0, developer=b"layers"), "tga", "1 private developer")
        self.loses(with_tga_footer(file, 0, [(478, b"\x12\0\x0a\0")]), "tga", "gamma of 1.8")
        self.loses(tga(5, 3, 2, 24, stored(RGB), name=b"\1\0\2"), "tga", "ID field")
        self.refused(with_tga_footer(file, 0) * 2, "several pictures")
        self.refused(file * 2, "several pictures")
        self.refused(tga(5, 3, 2, 24, stored(RGB), 0x40), "interleaved")
