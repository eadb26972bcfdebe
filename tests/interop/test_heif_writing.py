"""Writing AVIF, against libavif's decoder."""

import itertools
import re
import struct
from pathlib import Path

import colour_files as icc
import heif_files as heif
import numpy as np
from heif_files import box, by_libavif, container, decoded_by_libavif, items_of, smooth
from photo_files import PhotoCase, tags_of
from PIL import Image
from skimage.metrics import peak_signal_noise_ratio, structural_similarity
from support import IMAGES, noise, photo, read, tool, write


def form_of(name):
    """The depth and the chroma."""
    text = tool("avifdec", "--info", name).decode()
    return " ".join(re.findall(r"(?:Bit Depth +: |Format +: YUV)(\d+)", text)[:2])


def planes_of(name):
    tool("avifdec", name, "planes.y4m")
    return Path("planes.y4m").read_bytes().split(b"FRAME\n", 1)[1]


class WritingAvif(PhotoCase):
    def test_pixel_formats(self):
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
                for decoded in (decoded_by_libavif("out.avif"), self.decoded("out.avif")):
                    self.assertEqual((decoded.shape, decoded.dtype), (pixels.shape, dtype))
                    error = np.abs(decoded.astype(int) - pixels).mean(axis=(0, 1))
                    self.assertLess(error.max() * 255 / np.iinfo(dtype).max, 2)

    def test_100_is_lossless(self):
        for pixels in (noise(1), noise(3), noise(4), noise(3, width=1, height=1)):
            write("in.png", pixels)
            self.copy("in.png", "out.avif", "--quality", "100")
            self.same(
                np.atleast_3d(decoded_by_libavif("out.avif"))[..., -1],
                np.atleast_3d(pixels)[..., -1],
            )
            self.same(self.decoded("out.avif"), pixels)
            if pixels.ndim == 3:
                self.same(decoded_by_libavif("out.avif"), pixels)

    def test_alpha_is_exact(self):
        write("in.png", noise(4))
        self.copy("in.png", "out.avif", "--quality", "30")
        self.same(decoded_by_libavif("out.avif")[..., 3], noise(4)[..., 3])

    def test_a_quality_looks_like_jpegs_in_fewer_bytes(self):
        source = str(IMAGES / "coffee.png")
        for options in ([], ["--quality", "50"], ["--quality", "75"]):
            self.copy(source, "out.jpg", *options)
            self.copy(source, "out.avif", *options)
            jpeg, avif = (
                1 - structural_similarity(read(source), decoded, channel_axis=2)
                for decoded in (read("out.jpg"), decoded_by_libavif("out.avif"))
            )
            with self.subTest(options=options):
                self.assertTrue(0.7 < avif / jpeg < 1.1, avif / jpeg)
                self.assertLess(Path("out.avif").stat().st_size, Path("out.jpg").stat().st_size)

    def test_subsampling(self):
        photo().crop((0, 0, 127, 95)).save("in.png")
        for options, chroma in [
            ("", 420),
            ("--quality 95", 444),
            ("--subsampling 422", 422),
            ("--subsampling 444", 444),
            ("--quality 95 --subsampling 420", 420),
        ]:
            self.copy("in.png", "out.avif", *options.split())
            self.assertEqual(form_of("out.avif"), f"8 {chroma}")
            self.assertGreater(
                peak_signal_noise_ratio(read("in.png"), decoded_by_libavif("out.avif")), 33
            )

    def test_in_place_keeps_the_depth_and_the_chroma(self):
        photo().save("in.png")
        for bits, chroma in itertools.product((8, 10, 12), (400, 420, 422, 444)):
            data = by_libavif("in.png", "in.avif", f"-d {bits} -y {chroma}")
            with self.subTest(bits=bits, chroma=chroma):
                self.replaced("in.avif", data, chain="invert")
                self.assertEqual(form_of("in.avif"), f"{bits} {chroma}")

    def test_in_place_stays_lossless(self):
        write("in.png", noise(4, np.uint16))
        for form in ("-d 8", "-d 10", "-d 12", "-d 10 -y 400 --cicp 1/13/6"):
            data = by_libavif("in.png", "first.avif", f"--min 0 --max 0 --cicp 1/13/0 {form}")
            with self.subTest(form):
                data = self.replaced("in.avif", data, chain="invert")
                self.assertNotEqual(planes_of("in.avif"), planes_of("first.avif"))
                self.replaced("in.avif", data, chain="invert")
                self.assertEqual(planes_of("in.avif"), planes_of("first.avif"))

    def test_in_place_loses_far_less_than_the_source_did(self):
        photo().save("in.png")
        for quantizer in (3, 10, 40):
            data = by_libavif("in.png", "in.avif", f"-y 420 --min {quantizer} --max {quantizer}")
            before = peak_signal_noise_ratio(read("in.png"), decoded_by_libavif("in.avif"))
            for _ in range(2):
                data = self.replaced("in.avif", data, chain="invert")
            after = peak_signal_noise_ratio(read("in.png"), decoded_by_libavif("in.avif"))
            self.assertLess(before - after, 1, quantizer)

    def test_metadata(self):
        photo().save("in.jpg", icc_profile=icc.matrix_profile())
        tool("exiftool", "-EXIF:Make=Maker", "-XMP:Title=Cup", "in.jpg")
        self.assertEqual(self.copy("in.jpg", "out.avif"), "")
        self.copy("out.avif", "back.png")
        for name in ("out.avif", "back.png"):
            self.assertEqual([tags_of(name)[tag] for tag in ("Make", "Title")], ["Maker", "Cup"])
        self.assertEqual(Image.open("back.png").info["icc_profile"], icc.matrix_profile())

    def test_the_shape_of_a_pixel_is_carried_and_turns(self):
        wide = heif.exact_rgb(noise(3)).having(box(b"pasp", struct.pack(">II", 4, 3)))
        for item, shape in [(wide, (4, 3)), (wide.having(heif.turn(1)), (3, 4))]:
            data = self.replaced("in.avif", container([item]), chain="invert")
            self.assertEqual(struct.unpack(">II", items_of(data)[1].property(b"pasp")), shape)
            self.copy("in.avif", "out.png")
            self.assertEqual(Image.open("out.png").info["aspect"], shape[::-1])

    def test_the_light_levels_of_hdr_are_carried(self):
        tagging = [
            heif.codes(9, 16, 9),
            box(b"mdcv", bytes(range(1, 25))),
            box(b"clli", struct.pack(">HH", 1000, 400)),
        ]
        item = heif.exact_av1([noise(1, np.uint16, seed=n) >> 6 for n in range(3)], 10)
        data = self.replaced("in.avif", container([item.having(*tagging)]), chain="flip")
        self.assertEqual(items_of(data)[1].properties[-2:], tagging[1:])
        self.assertEqual(items_of(data)[1].property(b"colr")[:8], tagging[0][8:16])
