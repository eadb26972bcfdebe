"""Colour profiles and PNG's colour chunks, against LittleCMS."""

import os
import struct
from pathlib import Path

import colour_files as icc
import numpy as np
import tifffile
from photo_files import png, tags_of
from PIL import Image, ImageCms
from support import Case, chain, noise, read, tool

COLOURS = Image.fromarray(noise(3, width=300, height=200))
RAMP = Image.fromarray(np.arange(256, dtype=np.uint8)[None].repeat(16, 0))


def levels(values):
    return np.round(255 * values).astype(np.uint8)


class Colour(Case):
    def srgb(self, name, *before):
        self.assertEqual(
            self.clfilter("apply", name, *chain(*before, "srgb"), "-o", "o.png", "-q").stderr, ""
        )
        self.assertFalse({"icc_profile", "gamma"} & set(Image.open("o.png").info))
        return read("o.png")

    def test_matrix_profiles_in_one_folder(self):
        ramp = np.linspace(0, 1, 300)
        profiles = [
            icc.matrix_profile(),
            icc.matrix_profile(icc.PROPHOTO, [icc.power(1.8)] * 3),
            icc.matrix_profile(curves=[icc.sampled(0.01 + 0.99 * ramp**g) for g in (1.7, 2, 2.6)]),
            ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(),
        ]
        os.mkdir("in")
        pictures = [Image.fromarray(noise(3 + i % 2, width=200 + i, height=150)) for i in range(4)]
        for i, picture in enumerate(pictures):
            picture.save(f"in/{i}.png", icc_profile=profiles[i])
        self.clfilter("apply", "in", "-f", "srgb", "-o", "out/")
        for i, picture in enumerate(pictures):
            self.same(read(f"out/{i}.png"), icc.converted(picture, profiles[i]), 1)
        self.same(read("out/3.png"), pictures[3])

    def test_table_profile(self):
        wide = icc.table_profile(b"RGB ", lambda rgb: rgb**2.2 @ icc.P3.T)
        COLOURS.save("in.png", icc_profile=wide)
        self.same(self.srgb("in.png"), icc.converted(COLOURS, wide))
        # At 8 bits LittleCMS takes a shortcut, which is good only well inside sRGB.
        pale = COLOURS.point(lambda level: 100 + level // 4)
        pale.save("in.png", icc_profile=wide)
        self.same(self.srgb("in.png", "linear"), icc.converted(pale, wide), 2)
        self.same(levels(self.srgb("in.png", "depth:16") / 65535), icc.converted(pale, wide), 2)

    def test_png_chunks(self):
        Path("in.png").write_bytes(png((b"cICP", bytes([12, 13, 0, 1])), image=COLOURS))
        self.same(self.srgb("in.png"), icc.converted(COLOURS, icc.matrix_profile()), 1)
        places = struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
        chunks = (b"gAMA", struct.pack(">I", 50000)), (b"cHRM", places)
        Path("in.png").write_bytes(png(*chunks, image=COLOURS))
        squared = icc.matrix_profile(curves=[icc.power(2)] * 3)
        self.same(self.srgb("in.png"), icc.converted(COLOURS, squared), 1)
        Path("in.png").write_bytes(png((b"gAMA", struct.pack(">I", 45455)), image=COLOURS))
        self.same(self.srgb("in.png"), COLOURS)

    def test_the_code_for_ebu_3213_means_its_primaries(self):
        places = struct.pack(">8I", 31270, 32900, 63000, 34000, 29500, 60500, 15500, 7700)
        chunks = (b"gAMA", struct.pack(">I", 100000)), (b"cHRM", places)
        Path("stated.png").write_bytes(png(*chunks, image=COLOURS))
        Path("coded.png").write_bytes(png((b"cICP", bytes([22, 8, 0, 1])), image=COLOURS))
        self.same(self.srgb("coded.png"), self.srgb("stated.png"), 1)

    def test_hdr_puts_white_paper_at_white(self):
        for curve, white in [(16, 148), (18, 191)]:
            Path("in.png").write_bytes(png((b"cICP", bytes([9, curve, 0, 1])), image=RAMP))
            self.clfilter("apply", "in.png", "-f", "linear", "-o", "light.npy")
            self.assertAlmostEqual(np.load("light.npy")[0, white], 1, delta=0.01)

    def test_hdr_is_tone_mapped_where_the_output_cannot_hold_it(self):
        for curve, white in [(16, 148), (18, 191)]:
            Path("in.png").write_bytes(png((b"cICP", bytes([9, curve, 0, 1])), image=RAMP))
            self.clfilter("apply", "in.png", "-f", "linear", "-o", "light.npy")
            light = np.load("light.npy").astype(float)
            rolled = np.where(light > 0.5, 1 - 0.25 / np.maximum(light, 0.5), light)
            mapped = self.srgb("in.png")
            self.same(mapped, levels(icc.encoded(rolled)), 1)
            self.assertAlmostEqual(int(mapped[0, white]), 225, delta=1)
            self.same(self.srgb("in.png", "linear"), mapped, 1)
            for name in ("o.tif", "o.pgm"):
                self.assertIn("cannot hold its HDR", self.copy("in.png", name))
                self.same(read(name), mapped)
            self.same(self.decoded("in.png"), RAMP)

    def test_a_camera_states_adobe_rgb_in_exif_alone(self):
        Image.new("RGB", (16, 16), (200, 40, 40)).save("in.jpg", quality=100)
        tool("exiftool", "-ColorSpace#=65535", "-InteropIndex#=R03", "in.jpg")
        red = np.full((16, 16, 3), (233, 35, 36), np.uint8)
        self.same(self.srgb("in.jpg"), red, 2)
        for words in (["--strip"], ["-f", "copy", "--strip"], ["-f", "srgb:from=adobe-rgb"]):
            for name in ("out.jpg", "out.tif", "out.webp"):
                self.clfilter("apply", "in.jpg", *words, "--quality", "100", "-o", name)
                self.same(icc.seen(Image.open(name)), red, 3)
                self.same(self.srgb(name), red, 3)
        self.assertEqual(tool("exiftool", "-s3", "-n", "-InteropIndex", "out.jpg"), b"R98\n")
        self.clfilter("apply", "in.jpg", "--strip", "--in-place")
        self.same(icc.seen(Image.open("in.jpg")), red, 2)

    def test_an_overruled_mark_for_adobe_rgb_does_not_come_back_to_life(self):
        Image.new("RGB", (16, 16), (200, 40, 40)).save("camera.jpg", quality=100)
        tool("exiftool", "-ColorSpace#=65535", "-InteropIndex#=R03", "camera.jpg")
        for codes, seen in (("1/13/6", (200, 40, 40)), ("2/2/6", (233, 35, 36))):
            tool(
                "avifenc",
                "-s",
                "10",
                "--min",
                "0",
                "--max",
                "0",
                "--cicp",
                codes,
                "camera.jpg",
                "in.avif",
            )
            self.clfilter("apply", "in.avif", "--quality", "100", "-o", "out.jpg")
            for name in ("in.avif", "out.jpg"):
                self.same(self.srgb(name), np.full((16, 16, 3), seen, np.uint8), 3)

    def test_a_further_picture_keeps_its_colours_in_any_space(self):
        wide = icc.matrix_profile(icc.PROPHOTO, (icc.power(1.8),) * 3)
        pale = Image.fromarray(noise(3) // 2 + 64)
        for under in (None, icc.matrix_profile(), wide):
            for top in (None, icc.matrix_profile()):
                Image.new("RGB", pale.size).save("in.png", icc_profile=under)
                pale.save("top.png", icc_profile=top)
                for mixing in (["overlay:top.png"], ["linear", "blend:top.png:1"]):
                    # In 16 bits, since a level of a wide space is several of sRGB.
                    result = self.srgb("in.png", "depth:16", *mixing) / 257
                    self.same(np.uint8(result.round()), icc.seen(Image.open("top.png")), 1)

    def test_a_grey_picture_takes_a_further_one_into_its_curve(self):
        RAMP.save("in.png", icc_profile=icc.grey_profile(1.5))
        RAMP.save("top.png")
        self.same(self.srgb("in.png", "depth:16", "overlay:top.png") // 257, np.uint16(RAMP), 1)

    def test_resizing_in_linear_light(self):
        Image.fromarray(np.uint8(np.indices((64, 64)).sum(0) % 2 * 255)).save("in.png")
        self.same(
            self.srgb("in.png", "linear", "resize:25%")[3:-3, 3:-3],
            np.full((10, 10), 188, np.uint8),
        )
        for pixels in (noise(4), noise(2, np.uint16)):
            self.same(self.through(pixels, "linear", "srgb"), pixels)

    def test_linear_files_say_so(self):
        COLOURS.save("in.png")
        for name in ("light.tif", "light.npy"):
            self.assertEqual(
                self.clfilter("apply", "in.png", "-f", "linear", "-o", name).stderr, ""
            )
        self.equal(tifffile.imread("light.tif"), np.load("light.npy"))
        self.same(levels(icc.encoded(np.load("light.npy"))), COLOURS)
        self.clfilter("apply", "light.tif", "-f", "srgb", "-o", "back.png", "--depth", "8")
        self.same(read("back.png"), COLOURS)

    def test_each_output_has_the_profile_of_its_own_pixels(self):
        COLOURS.save("in.jpg", icc_profile=icc.matrix_profile())
        tool("exiftool", "-EXIF:ColorSpace#=65535", "-XMP:ICCProfileName=Display P3", "in.jpg")
        self.clfilter("apply", "in.jpg", *chain("save:suffix=-wide", "srgb", "srgb"), "-o", "o.png")
        self.assertEqual(Image.open("o-wide.png").info["icc_profile"], icc.matrix_profile())
        self.same(read("o.png"), icc.seen(Image.open("o-wide.png")), 1)
        self.assertEqual(
            (tags_of("o.png")["ColorSpace"], tags_of("o.png").get("ICCProfileName")), (1, None)
        )

    def test_an_output_that_cannot_hold_the_tagging_looks_the_same(self):
        RAMP.save("grey.png", icc_profile=icc.grey_profile(1))
        Path("gamma.png").write_bytes(png((b"gAMA", struct.pack(">I", 100000)), image=RAMP))
        bright = levels(icc.encoded(np.array(RAMP.convert("RGB")) / 255))
        for source, target in [
            ("grey.png", "o.webp"),
            ("grey.png", "o.pgm"),
            ("gamma.png", "o.jpg"),
        ]:
            self.assertIn("converted to sRGB", self.copy(source, target, "--quality", "100"))
            self.same(icc.seen(Image.open(target)), bright, 1)
        self.assertEqual(self.copy("gamma.png", "o.tif"), "")
        self.same(Image.open("o.tif"), RAMP)
        self.same(icc.seen(Image.open("o.tif"))[:, 8:], bright[:, 8:], 1)
        COLOURS.save("wide.png", icc_profile=icc.matrix_profile())
        self.copy("wide.png", "o.ppm")
        self.same(read("o.ppm"), icc.seen(Image.open("wide.png")), 1)
        self.assertIn("lacks the colour profile", self.copy("wide.png", "o.npy"))
        self.same(np.load("o.npy"), COLOURS)

    def test_cmyk_is_read_by_its_profile(self):
        inks = Image.frombytes("CMYK", (37, 21), noise(4).tobytes())
        for name in ("in.jpg", "in.tif"):
            inks.save(name, icc_profile=icc.press_profile())
            self.assertNotIn("profile", self.copy(name, "o.png"))
            self.same(icc.seen(Image.open("o.png")), icc.seen(Image.open(name)), 1)

    def test_the_darkest_ink_is_black(self):
        pale = icc.table_profile(
            b"CMYK", lambda ink: (1 - 0.98 * ink.max(1, keepdims=True)) * icc.D50
        )
        inks = Image.frombytes("CMYK", (2, 1), bytes([255] * 4 + [0] * 4))
        inks.save("in.tif", icc_profile=pale)
        self.same(self.decoded("in.tif"), np.uint8([[[0] * 3, [255] * 3]]), 2)

    def test_lab_is_read_by_its_profile(self):
        greys = icc.table_profile(b"Lab ", lambda lab: (lab[:, :1] ** 3 / 2 + 0.02) * icc.D50)
        lab = np.dstack([RAMP, np.full((16, 256, 2), 40, np.uint8)])
        tag = (34675, 7, len(greys), greys)
        tifffile.imwrite("in.tif", lab, photometric="cielab", extratags=[tag])
        self.assertNotIn("profile", self.copy("in.tif", "o.png"))
        self.assertLess(np.ptp(read("o.png"), axis=2).max(), 5)
        self.assertLess(read("o.png").max(), 200)

    def test_a_damaged_profile_is_named(self):
        for profile in (icc.matrix_profile()[:200], icc.press_profile()):
            COLOURS.save("in.tif", icc_profile=profile)
            done = self.clfilter("apply", "in.tif", "-f", "srgb", "-o", "o.png")
            self.assertIn("in.tif: its colour profile is damaged", done.stderr)
            self.same(read("o.png"), COLOURS)
