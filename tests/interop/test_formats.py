"""Pixels, against Pillow, OpenCV and libtiff's tools."""

import itertools
import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, JpegImagePlugin
from support import IMAGES, Case, noise, photo, read, tool, write


def png_file(width, height, depth, colour_type, data, interlace=0, piece=1 << 20):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + zlib.crc32(kind + body).to_bytes(4, "big")
        )

    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlace)
    stream = zlib.compress(data)
    pieces = [chunk(b"IDAT", stream[at : at + piece]) for at in range(0, len(stream), piece)]
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + b"".join(pieces) + chunk(b"IEND", b"")


class Reading(Case):
    def test_every_png_predictor_at_every_pixel_size(self):
        for (kind, channels), depth in itertools.product([(0, 1), (2, 3), (4, 2), (6, 4)], [8, 16]):
            rows = noise(1, width=1 + 9 * channels * depth // 8, height=25)
            rows[:, 0] = np.arange(25)[::-1] % 5
            Path("a.png").write_bytes(png_file(9, 25, depth, kind, rows.tobytes(), piece=1))
            self.same(self.decoded("a.png"), read("a.png"))

    def test_interlaced_png(self):
        image = noise(3)
        passes = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4)]
        passes += [(1, 0, 2, 2), (0, 1, 1, 2)]
        rows = [row for x, y, dx, dy in passes for row in image[y::dy, x::dx]]
        data = b"".join(b"\0" + row.tobytes() for row in rows)
        Path("a.png").write_bytes(png_file(37, 21, 8, 2, data, interlace=1))
        self.same(self.decoded("a.png"), image)

    def test_palettes_and_transparency(self):
        for name, colours in itertools.product(["a.png", "a.tif", "a.gif", "a.bmp"], [3, 16, 200]):
            image = photo().quantize(colours)
            image.save(name)
            self.same(self.decoded(name), image.convert("RGB"))
        for image in [photo().quantize(16), Image.fromarray(noise(1) // 32)]:
            image.save("a.png", transparency=2)
            self.same(self.decoded("a.png"), Image.open("a.png").convert("RGBA"))

    def test_jpeg_kinds(self):
        for mode, progressive in itertools.product(["L", "RGB", "CMYK"], [False, True]):
            photo().convert(mode).save("a.jpg", progressive=progressive)
            expected = Image.open("a.jpg").convert("L" if mode == "L" else "RGB")
            self.same(self.decoded("a.jpg"), expected)

    def test_black_ink_and_ycck(self):
        Image.fromarray(noise(4), "CMYK").save("a.jpg")
        data = bytearray(Path("a.jpg").read_bytes())
        for transform in (0, 2):
            data[data.index(b"Adobe") + 11] = transform
            Path("a.jpg").write_bytes(data)
            light = 255 - np.array(Image.open("a.jpg")).astype(float)
            expected = np.rint(light[..., :3] * light[..., 3:] / 255).astype(np.uint8)
            self.same(self.decoded("a.jpg"), expected)

    def test_tiff_layouts(self):
        layouts = ["-c none -r 4", "-c lzw:2 -B", "-c zip -8", "-c packbits -t -w 16 -l 16"]
        planar = ["-p separate -c lzw -r 5", "-p separate -t -w 16 -l 32"]
        for channels, dtype in itertools.product([1, 3, 4], [np.uint8, np.uint16]):
            write("plain.tif", noise(channels, dtype))
            for layout in layouts + (planar if dtype == np.uint8 else []):
                with self.subTest(channels=channels, dtype=dtype, layout=layout):
                    tool("tiffcp", *layout.split(), "plain.tif", "a.tif")
                    self.same(self.decoded("a.tif"), noise(channels, dtype))

    def test_tiff_colour_models(self):
        for mode, coding in [("1", "group4"), ("1", "raw"), ("CMYK", "tiff_lzw")]:
            image = photo().convert(mode)
            image.save("a.tif", compression=coding)
            self.same(self.decoded("a.tif"), image.convert("L" if mode == "1" else "RGB"))
        photo().save("plain.tif")
        tool("tiffcp", "-c", "jpeg", "-r", "16", "plain.tif", "a.tif")
        self.same(self.decoded("a.tif"), read("a.tif"))
        photo().convert("YCbCr").save("a.tif")
        self.same(self.decoded("a.tif"), read("a.tif"))

    def test_damage_that_libtiff_only_warns_of(self):
        photo().convert("1").save("a.tif", compression="group4")
        data = bytearray(Path("a.tif").read_bytes())
        data[1000:1010] = bytes(10)
        Path("a.tif").write_bytes(data)
        self.assertRegex(self.copy("a.tif", "b.png", status=1), r"\A.*a\.tif: .* damaged.*\n\Z")

    def test_webp(self):
        for channels, lossless in itertools.product([3, 4], [False, True]):
            Image.fromarray(noise(channels)).save("a.webp", lossless=lossless)
            self.same(self.decoded("a.webp"), read("a.webp"))

    def test_grey_stays_grey(self):
        for name in ["a.bmp", "a.tga", "a.pgm", "a.tif"]:
            Image.fromarray(noise(1)).save(name)
            self.same(self.decoded(name), noise(1))

    def test_run_length_bmp(self):
        for bits, coding, runs in [
            (8, 1, b"\3\1\0\0\0\3\2\0\1\0\0\1"),
            (4, 2, b"\3\x11\0\0\0\3\x20\x10\0\1"),
        ]:
            header = struct.pack("<3I3I2H6I", 0, 0, 66, 40, 3, 2, 1, bits, coding, 0, 0, 0, 3, 0)
            Path("a.bmp").write_bytes(b"BM" + header + b"\1\2\3\0\4\5\6\0\7\x08\x09\0" + runs)
            expected = [[[9, 8, 7], [3, 2, 1], [6, 5, 4]], [[6, 5, 4]] * 3]
            self.same(self.decoded("a.bmp"), np.array(expected, np.uint8))

    def test_os2_bmp_with_a_palette(self):
        header = struct.pack("<4I4H", 0, 0, 32, 12, 2, 1, 1, 1)
        Path("a.bmp").write_bytes(b"BM" + header + b"\1\2\3\4\5\6" + b"\x80\0\0\0")
        self.same(self.decoded("a.bmp"), np.array([[[6, 5, 4], [3, 2, 1]]], np.uint8))

    def test_frames(self):
        frames = [photo().quantize(64).convert("RGB") for _ in range(3)]
        for i, frame in enumerate(frames):
            ImageDraw.Draw(frame).rectangle((10 * i, 5, 10 * i + 20, 30), fill=(255, 0, 90 * i))
        for name in ["a.gif", "a.png", "a.webp", "a.tif"]:
            frames[0].save(name, save_all=True, append_images=frames[1:], lossless=True)
            self.assertIn("--page N", self.copy(name, "out.jpg", status=1))
            self.assertIn("the last is 3", self.copy(name, "out.png", "--page", "4", status=1))
            for i, frame in enumerate(frames):
                self.same(self.decoded(name, "--page", str(i + 1))[..., :3], frame)

    def test_an_empty_frame_draws_nothing(self):
        photo().save("a.gif")
        expected = Image.open("a.gif").convert("RGB")
        no_columns = b",\0\0\0\0\0\0\5\0\0\2\1\x2c\0;"
        Path("a.gif").write_bytes(Path("a.gif").read_bytes()[:-1] + no_columns)
        self.same(self.decoded("a.gif", "--page", "2"), expected)

    def test_a_png_frame_without_data_is_damage(self):
        photo().save("a.png", save_all=True, append_images=[photo().rotate(180)])
        whole = Path("a.png").read_bytes()
        Path("a.png").write_bytes(whole[: whole.index(b"fdAT") - 4] + whole[-12:])
        self.assertIn("a frame is empty", self.copy("a.png", "b.png", "--page", "2", status=1))

    def test_a_cleared_frame_leaves_transparency(self):
        frames = [Image.new("RGBA", (20, 10)) for _ in range(2)]
        frames[0].paste((255, 0, 0, 255), (0, 0, 5, 5))
        frames[1].paste((0, 0, 255, 255), (10, 5, 15, 10))
        for name, disposal in [("a.gif", 2), ("a.png", 1)]:
            frames[0].save(name, save_all=True, append_images=frames[1:], disposal=disposal)
            self.same(self.decoded(name, "--page", "2")[..., 3], np.array(frames[1])[..., 3])

    def test_a_raw_tiff_is_named(self):
        photo().save("a.tif", tiffinfo={50706: b"\1\4\0\0"})
        self.assertIn("DNG camera RAW", self.copy("a.tif", "b.png", status=1))

    def test_a_huge_header_is_refused(self):
        for size, interlace, flag in [
            ((70000, 70000), 0, "--max-pixels"),
            ((1000001, 1), 0, "1000000 pixels a side"),
            ((30000, 30000), 1, "--max-memory"),
        ]:
            Path("a.png").write_bytes(png_file(*size, 8, 2, b"\0", interlace))
            self.assertIn(flag, self.copy("a.png", "b.png", "--max-memory", "1G", status=1))


class Writing(Case):
    def test_lossless_formats(self):
        for name, kinds, dtypes in [
            ("a.png", [1, 3, 4], [np.uint8, np.uint16]),
            ("a.TIFF", [1, 3], [np.uint8, np.uint16]),
            ("a.tif", [4], [np.uint16]),
            ("a.pnm", [1, 3], [np.uint8, np.uint16]),
            ("a.webp", [3, 4], [np.uint8]),
            ("a.bmp", [1, 3, 4], [np.uint8]),
        ]:
            for channels, dtype in itertools.product(kinds, dtypes):
                with self.subTest(name=name, channels=channels, dtype=dtype):
                    write("in.png", noise(channels, dtype))
                    self.assertEqual(self.copy("in.png", name), "")
                    self.same(read(name), noise(channels, dtype))

    def test_one_bit(self):
        write("in.png", noise(1))
        for name in ["a.png", "a.tif", "a.pbm", "a.bmp"]:
            self.copy("in.png", name, "--depth", "1")
            self.same(Image.open(name), noise(1) >= 128)
        self.assertEqual(Image.open("a.tif").info["compression"], "group4")

    def test_depth_overrides(self):
        write("in.png", noise(3))
        self.same(self.decoded("in.png", "--depth", "16"), noise(3).astype(np.uint16) * 257)
        write("in.png", noise(1, np.uint16))
        expected = np.rint(noise(1, np.uint16) / 257).astype(np.uint8)
        self.same(self.decoded("in.png", "--depth", "8"), expected)

    def test_png_of_many_blocks_at_every_effort(self):
        image = np.tile(np.array(photo()), (12, 8, 1))
        image[400:900] = 255
        write("in.png", image)
        sizes = []
        for level in "0129":
            self.same(self.decoded("in.png", "--compression", level), image)
            sizes.append(Path("decoded.png").stat().st_size)
        self.assertEqual(sizes, sorted(sizes, reverse=True))

    def test_png_does_not_balloon(self):
        chart = Image.new("RGB", (1600, 1200), "white")
        pen = ImageDraw.Draw(chart)
        for i in range(60):
            pen.rectangle((25 * i, 1200 - 9 * i, 25 * i + 15, 1200), fill=(4 * i, 90, 200))
            pen.text((30, 10 * i), f"Line {i} of a report that says {i * i * 7919} " * 4, "black")
        scan = Image.open(IMAGES / "text.png")
        for image in [chart, scan, scan.point(lambda v: 255 * (v > 100)), photo()]:
            image.save("in.png")
            self.copy("in.png", "out.png")
            self.assertLess(Path("out.png").stat().st_size, 1.2 * Path("in.png").stat().st_size)

    def test_jpeg_subsampling_follows_the_source(self):
        for subsampling in (0, 1, 2):
            photo().save("in.jpg", subsampling=subsampling)
            self.copy("in.jpg", "out.jpg")
            self.assertEqual(JpegImagePlugin.get_sampling(Image.open("out.jpg")), subsampling)

    def test_pages_of_different_kinds(self):
        pages = [
            Image.fromarray(noise(3)),
            photo().convert("L"),
            Image.fromarray(noise(4, width=5)),
        ]
        pages[0].save("in.tif", save_all=True, append_images=pages[1:])
        self.copy("in.tif", "out.tif")
        result = Image.open("out.tif")
        self.assertEqual(result.n_frames, 3)
        for i, page in enumerate(pages):
            result.seek(i)
            self.same(result, page)
