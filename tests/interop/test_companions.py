"""The files beside a picture, against GDAL."""

import os
from pathlib import Path

import numpy as np
from osgeo import gdal
from PIL import Image
from support import Case, chain, noise

gdal.UseExceptions()

WORLD = "10.0\n0.0\n0.0\n-10.0\n500005.0\n3999995.0\n"


def place_of_peak(path):
    """Where the brightest pixel's centre lies on the map."""
    picture = gdal.Open(path)
    samples = picture.GetRasterBand(1).ReadAsArray()
    y, x = np.unravel_index(samples.argmax(), samples.shape)
    return gdal.ApplyGeoTransform(picture.GetGeoTransform(), x + 0.5, y + 0.5)


def write_picture(name, world_name, text=WORLD):
    pixels = noise(1, width=32, height=24) // 4
    pixels[6, 9] = 255
    Image.fromarray(pixels).save(name)
    Path(world_name).write_bytes(text if isinstance(text, bytes) else text.encode())


class Companions(Case):
    def test_each_pixel_stays_in_its_place(self):
        write_picture("a.tif", "a.tfw")
        for filters, target, world, tolerance in [
            (["copy"], "b.png", "b.pgw", 0),
            (["crop:3:2", "rotate:90", "flip"], "b.tif", "b.tfw", 0),
            (["rotate:25:background=0"], "b.bmp", "b.bpw", 7),
            (["resize:300%:bilinear", "save:suffix=-s", "pad:4:black"], "c.png", "c-s.pgw", 1e-6),
        ]:
            self.assertEqual(
                self.clfilter("apply", "a.tif", *chain(*filters), "-o", target).stderr, ""
            )
            self.assertTrue(Path(world).exists())
            np.testing.assert_allclose(place_of_peak(target), (500095, 3999935), 0, tolerance)
        self.clfilter("apply", "a.tif", "-f", "resize:50%", "--in-place")
        self.assertEqual(Path("a.tfw").read_text(), "20\n0\n0\n-20\n500010\n3999990\n")

    def test_world_files_as_people_save_them(self):
        os.mkdir("in")
        forms = [
            ("PNG", "PGW", WORLD),
            ("png", "pngw", WORLD.replace("\n", "\r\n") + "\r\n\x1a"),
            ("png", "wld", WORLD.replace(".", ",").strip()),
            ("png", "pgw", WORLD.encode("utf-16")),
            ("png", "pgw", "\ufeff" + WORLD.replace("10.0\n0", "  +1.0E+01 \n0")),
        ] * 3
        for i, (extension, world, text) in enumerate(forms):
            write_picture(f"in/{i}.{extension}", f"in/{i}.{world}", text)
        self.clfilter("apply", "in", "-f", "flip", "-o", "out/", "--format", "tif")
        for i in range(len(forms)):
            self.assertEqual(place_of_peak(f"out/{i}.tif"), [500095, 3999935])

    def test_what_cannot_go_along_is_a_loss(self):
        for name, text in [("a.tfw", "1\n2\n"), ("a.tif.aux.xml", "<x/>"), ("a.tif.msk", "")]:
            write_picture("a.tif", name, text)
            self.assertIn(name, self.copy("a.tif", "b.tif"))
            done = self.clfilter("apply", "a.tif", "-f", "flip", "--in-place", status=1)
            self.assertIn(name, done.stderr)
            os.remove(name)
        write_picture("a.tif", "a.wld")
        self.assertIn("a.wld", self.copy("a.tif", "b.npy"))
        self.clfilter("apply", "a.tif", "-f", "flip", "--in-place", status=1)
        self.clfilter("apply", "a.tif", "-f", "invert", "--in-place")
        self.assertEqual(Path("a.wld").read_text(), WORLD)

    def test_in_place_no_other_picture_or_world_file_is_left_wrong(self):
        for picture, other in [("a.jpg", "a.jpeg"), ("b.png", "b.pngw")]:
            write_picture(picture, f"{picture[:3]}gw")
            Path(other).write_text(WORLD)
            self.clfilter("apply", picture, "-f", "flip", "--in-place", status=1)
        write_picture("c.png", "c.pgw")
        os.mkdir("links")
        os.symlink("../c.png", "links/d.png")
        self.clfilter("apply", "links/d.png", "-f", "flip", "--in-place")
        self.assertEqual(place_of_peak("c.png"), [500095, 3999935])

    def test_the_inputs_world_file_is_safe_and_no_place_leaks(self):
        write_picture("a.tif", "a.tfw")
        self.clfilter("apply", "a.tif", "-f", "flip", "-o", "a.tiff", status=1)
        for option in ("--strip", "--strip-location"):
            self.copy("a.tif", "b.tif", option)
        self.assertEqual(sorted(os.listdir()), ["a.tfw", "a.tif", "b.tif"])
        self.assertEqual(Path("a.tfw").read_text(), WORLD)
        self.copy("a.tif", "b.tif")
        self.assertIn("b.tfw", self.copy("a.tif", "b.tif", "--strip"))
        done = self.clfilter("apply", "a.tif", "--strip-location", "--in-place")
        self.assertIn("still tells its place", done.stderr)
