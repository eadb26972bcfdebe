"""A TIFF's tags stay true of the new pixels, or their loss is named."""

import json
import struct

import numpy as np
import tifffile
from PIL import Image
from support import noise, tool
from tiff_support import GEO_KEYS, TiffCase, planes, tags_of


def resolution_of(path, page=0):
    tags = tags_of(path, page)
    return tags[282][0] / tags[282][1], tags[283][0] / tags[283][1], tags[296]


def imagej_of(path):
    with tifffile.TiffFile(path) as tiff:
        return tiff.imagej_metadata


def ome_of(path):
    return tifffile.xml2dict(tags_of(path)[270])["OME"]["Image"]["Pixels"]


def map_position(path, x, y):
    tags = tags_of(path)
    if 34264 in tags:
        return list(np.reshape(tags[34264], (4, 4))[:2] @ [x, y, 0, 1])
    scale, tie = tags[33550], tags[33922]
    return [tie[3] + (x - tie[0]) * scale[0], tie[4] - (y - tie[1]) * scale[1]]


class Tags(TiffCase):
    def test_resolution_keeps_its_unit(self):
        for unit in [1, 2, 3]:
            tifffile.imwrite("a.tif", planes(8, 12), resolution=(204, 98), resolutionunit=unit)
            self.assertEqual(self.filtered("rotate:90 resize:scale=0.5"), "")
            self.assertEqual(resolution_of("b.tif"), (49, 102, unit))
        exact = (3076923, 1000000)
        tifffile.imwrite("a.tif", planes(8, 12), resolution=(exact, exact), resolutionunit=1)
        self.replaced("a.tif")
        self.assertEqual(tags_of("a.tif")[282], exact)
        self.copy("a.tif", "b.tif", "--compression", "0")  # exiftool validates by TIFF 6.0.
        found = json.loads(tool("exiftool", "-j", "-validate", "-ResolutionUnit", "b.tif"))[0]
        self.assertEqual((found["Validate"], found["ResolutionUnit"]), ("OK", "None"))

    def test_unknown_tags_are_named(self):
        for code, name in [(65000, "the private tag 65000"), (37724, "Photoshop's layers")]:
            tifffile.imwrite("a.tif", planes(8, 12), extratags=[(code, "B", 8, b"12345678")])
            self.loses(name)

    def test_makers_note_is_readable_where_it_moves_to(self):
        def directory(*entries):
            table = b"".join(struct.pack("<HHII", *entry) for entry in entries)
            return struct.pack("<H", len(entries)) + table + bytes(4)

        # The make is at 38, EXIF's directory at 44, the note at 62 and its text at 80.
        note = directory((6, 2, 10, 80)) + b"Some type\0"
        exif = b"II*\0\x08\0\0\0" + directory((271, 2, 6, 38), (34665, 4, 1, 44)) + b"Canon\0"
        exif += directory((37500, 7, len(note), 62)) + note
        Image.new("L", (8, 8)).save("a.jpg", exif=b"Exif\0\0" + exif)
        self.copy("a.jpg", "a.tif")
        self.replaced("a.tif")
        self.copy("a.tif", "b.jpg")
        found = tool("exiftool", "-q", "-s3", "-CanonImageType", "-Warning", "a.tif", "b.jpg")
        self.assertEqual(found, b"Some type\n" * 2)

    def test_photoshops_resources(self):
        def resource(number, data):
            return b"8BIM" + struct.pack(">HHI", number, 0, len(data)) + data

        caption, path = b"\x1c\2\x78\0\5Hello", resource(2000, bytes(26))
        blocks = resource(1028, caption) + path
        extra = [(33723, "B", 12, caption + bytes(2)), (34377, "B", len(blocks), blocks)]
        tifffile.imwrite("a.tif", planes(8, 12), extratags=extra)
        self.replaced("a.tif")
        self.assertEqual(tags_of("a.tif")[34377], path)
        self.assertEqual(tool("exiftool", "-a", "-s3", "-Caption-Abstract", "a.tif"), b"Hello\n")
        self.assertIn("Photoshop's paths", self.filtered("crop:1:1:4:4"))

    def test_colour_tags(self):
        curve = tuple(range(0, 65536, 256))
        extra = [(301, "H", 256, curve), (318, "2I", 2, (3457, 10000, 3585, 10000))]
        tifffile.imwrite("a.tif", noise(3), extratags=extra)
        self.assertEqual(self.filtered("flip:vertical", "--strip"), "")
        self.assertEqual(tuple(tags_of("b.tif")[301]), curve)
        self.assertEqual(tags_of("b.tif")[318], extra[1][3])
        self.assertIn("the transfer curve", self.filtered("copy", "--depth", "16"))
        self.assertNotIn(301, tags_of("b.tif"))
        self.assertIn("the white point", self.copy("a.tif", "b.png"))

    def test_sample_range_follows_the_pixels(self):
        extra = [(280, "H", 1, 0), (281, "H", 1, 4095)]
        tifffile.imwrite("a.tif", np.full((4, 5), 2570, np.uint16), extratags=extra)
        for words, highest in [("copy", 4095), ("invert", 62965), ("copy --depth 8", 10)]:
            self.assertEqual(self.filtered(*words.split()), "")
            self.assertEqual(tags_of("b.tif")[281], highest)

    def test_page_numbers_and_position(self):
        page = Image.new("L", (20, 20))
        page.save("a.tif", dpi=(10, 10), tiffinfo={286: 1.0, 287: 2.0, 297: (2, 9)})
        self.assertEqual(self.filtered("crop:5:10:4:4"), "")
        tags = tags_of("b.tif")
        self.assertEqual((tags[286], tags[287], tags[297]), ((3, 2), (3, 1), (2, 9)))
        page.save("a.tif", save_all=True, append_images=[page])
        self.copy("a.tif", "b.tif")
        self.assertEqual(tags_of("b.tif", 1)[297], (1, 2))
        self.copy("b.tif", "c.tif", "--page", "2")
        self.assertNotIn(297, tags_of("c.tif"))


class Descriptions(TiffCase):
    def test_imagej(self):
        labels = [f"plane {i}" for i in range(6)]
        notes = {"axes": "ZCYX", "unit": "um", "xorigin": 4, "Labels": labels, "Info": "é"}
        options = {"imagej": True, "resolution": (2, 2), "byteorder": ">"}
        tifffile.imwrite("a.tif", planes(3, 2, 8, 12), **options, metadata=notes)
        self.assertEqual(self.filtered("resize:scale=0.5"), "")
        self.assertEqual(tifffile.imread("b.tif").shape, (3, 2, 4, 6))
        self.assertEqual(resolution_of("b.tif"), (1, 1, 1))
        found = imagej_of("b.tif")
        self.assertEqual((found["xorigin"], found["Labels"], found["Info"]), (2, labels, "é"))

        self.assertEqual(self.filtered("copy", "--page", "4"), "")
        found = imagej_of("b.tif")
        self.assertEqual((found["images"], found["unit"], found["Labels"]), (1, "um", "plane 3"))
        self.assertNotIn("slices", found)

        self.assertEqual(self.filtered("copy", "--compression", "0"), "")
        self.same(tifffile.imread("b.tif"), planes(3, 2, 8, 12))
        self.assertIn("ImageJ's calibration", self.copy("a.tif", "b.png", "--page", "2"))

    def test_ome(self):
        notes = {"axes": "ZCYX", "PhysicalSizeX": 0.5, "PhysicalSizeY": 0.25}
        notes |= {"Channel": {"Name": ["red", "green"]}, "Plane": {"DeltaT": list(range(6))}}
        tifffile.imwrite("a.tif", planes(3, 2, 8, 12), ome=True, metadata=notes)
        self.assertEqual(self.filtered("rotate:90 resize:scale=0.5", "--depth", "8"), "")
        self.assertEqual(tifffile.imread("b.tif").shape, (3, 2, 6, 4))
        found = ome_of("b.tif")
        self.assertEqual((found["PhysicalSizeX"], found["PhysicalSizeY"]), (0.5, 1))
        self.assertEqual(found["Type"], "uint8")

        self.assertEqual(self.filtered("copy", "--page", "4"), "")
        self.same(tifffile.imread("b.tif"), planes(3, 2, 8, 12)[1, 1])
        found = ome_of("b.tif")
        self.assertEqual((found["Channel"]["Name"], found["Plane"]["DeltaT"]), ("green", 3))
        self.assertIn("the OME description", self.copy("a.tif", "b.png", "--page", "2"))

    def test_ome_of_colour_and_of_unlike_images(self):
        tifffile.imwrite("a.tif", planes(2, 8, 12, 3), ome=True, metadata={"axes": "TYXS"})
        self.assertEqual(self.filtered("gray"), "")
        self.assertEqual(
            (tifffile.imread("b.tif").shape, ome_of("b.tif")["SizeC"]), ((2, 8, 12), 1)
        )
        with tifffile.TiffWriter("a.tif", ome=True) as tiff:
            tiff.write(planes(8, 12))
            tiff.write(planes(6, 6))
        self.assertEqual(self.filtered("copy"), "")
        self.assertIn("the OME description", self.filtered("resize:scale=0.5"))
        self.assertNotIn(270, tags_of("b.tif"))

    def test_tifffile(self):
        notes = {"axes": "TSYX", "note": {"shape": 'a, "b"}'}}
        options = {"photometric": "rgb", "planarconfig": "separate", "description": "Words"}
        tifffile.imwrite("a.tif", planes(2, 3, 8, 12), **options, metadata=notes)
        for words, shape, axes in [
            ("rotate:90", [2, 3, 12, 8], "TSYX"),
            ("gray --page 1", [8, 12], "YX"),
        ]:
            self.assertEqual(self.filtered(*words.split()), "")
            with tifffile.TiffFile("b.tif") as tiff:
                self.assertEqual(tiff.shaped_metadata[0], notes | {"shape": shape, "axes": axes})
                self.assertEqual(list(tiff.asarray().shape), shape)
                self.assertEqual(tiff.pages[0].description, "Words")


class Maps(TiffCase):
    GRID = ((33550, "d", 3, (10, 20, 0)), (33922, "d", 6, (2, 1, 0, 5000, 4000, 0)))

    def test_each_pixel_stays_where_it_is_on_the_map(self):
        pixels = np.arange(96, dtype=np.uint8).reshape(8, 12)
        point_keys = (34735, "H", 8, (1, 1, 0, 1, 1025, 0, 1, 2))
        for keys, centre in [(GEO_KEYS, 0.5), (point_keys, 0)]:
            tifffile.imwrite("a.tif", pixels, extratags=[*self.GRID, keys])
            for chain in ["crop:3:2:5:4", "rotate:90 crop:1:2:4:5", "flip:horizontal"]:
                self.assertEqual(self.filtered(chain), "")
                y, x = divmod(int(tifffile.imread("b.tif")[3, 1]), 12)
                self.assertEqual(
                    map_position("b.tif", 1 + centre, 3 + centre),
                    map_position("a.tif", x + centre, y + centre),
                )
            self.filtered("resize:scale=0.5")
            self.assertEqual(
                map_position("b.tif", 5.5 + centre, 3.5 + centre),
                map_position("a.tif", 11.5 + centre, 7.5 + centre),
            )

    def test_control_points_move(self):
        ties = (33922, "d", 12, (0, 0, 0, 1, 2, 0, 12, 8, 0, 3, 4, 0))
        tifffile.imwrite("a.tif", planes(8, 12), extratags=[ties, (50844, "d", 92, [1] * 92)])
        self.assertIn("RPC", self.filtered("rotate:90"))
        self.assertEqual(tags_of("b.tif")[33922], (8, 0, 0, 1, 2, 0, 0, 12, 0, 3, 4, 0))

    def test_kept_lost_or_stripped(self):
        items = '<Item name="A">1</Item><Item name="STATISTICS_MEAN" sample="0">2</Item>'
        gdal = [(42112, "s", 0, f"<GDALMetadata>{items}</GDALMetadata>"), (42113, "s", 0, "7")]
        tifffile.imwrite("a.tif", planes(8, 12), extratags=[*self.GRID, GEO_KEYS, *gdal])
        self.replaced("a.tif")
        tags = tags_of("a.tif")
        for code, _, _, value in [*self.GRID, GEO_KEYS, gdal[1]]:
            self.assertEqual(tags[code], value)
        self.assertEqual(tags[42112], '<GDALMetadata><Item name="A">1</Item></GDALMetadata>')
        self.assertEqual(self.filtered("copy", "--depth", "8"), "")
        self.assertEqual(tags_of("b.tif")[42113], "0")
        self.assertIn("missing data", self.filtered("copy", "--depth", "1"))
        self.assertIn("georeferencing", self.copy("a.tif", "b.png"))
        self.assertEqual(self.filtered("copy", "--strip"), "")
        self.assertFalse({270, 33550, 34735, 42112} & tags_of("b.tif").keys())
