"""Pixels that are only moved, and class numbers, against Pillow, tifffile and GDAL."""

import shutil
from pathlib import Path

import numpy as np
import tifffile
from osgeo import gdal
from PIL import Image
from support import Case, chain, noise, photo, tool

gdal.UseExceptions()

MOVES = ["flip", "rotate:90", "crop:2:3:14:20", "resize:200%:nearest", "copy", "flip:vertical"]
WIDE = ["int8", "int16", "uint32", "int32", "uint64", "int64", "float64"]


def moved(array):
    return np.rot90(array[:, ::-1], -1)[3:23, 2:16].repeat(2, 0).repeat(2, 1)[::-1]


def mask(classes=4, **size):
    """Two of its classes have the same colour."""
    picture = Image.fromarray((noise(1, **size) % np.uint16(classes)).astype(np.uint8), "P")
    colours = noise(3, width=classes, height=1, seed=2)[0]
    colours[-1] = colours[0] if classes > 2 else colours[-1]
    picture.putpalette(colours.tobytes())
    return picture


def numbers(dtype, *channels):
    random = np.random.default_rng(5)
    if dtype == "float64":
        return random.normal(size=(21, 37, *channels))
    info = np.iinfo(dtype)
    return random.integers(info.min, info.max, (21, 37, *channels), dtype, endpoint=True)


class Labels(Case):
    def apply(self, source, filters, target, *options, status=0):
        words = ["apply", source, *chain(*filters), "-o", target, *options]
        return self.clfilter(*words, status=status).stderr

    def same_mask(self, path, indices, palette):
        result = Image.open(path)
        self.assertEqual(result.mode, "P")
        self.equal(np.array(result), indices)
        self.assertEqual(result.getpalette()[: len(palette)], palette)

    def test_a_palette_is_moved_between_all_formats_that_hold_one(self):
        for classes in (2, 4, 13, 256):
            picture = mask(classes)
            for source in ("png", "tif", "bmp", "tga", "gif"):
                picture.save(f"a.{source}", optimize=False)
                for target in ("png", "tif", "bmp", "tga"):
                    with self.subTest(classes=classes, source=source, target=target):
                        options = ["--labels"] * (source == "gif")
                        said = self.apply(f"a.{source}", MOVES, f"b.{target}", *options)
                        self.assertEqual(said, "")
                        self.same_mask(
                            f"b.{target}",
                            moved(np.array(picture)),
                            picture.getpalette()[: 3 * classes],
                        )

    def test_a_palette_stays_in_place_with_its_transparency(self):
        picture = mask()
        picture.save("a.png", transparency=b"\x00\x80")
        self.assertEqual(self.clfilter("apply", "a.png", "-f", "flip", "--in-place").stderr, "")
        self.same_mask("a.png", np.array(picture)[:, ::-1], picture.getpalette()[:12])
        self.assertEqual(Image.open("a.png").info["transparency"], b"\x00\x80")
        self.apply("a.png", ["copy"], "b.tif")
        self.same(Image.open("b.tif"), Image.open("a.png").convert("RGBA"))

    def test_without_labels_a_palette_looks_as_its_colours_would(self):
        for classes in (4, 256):
            mask(classes).save("a.png")
            mask(classes).convert("RGB").save("rgb.png")
            for name in ("pad:2", "pad:2:red", "pad:1:zero", "rotate:20:nearest", "resize:50%"):
                self.apply("a.png", [name], "b.png")
                self.apply("rgb.png", [name], "c.png")
                self.same(Image.open("b.png").convert("RGB"), Image.open("c.png"))
        self.apply("a.png", ["flip", "save:format=ppm"], "b.png")
        self.same(Image.open("b.ppm"), np.array(Image.open("rgb.png"))[:, ::-1])

    def test_one_bit_stays_one_bit(self):
        bits = noise(1) > 99
        Image.fromarray(bits).save("a.png")
        for target in ("png", "tif", "bmp", "pnm"):
            self.apply("a.png", MOVES, f"b.{target}")
            self.equal(np.array(Image.open(f"b.{target}")), moved(bits))
        np.save("a.npy", bits)
        self.assertEqual(self.apply("a.npy", MOVES, "b.npy"), "")
        self.equal(np.load("b.npy"), moved(bits))
        for photometric in ("minisblack", "miniswhite"):
            tifffile.imwrite("a.tif", bits, photometric=photometric)
            for filters, options, expected in [
                (MOVES, [], moved(bits)),
                (["pad:1"], ["--labels"], np.pad(bits, 1)),
            ]:
                self.apply("a.tif", filters, "b.tif", *options)
                tool("tiffcp", "-c", "none", "b.tif", "c.tif")
                self.equal(tifffile.imread("c.tif"), expected)
            self.apply("a.tif", ["copy"], "b.npy", "--labels")
            self.equal(np.load("b.npy"), bits)
        tifffile.imwrite("a.tif", np.stack([bits, ~bits]))
        self.apply("a.tif", ["copy"], "b.npy")
        self.equal(np.load("b.npy"), np.stack([bits, ~bits]))

    def test_wide_numbers_are_moved_exactly(self):
        for dtype in WIDE:
            for channels in ((), (3,), (2,)):
                with self.subTest(dtype=dtype, channels=channels):
                    array = numbers(dtype, *channels)
                    np.save("a.npy", array)
                    self.assertEqual(self.apply("a.npy", MOVES, "b.tif"), "")
                    self.equal(tifffile.imread("b.tif"), moved(array))
                    self.assertEqual(self.apply("b.tif", ["rotate:180"], "b.npy"), "")
                    self.equal(np.load("b.npy"), moved(array)[::-1, ::-1])

    def test_odd_depths_keep_their_numbers(self):
        for bits, kind in [(2, gdal.GDT_Byte), (4, gdal.GDT_Byte), (12, gdal.GDT_UInt16)]:
            array = noise(1, np.uint16) >> (16 - bits)
            made = gdal.GetDriverByName("GTiff").Create("a.tif", 37, 21, 1, kind, [f"NBITS={bits}"])
            made.GetRasterBand(1).WriteArray(array)
            del made
            for target in ["tif", "pgm"] + ["png"] * (bits < 8):
                self.apply("a.tif", MOVES, f"b.{target}")
                np.testing.assert_array_equal(gdal.Open(f"b.{target}").ReadAsArray(), moved(array))
                self.apply(f"b.{target}", ["copy"], "b.npy")
                np.testing.assert_array_equal(np.load("b.npy"), moved(array))

    def test_the_pages_of_a_joined_array_share_a_scale(self):
        Path("a.pgm").write_bytes(b"P5 1 1 15\n\x0f")
        Path("b.pgm").write_bytes(b"P5 1 1 255\n\xff")
        self.apply("a.pgm", ["copy"], "c.npy", "b.pgm", "--join")
        self.equal(np.load("c.npy"), np.full((2, 1, 1), 255, np.uint8))

    def test_a_colour_is_a_class(self):
        for dtype, number in [("uint8", 255), ("uint16", 300), ("int16", -1), ("int64", 2**40)]:
            array = numbers(dtype)
            options = ["--labels"]
            self.equal(self.through(array, "pad:1", options=options), np.pad(array, 1))
            self.equal(
                self.through(array, f"pad:1:color={number}", options=options),
                np.pad(array, 1, constant_values=number),
            )
        mask().save("a.png")
        self.apply("a.png", ["pad:1:color=255"], "b.png", "--labels")
        expected = np.pad(np.array(mask()), 1, constant_values=255)
        self.same_mask("b.png", expected, mask().getpalette()[:12])
        said = self.apply("a.png", ["pad:1:color=256"], "b.png", "--labels", status=1)
        self.assertIn("class 256", said)
        self.apply("a.png", ["pad:1:color=256"], "b.png", status=2)

    def test_a_mask_lines_up_with_its_photo(self):
        classes = (np.indices((96, 128)).sum(0) // 29).astype(np.int32) * 100_000_001
        photo().save("photo.png")
        np.save("mask.npy", classes)
        shades = Image.fromarray((classes // 100_000_001 * 30 + 30).astype(np.uint8))
        shades.save("shades.png")
        filters = ["rotate:10:background=0", "resize:cover=150x150", "pad:3:color=0"]
        self.apply("mask.npy", filters, "b.npy", "--labels")
        self.apply("shades.png", filters, "b.png")
        result, smooth = np.load("b.npy"), np.array(Image.open("b.png")).astype(int)
        self.assertEqual(set(np.unique(result)), set(np.unique(classes)))
        inside = result > 0
        error = np.abs(result // 100_000_001 * 30 + 30 - smooth)[inside]
        self.assertGreater(np.mean(error <= 15), 0.97)
        self.equal(
            self.through(classes, "resize:50:31:bicubic", options=["--labels"]),
            np.array(Image.fromarray(classes).resize((50, 31), Image.NEAREST)),
        )

    def test_what_would_invent_classes_is_refused(self):
        mask().save("a.png")
        Path("k.cl").write_text("kernel void k() {}")
        for name in ("gaussian:1", "invert", "gray", "tophat", "project:mean", "use:a.png", "k.cl"):
            self.assertIn("--labels", self.apply("a.png", [name], "b.png", "--labels", status=2))
        self.assertIn("JPEG", self.apply("a.png", ["flip"], "b.jpg", "--labels", status=1))
        self.assertFalse(Path("b.png").exists() or Path("b.jpg").exists())

    def test_ranks_pick_among_the_classes(self):
        mask().save("a.png")
        self.apply("a.png", ["median:1"], "b.png", "--labels")
        expected = self.through(np.array(mask()), "median:1")
        self.same_mask("b.png", expected, mask().getpalette()[:12])
        np.save("a.npy", numbers("int32"))
        self.assertIn("too large", self.apply("a.npy", ["dilate"], "b.npy", "--labels", status=1))
        np.save("a.npy", numbers("int32") % 9)
        filters = ["dilate", "pad:1:color=16777217"]
        self.assertIn("too large", self.apply("a.npy", filters, "b.npy", "--labels", status=1))

    def test_classes_keep_their_numbers_in_another_type_or_are_refused(self):
        classes = noise(1).astype(np.int64)
        np.save("a.npy", classes)
        for options, dtype in [([], np.int32), (["--depth", "8"], np.uint8)]:
            self.apply("a.npy", ["copy"], "b.png", "--labels", *options)
            self.equal(np.array(Image.open("b.png")).astype(dtype), classes.astype(dtype))
        np.save("a.npy", classes - 1)
        self.assertIn("class -1", self.apply("a.npy", ["copy"], "c.png", "--labels", status=1))
        mask().save("a.png")
        self.apply("a.png", ["copy"], "b.npy", "--labels")
        self.equal(np.load("b.npy"), np.array(mask()))

    def test_masks_as_programs_save_them(self):
        classes = np.array(mask())
        Image.fromarray(classes).save("keyed.png", transparency=0)
        self.apply("keyed.png", ["copy"], "b.npy", "--labels")
        self.equal(np.load("b.npy"), classes)
        mask().save("a.png")
        self.apply("a.png", ["pad:1"], "b.tif", "--labels", "--nodata=200")
        self.equal(tifffile.imread("b.tif"), np.pad(classes, 1, constant_values=200))
        self.assertEqual(self.apply("a.png", ["copy"], "b.png", "--labels", "--depth=8"), "")
        self.same_mask("b.png", classes, mask().getpalette()[:12])
        np.save("a.npy", classes.astype(np.int64))
        for words in (["a.png"], ["a.npy", "-f", "flip"]):
            (channel,) = self.json("stats", *words, "--labels")["channels"]
            self.assertAlmostEqual(channel["mean"], classes.mean())
        said = self.apply("a.npy", ["copy"], "b.tif", "--labels", "--depth=8", "--nodata=-9")
        self.assertIn("missing data", said)
        self.assertNotIn(42113, tifffile.TiffFile("b.tif").pages[0].tags)

    def test_a_map_of_classes_keeps_its_missing_value(self):
        mask().save("plain.tif")
        gdal.Translate("a.tif", "plain.tif", noData=2)
        self.assertEqual(self.apply("a.tif", ["pad:1"], "b.tif"), "")
        band = (result := gdal.Open("b.tif")).GetRasterBand(1)
        self.assertEqual(band.GetNoDataValue(), 2)
        self.equal(result.ReadAsArray(), np.pad(np.array(mask()), 1, constant_values=2))
        for filters in (["copy"], ["invert"]):
            self.apply("a.tif", filters, "b.png")
            alpha = np.array(Image.open("b.png").convert("RGBA"))[..., 3]
            self.equal(alpha == 0, np.array(mask()) == 2)
        for dtype, value in [("int32", -99999999), ("uint32", 2**32 - 1)]:
            tifffile.imwrite("a.tif", numbers(dtype), extratags=[(42113, "s", 0, str(value))])
            self.apply("a.tif", ["pad:1"], "c.tif")
            self.equal(tifffile.imread("c.tif"), np.pad(numbers(dtype), 1, constant_values=value))
            self.assertEqual(tifffile.TiffFile("c.tif").pages[0].tags[42113].value, str(value))

    def test_no_turn_leaves_the_rows_and_the_tag(self):
        exif = Image.Exif()
        exif[274], exif[271] = 6, "Maker"
        photo().save("a.png", exif=exif)
        shutil.copy("a.png", "b.png")
        for source, target in [("b.png", "b.tif"), ("b.tif", "b.webp"), ("b.webp", "b.jpg")]:
            self.apply(source, ["copy"], target, "--no-turn")
            self.assertEqual(tool("exiftool", "-s3", "-n", "-Orientation", target), b"6\n")
        self.same(tifffile.imread("b.tif"), photo())
        self.apply("b.jpg", ["copy"], "c.jpg", "--no-turn", "--strip", "--codec", "device")
        self.assertEqual(Image.open("c.jpg").size, photo().size)
        self.assertEqual(Image.open("c.jpg").getexif()[274], 6)
        self.assertIn("orientation", self.apply("a.png", ["copy"], "b.ppm", "--no-turn"))
