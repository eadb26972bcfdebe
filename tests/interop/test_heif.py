"""HEIC and AVIF, against libheif's and libavif's own programs."""

import os
import subprocess
from pathlib import Path

import colour_files as icc
import numpy as np
from heif_files import box, container, gain_map, phone_items
from photo_files import VIDEO, PhotoCase, tags_of
from PIL import Image
from support import IMAGES, noise, photo, read, tool, write


def smooth(channels, dtype, width=130, height=66):
    y, x = np.indices((height, width)) / [[[height]], [[width]]]
    planes = [0.1 + 0.8 * x, 0.9 - 0.7 * y, 0.2 + 0.6 * x * y, 0.3 + 0.7 * y]
    return (np.dstack(planes[:channels]) * np.iinfo(dtype).max).astype(dtype)


def decoded_by_libavif(name):
    tool("avifdec", name, "theirs.png")
    return read("theirs.png")


class Heif(PhotoCase):
    def near(self, actual, expected, levels):
        """On average, since the coding is lossy."""
        actual, expected = np.array(actual), np.array(expected)
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
        error = np.abs(actual.astype(int) - expected).mean(axis=(0, 1)).max()
        self.assertLess(error * 255 / np.iinfo(actual.dtype).max, levels)

    def test_depths_and_alpha(self):
        for channels, dtype in [(3, np.uint8), (4, np.uint8), (3, np.uint16), (4, np.uint16)]:
            pixels = smooth(channels, dtype)
            write("in.png", pixels)
            tool("heif-enc", "-q", "95", "-p", "preset=ultrafast", "-o", "in.heic", "in.png")
            tool(
                "avifenc",
                "-s",
                "10",
                "--min",
                "0",
                "--max",
                "4",
                "-d",
                str(6 + 2 * pixels.itemsize),
                "in.png",
                "in.avif",
            )
            for name in ("in.heic", "in.avif"):
                with self.subTest(name=name, channels=channels, dtype=dtype):
                    self.near(self.decoded(name), pixels, 1.5)

    def test_forms_of_avif(self):
        pixels = smooth(4, np.uint8, 256, 128)
        write("in.png", pixels)
        forms = [
            "-y 420 -r limited --cicp 1/13/1",
            "-y 420 -r limited --cicp 1/13/9 -d 10",
            "-y 422 -d 12",
            "-y 420 --grid 2x2",
            "-y 444 --grid 2x2 -d 10 -r limited --cicp 1/13/1",
            "-y 444 --premultiply",
        ]
        for form in forms:
            tool(
                "avifenc",
                "-s",
                "10",
                "--min",
                "0",
                "--max",
                "2",
                *form.split(),
                "in.png",
                "in.avif",
            )
            with self.subTest(form):
                self.near(self.decoded("in.avif", "--depth", "8"), pixels, 1.5)
        for options, expected in [
            ("--irot 1", np.rot90(pixels)),
            ("--irot 2", np.rot90(pixels, 2)),
            ("--irot 3 --grid 2x2", np.rot90(pixels, 3)),
            ("--irot 1 --crop 8,4,100,60", np.rot90(pixels[4:64, 8:108])),
            ("--imir 1", pixels[:, ::-1]),
        ]:
            tool("avifenc", "-s", "10", "--lossless", *options.split(), "in.png", "in.avif")
            with self.subTest(options):
                self.same(self.decoded("in.avif"), expected)

    def test_what_libheif_would_get_wrong_is_refused(self):
        photo().save("in.png")
        tool("avifenc", "-s", "10", "-r", "limited", "--cicp", "1/13/0", "in.png", "in.avif")
        self.refused(Path("in.avif").read_bytes(), "RGB in video range")

    def test_grey_stays_grey(self):
        pixels = smooth(1, np.uint8)[..., 0]
        write("in.png", pixels)
        for form in ("-d 8", "-d 8 -r limited", "-d 10 -r limited"):
            tool(
                "avifenc",
                "-s",
                "10",
                "--min",
                "0",
                "--max",
                "0",
                "-y",
                "400",
                *form.split(),
                "in.png",
                "in.avif",
            )
            self.same(self.decoded("in.avif", "--depth", "8"), pixels, 1)
        tool("heif-enc", "-q", "95", "-p", "preset=ultrafast", "-o", "in.heic", "in.png")
        self.near(self.decoded("in.heic"), pixels, 1)

    def test_a_phones_photo(self):
        stored = Image.open(IMAGES / "coffee.png").resize((200, 150))
        exif = Image.Exif()
        exif.update({271: "Maker", 274: 6})
        items = phone_items(stored, 128, 3, icc.matrix_profile(), exif)
        Path("in.heic").write_bytes(container(items))
        self.assertEqual(self.copy("in.heic", "out.png"), "")
        self.near(read("out.png"), np.rot90(stored, 3), 4)
        self.assertEqual(Image.open("out.png").info["icc_profile"], icc.matrix_profile())
        self.assertEqual([tags_of("out.png")[tag] for tag in ("Make", "Orientation")], ["Maker", 1])
        self.clfilter("apply", "in.heic", "-o", "folder/")
        self.assertEqual(os.listdir("folder"), ["in.png"])
        self.assertIn(
            "cannot be written",
            self.clfilter("apply", "in.heic", "-f", "gray", "--in-place", status=1).stderr,
        )

    def test_colour_codes(self):
        photo().save("in.png")
        tool(
            "avifenc",
            "-s",
            "10",
            "-y",
            "444",
            "--min",
            "0",
            "--max",
            "0",
            "--cicp",
            "12/13/6",
            "in.png",
            "in.avif",
        )
        self.clfilter("apply", "in.avif", "-f", "srgb", "-o", "out.png")
        self.near(read("out.png"), icc.converted(photo(), icc.matrix_profile()), 1)
        self.assertEqual(self.copy("in.avif", "out.avif"), "")
        self.assertEqual(tags_of("out.avif")["ColorPrimaries"], 12)

    def test_what_is_lost_is_named(self):
        items = phone_items(photo(), 128)
        for data, what in [
            (container([*items, gain_map(photo(), [1])]), "gain map"),
            (container(items) + box(b"mpvd", VIDEO), "the video"),
            (container(items) + VIDEO, "the video"),
        ]:
            Path("in.heic").write_bytes(data)
            self.assertIn(what, self.copy("in.heic", "out.png"))
        photo().save("a.png")
        tool("avifenc", "-s", "10", "a.png", "a.png", "moving.avif")
        self.loses("in.avif", Path("moving.avif").read_bytes(), "the frames of its sequence")
        tool("heif-enc", "-p", "preset=ultrafast", "-o", "two.heic", "a.png", "a.png")
        self.refused(Path("two.heic").read_bytes(), "it has 2 frames")
        self.clfilter("apply", "two.heic", "--split", "-o", "frames/")
        self.assertEqual(len(os.listdir("frames")), 2)

    def test_a_newer_file_is_read_or_the_library_is_blamed(self):
        items = phone_items(photo(), 128)
        Path("in.heic").write_bytes(container([*items, gain_map(photo(), [1, 2])], b"tmap"))
        words = [os.environ["CLFILTER"], "apply", "in.heic", "-o", "out.png"]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        self.assertIn("is too old for this file" if done.returncode else "gain map", done.stderr)

    def test_truncation_and_limits(self):
        photo().save("in.png")
        tool("avifenc", "-s", "10", "in.png", "in.avif")
        for data in (Path("in.avif").read_bytes(), container(phone_items(photo(), 64))):
            for size in (40, 200, data.index(b"mdat") - 4, len(data) // 2, len(data) - 1):
                self.refused(data[:size], "truncated")
            self.refused(data, "--max-pixels", "--max-pixels", "1000")
            self.refused(data, "--max-memory", "--max-memory", "4M")

    def test_writing(self):
        for channels, dtype, size in [
            (3, np.uint8, (131, 67)),
            (4, np.uint8, (64, 48)),
            (3, np.uint16, (99, 70)),
            (4, np.uint16, (70, 50)),
        ]:
            pixels = smooth(channels, dtype, *size)
            write("in.png", pixels)
            with self.subTest(channels=channels, dtype=dtype):
                self.assertEqual("12 bits" in self.copy("in.png", "out.avif"), dtype == np.uint16)
                self.near(decoded_by_libavif("out.avif"), pixels, 2)
                self.near(self.decoded("out.avif"), pixels, 2)
        for pixels in (noise(3), noise(4), noise(3, width=1, height=1)):
            write("in.png", pixels)
            self.copy("in.png", "out.avif", "--quality", "100")
            self.same(decoded_by_libavif("out.avif"), pixels)
            self.same(self.decoded("out.avif"), pixels)

    def test_writing_keeps_metadata(self):
        photo().save("in.jpg", icc_profile=icc.matrix_profile())
        tool("exiftool", "-EXIF:Make=Maker", "-XMP:Title=Cup", "in.jpg")
        self.assertEqual(self.copy("in.jpg", "out.avif"), "")
        self.copy("out.avif", "back.png")
        for name in ("out.avif", "back.png"):
            self.assertEqual([tags_of(name)[tag] for tag in ("Make", "Title")], ["Maker", "Cup"])
        self.assertEqual(Image.open("back.png").info["icc_profile"], icc.matrix_profile())

    def test_other_runs_do_not_load_the_library(self):
        photo().save("in.png")
        for output, loads in [("out.jpg", False), ("out.avif", True)]:
            words = [os.environ["CLFILTER"], "apply", "in.png", "-o", output]
            done = subprocess.run(
                words, env=os.environ | {"LD_DEBUG": "files"}, capture_output=True, check=True
            )
            self.assertEqual(b"libheif" in done.stderr, loads)
