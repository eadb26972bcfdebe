"""Every directory, sample and byte of a TIFF is read, harmless or named as lost."""

import struct
import zlib
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from support import noise, photo, read, tool, write
from tiff_support import GEO_KEYS, TiffCase, patch_entry, planes, tags_of


def write_strip(path, coded, compression, width, height):
    """An 8-bit grey page of one strip that is already coded."""
    fields = {256: width, 257: height, 258: 8, 259: compression, 262: 1, 273: 98, 279: len(coded)}
    table = b"".join(struct.pack("<HHII", code, 4, 1, value) for code, value in fields.items())
    Path(path).write_bytes(struct.pack("<2sHIH", b"II", 42, 8, 7) + table + bytes(4) + coded)


class Ordinary(TiffCase):
    def test_other_programs_files_are_replaced_without_loss(self):
        photo().save("pillow.tif", dpi=(300, 300), compression="tiff_lzw")
        photo().save("pages.tif", save_all=True, append_images=[photo(), photo().convert("L")])
        write("opencv.tif", noise(4))
        tifffile.imwrite("array.tif", planes(2, 5, 8, 9), compression="zlib", tile=(16, 16))
        tifffile.imwrite("big.tif", planes(2, 8, 9), bigtiff=True, byteorder=">", ome=True)
        tool("tiffcp", "-c", "jpeg", "-r", "16", "pillow.tif", "jpeg.tif")
        tool("tiffcp", "-c", "zip", "-f", "lsb2msb", "-p", "separate", "pillow.tif", "edited.tif")
        tool("tiffset", "-s", "315", "An artist", "edited.tif")
        tool("tiffset", "-s", "270", "A description", "edited.tif")
        tool("exiftool", "-o", "exif.tif", "-ISO=200", "-GPSLatitude=1", "-Title=A", "pillow.tif")
        tool("ffmpeg", "-i", "pillow.tif", "ffmpeg.tif")
        with tifffile.TiffWriter("gimp.tif") as tiff:
            tiff.write(planes(8, 512), subifds=1, software="GIMP 2.10", metadata=None)
            tiff.write(planes(4, 256), subfiletype=1, metadata=None)
        with tifffile.TiffWriter("scanner.tif") as tiff:
            tiff.write(planes(60, 90), metadata=None)
            tiff.write(planes(20, 30), subfiletype=1, metadata=None)
        self.replaced(*sorted(path.name for path in Path().iterdir()))
        self.same(tifffile.imread("opencv.tif"), noise(4))
        self.same(read("edited.tif"), photo())
        self.same(tifffile.imread("array.tif"), planes(2, 5, 8, 9))
        self.assertEqual(tags_of("exif.tif")[34665]["ISOSpeedRatings"], 200)

    def test_jbig(self):
        photo().convert("1").save("plain.tif")
        tool("tiffcp", "-c", "jbig", "-r", "-1", "plain.tif", "a.tif")
        self.same(self.decoded("a.tif"), photo().convert("1").convert("L"))

    def test_packbits_run_that_crosses_rows(self):
        write_strip("a.tif", bytes([256 - 11, 7]), 32773, 4, 3)
        self.same(self.decoded("a.tif"), np.full((3, 4), 7, np.uint8))

    def test_tiles_that_gdal_left_out(self):
        tiles = [np.full((16, 16), 5, np.uint16), None]
        layout = {"shape": (16, 32), "dtype": np.uint16, "tile": (16, 16)}
        tifffile.imwrite("a.tif", iter(tiles), **layout, extratags=[(42113, "s", 0, "999")])
        self.same(self.decoded("a.tif")[0], np.repeat([5, 999], 16).astype(np.uint16))
        tifffile.imwrite("a.tif", iter(tiles), **layout)
        self.assertIn("never written", self.copy("a.tif", "b.png", status=1))


class Directories(TiffCase):
    def test_many_planes_in_one_directory(self):
        stack = planes(6, 20, 24)
        for layout in [
            {"imagej": True, "truncate": True, "byteorder": ">"},
            {"truncate": True, "rowsperstrip": 7},
            {"volumetric": True, "rowsperstrip": 7, "compression": "zlib", "predictor": True},
            {"volumetric": True, "tile": (4, 16, 16)},
        ]:
            with self.subTest(layout):
                tifffile.imwrite("a.tif", stack, **layout)
                self.assertEqual(self.copy("a.tif", "b.tif"), "")
                self.same(tifffile.imread("b.tif"), stack)
                self.same(self.decoded("a.tif", "--page", "6"), stack[5])

    def test_stack_that_is_cut_short(self):
        tifffile.imwrite("a.tif", planes(6, 20, 24), imagej=True, truncate=True)
        Path("a.tif").write_bytes(Path("a.tif").read_bytes()[:-100])
        self.assertIn("truncated", self.copy("a.tif", "b.tif", status=1))
        self.assertIn("5 of its 6 planes", self.copy("a.tif", "b.tif", "--lenient"))

    def test_main_picture_below_its_preview(self):
        with tifffile.TiffWriter("a.tif") as tiff:
            tiff.write(planes(6, 8), subifds=1, subfiletype=1, metadata=None)
            tiff.write(planes(24, 32), metadata=None)
        self.assertEqual(self.copy("a.tif", "b.png"), "")
        self.same(read("b.png"), planes(24, 32))

    def test_other_pictures_are_named(self):
        mask = {"subfiletype": 4, "photometric": "mask"}
        for subifds, picture, options, name in [
            (1, planes(16, 16), {"subfiletype": 1}, "1 pyramid level"),
            (0, planes(16, 16), {"subfiletype": 1}, "1 pyramid level"),
            (0, planes(32, 32) > 9, mask, "1 transparency mask"),
            (1, planes(32, 32), {}, "1 picture in a SubIFD"),
        ]:
            with tifffile.TiffWriter("a.tif") as tiff:
                tiff.write(planes(32, 32), subifds=subifds, metadata=None)
                tiff.write(picture, **options, metadata=None)
            self.loses(name)

    def test_bytes_that_nothing_refers_to(self):
        photo().save("plain.tif")
        whole = Path("plain.tif").read_bytes()
        Path("a.tif").write_bytes(whole + bytes(100))
        self.assertEqual(self.copy("a.tif", "b.tif"), "")
        Path("a.tif").write_bytes(whole + b"a secret")
        self.loses("the 8 bytes after the image")
        Path("a.tif").write_bytes(whole + whole)
        self.assertIn("several TIFF files", self.copy("a.tif", "c.tif", status=1))
        self.assertFalse(Path("c.tif").exists())
        tifffile.imwrite("a.tif", planes(8, 8), extratags=[(65000, "s", 0, "x" * 200)])
        patch_entry("a.tif", 65000, 59932, 0)
        self.loses("bytes that no tag refers to")


class Samples(TiffCase):
    def test_only_a_marked_sample_is_alpha(self):
        bands = planes(8, 9, 5)
        tifffile.imwrite("a.tif", bands[..., :4], photometric="rgb", extrasamples=[0])
        self.assertIn("1 further band", self.copy("a.tif", "b.png"))
        self.same(read("b.png"), bands[..., :3])
        for planar, stored in [("contig", bands), ("separate", np.moveaxis(bands, 2, 0))]:
            options = {"photometric": "rgb", "planarconfig": planar, "extrasamples": [0, 2]}
            tifffile.imwrite("a.tif", stored, **options)
            self.assertIn("1 further band", self.copy("a.tif", "b.png"))
            self.same(read("b.png"), bands[..., [0, 1, 2, 4]])

    def test_unmarked_samples_of_measurements_are_bands(self):
        for count, kept, photometric in [(2, 0, "minisblack"), (4, slice(3), "rgb")]:
            options = {"photometric": photometric, "planarconfig": "contig", "metadata": None}
            tifffile.imwrite("a.tif", planes(8, 9, count), **options, extratags=[GEO_KEYS])
            patch_entry("a.tif", 338, 326)
            self.assertIn("1 further band", self.copy("a.tif", "b.png"))
            self.same(read("b.png"), planes(8, 9, count)[..., kept])

    def test_three_bands_stay_bands(self):
        tifffile.imwrite("a.tif", planes(8, 9, 3), photometric="minisblack", planarconfig="contig")
        self.replaced("a.tif")
        self.same(tifffile.imread("a.tif"), planes(8, 9, 3))
        self.assertEqual(tags_of("a.tif")[262], tifffile.PHOTOMETRIC.MINISBLACK)
        self.assertIn("three become red, green and blue", self.copy("a.tif", "b.png"))

    def test_the_palette_of_a_map_is_a_loss_where_it_becomes_colours(self):
        array, table = planes(8, 9, dtype=np.uint8), planes(3, 256)
        tifffile.imwrite("a.tif", array, colormap=table, extratags=[GEO_KEYS])
        self.loses("the stored numbers", chain="invert")
        self.replaced("a.tif")

    def test_imagejs_colour_table_only_shows_the_numbers(self):
        array, table = planes(3, 8, 9, dtype=np.uint8), planes(3, 256)
        tifffile.imwrite("a.tif", array, imagej=True, colormap=table, metadata={"axes": "ZYX"})
        self.assertEqual(self.filtered("invert"), "")
        self.same(tifffile.imread("b.tif"), ~array)
        self.same(tags_of("b.tif", 2)[320], table)
        self.filtered("project:max", target="b.png")
        self.same(Image.open("b.png"), array.max(0))
        self.filtered("copy", "--page=2", target="b.ppm")
        self.same(Image.open("b.ppm"), (table.T[array[1]] >> 8).astype(np.uint8))
        self.assertIn("colour table", self.filtered("depth:16"))
        text = "ImageJ=1.53c\n"
        tifffile.imwrite(
            "a.tif", array[0], photometric="miniswhite", description=text, metadata=None
        )
        self.filtered("threshold:99")
        self.same(tifffile.imread("b.tif"), (array[0] > 99) * np.uint8(255))
        self.assertEqual(tags_of("b.tif")[262], tifffile.PHOTOMETRIC.MINISWHITE)

    def test_imagejs_short_colour_table_for_16_bits_is_no_damage(self):
        array, table = planes(8, 9), planes(3, 256)
        # tifffile would refuse it under its own tag.
        tifffile.imwrite("a.tif", array, imagej=True, extratags=[(65000, "H", 768, table.ravel())])
        whole = Path("a.tif").read_bytes()
        Path("a.tif").write_bytes(
            whole.replace(b"\xe8\xfd\x03\x00\x00\x03", b"\x40\x01\x03\x00\x00\x03")
        )
        self.assertEqual(self.filtered("flip"), "")
        self.same(tifffile.imread("b.tif"), array[:, ::-1])
        self.same(tags_of("b.tif")[320].ravel(), table.ravel())

    def test_lab(self):
        # White, middle grey and sRGB's red, whose Lab under D50 is (54.29, 80.81, 69.89).
        lab = np.array([[[65535, 0, 0], [32768, 0, 0], [35579, 20687, 17892]]], np.uint16)
        tifffile.imwrite("a.tif", lab, photometric="cielab")
        self.loses("the Lab colours")
        colours = np.round(tifffile.imread("b.tif") / 257)
        self.same(colours, np.array([[[255.0, 255, 255], [119, 119, 119], [255, 0, 0]]]))

    def test_refusals_give_the_true_cause(self):
        tifffile.imwrite("a.tif", np.zeros((4, 5), np.int16))
        patch_entry("a.tif", 258, value=12)
        self.assertIn("signed 12-bit numbers", self.copy("a.tif", "b.png", status=1))
        tifffile.imwrite("a.tif", np.zeros((4, 5), np.complex64))
        self.assertIn("complex numbers", self.copy("a.tif", "b.png", status=1))
        write_strip("a.tif", b"....", 34712, 2, 2)
        self.assertIn("compressed by JPEG 2000", self.copy("a.tif", "b.png", status=1))


class Damage(TiffCase):
    def test_deflate_checksum_beyond_the_last_pixel(self):
        for side in [16, 1100]:  # A large strip is read by rows.
            coded = zlib.compress(b"\7" * (side * side + 300))
            write_strip("a.tif", coded, 8, side, side)
            self.assertEqual(self.copy("a.tif", "b.pgm"), "")
            self.same(read("b.pgm"), np.full((side, side), 7, np.uint8))
            write_strip("a.tif", coded[:-1] + bytes([coded[-1] ^ 1]), 8, side, side)
            self.assertIn("checksum", self.copy("a.tif", "b.pgm", status=1))

    def test_zstandard_checksum(self):
        # A frame of one raw block that ends in the low half of the XXH64 of "abc".
        frame = bytes.fromhex("28b52ffd 2403 190000") + b"abc" + bytes.fromhex("990977ad")
        write_strip("a.tif", frame, 50000, 3, 1)
        self.same(self.decoded("a.tif"), np.array([list(b"abc")], np.uint8))
        write_strip("a.tif", frame.replace(b"abc", b"abd"), 50000, 3, 1)
        self.assertIn("damaged", self.copy("a.tif", "b.png", status=1))

    def test_lzma_checksum(self):
        tifffile.imwrite("a.tif", planes(16, 16), compression="lzma")
        data = bytearray(Path("a.tif").read_bytes())
        data[tags_of("a.tif")[273][0] + 100] ^= 1
        Path("a.tif").write_bytes(data)
        self.assertIn("damaged", self.copy("a.tif", "b.png", status=1))

    def test_packbits_that_overflows_the_page(self):
        write_strip("a.tif", bytes([256 - 99, 7]), 32773, 4, 3)
        self.loses("probably damaged")
        self.assertEqual(read("b.tif").shape, (3, 4))
