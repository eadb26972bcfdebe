"""Reading HEIC and AVIF, against libheif's and libavif's programs and the standards' formulas."""

import itertools
import os
import re
import struct
import subprocess
from pathlib import Path

import colour_files as icc
import heif_files as heif
import numpy as np
from heif_files import (
    ALPHA,
    Item,
    box,
    by_libavif,
    container,
    exact_av1,
    exact_hevc,
    exact_rgb,
    gain_map,
    phone_items,
    smooth,
)
from photo_files import VIDEO, PhotoCase, tags_of
from PIL import Image
from support import IMAGES, noise, photo, read, tool, write

CODERS = (exact_av1, exact_hevc)


def random_planes(bits, across=1, down=1, width=64, height=64):
    random = np.random.default_rng(bits)
    shapes = [(height, width), *2 * [(-(-height // down), -(-width // across))]]
    return [random.integers(0, 1 << bits, shape) for shape in shapes]


def doubled(plane, axis, length):
    """By linear interpolation, with each sample midway between its two pixels."""
    count = plane.shape[axis]
    places = np.arange(length) if count == length else np.arange(length) / 2 - 0.25
    return np.apply_along_axis(lambda line: np.interp(places, range(count), line), axis, plane)


def colours_of(planes, bits=8, full=True, matrix=6):
    """By ITU-T H.273."""
    height, width = planes[0].shape
    y, u, v = (doubled(doubled(plane, 0, height), 1, width) for plane in planes)
    level, half = 1 << (bits - 8), 1 << (bits - 1)
    black, span, chroma_span = (16 * level, 219 * level, 224 * level)
    if full:
        black, span, chroma_span = (0, 2 * half - 1, 2 * half - 1)
    if matrix == 0:
        rgb = (np.dstack([v, y, u]) - black) / span
    elif matrix == 8:
        rgb = (np.dstack([y - u + v, y + u - half, y - u - v + 2 * half]) - black) / span
    else:
        kr, kb = {1: (0.2126, 0.0722), 6: (0.299, 0.114), 9: (0.2627, 0.0593)}[matrix]
        y = (y - black) / span
        r, b = (y + 2 * (1 - k) * (c - half) / chroma_span for k, c in [(kr, v), (kb, u)])
        rgb = np.dstack([r, (y - kr * r - kb * b) / (1 - kr - kb), b])
    dtype = np.uint8 if bits == 8 else np.uint16
    return np.round(rgb.clip(0, 1) * np.iinfo(dtype).max).astype(dtype)


class Heif(PhotoCase):
    def shown(self, *items):
        Path("in.heif").write_bytes(container(items))
        return self.decoded("in.heif")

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
            by_libavif("in.png", "in.avif", f"--min 0 --max 4 -d {6 + 2 * pixels.itemsize}")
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
            by_libavif("in.png", "in.avif", f"--min 0 --max 2 {form}")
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

    def test_grey_stays_grey(self):
        pixels = smooth(1, np.uint8)[..., 0]
        write("in.png", pixels)
        for form in ("-d 8", "-d 8 -r limited", "-d 10 -r limited"):
            by_libavif("in.png", "in.avif", f"--min 0 --max 0 -y 400 {form}")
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
        by_libavif("in.png", "in.avif", "-y 444 --min 0 --max 0 --cicp 12/13/6")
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
            (container(items, stray=b"Old Street"), "10 bytes that no item uses"),
            (container([*items, heif.coded(photo())]), "a hidden picture"),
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

    def test_depths_ranges_matrices_and_chroma(self):
        forms = [
            (8, True, 6, (2, 2)),
            (8, False, 1, (2, 1)),
            (10, False, 9, (2, 2)),
            (12, True, 1, (1, 1)),
            (8, False, 0, (1, 1)),
            (10, True, 8, (1, 1)),
        ]
        for coder, (bits, full, matrix, chroma) in itertools.product(CODERS, forms):
            with self.subTest(coder=coder.__name__, bits=bits, full=full, matrix=matrix):
                size = (67, 65) if coder is exact_av1 else (70, 66)
                planes = random_planes(bits, *chroma, *size)
                item = coder(planes, bits, full, (1, 1, matrix))
                self.same(self.shown(item), colours_of(planes, bits, full, matrix), 1)

    def test_a_grids_codes_override_its_tiles_and_theirs_the_streams(self):
        planes = random_planes(8, 2, 2, 128, 64)
        for coder in CODERS:
            halves = [[np.hsplit(plane, 2)[i] for plane in planes] for i in (0, 1)]
            tiles = [coder(half, full=False) for half in halves]
            grid = heif.grid_of(1, 2, (128, 64))
            self.same(self.shown(grid, *tiles), colours_of(planes, full=False), 1)
            tiles = [tile.having(heif.codes(matrix=1)) for tile in tiles]
            self.same(self.shown(grid, *tiles), colours_of(planes, matrix=1), 1)
            grid = grid.having(heif.codes(matrix=9))
            self.same(self.shown(grid, *tiles), colours_of(planes, matrix=9), 1)

    def test_grey_grids_and_alpha_in_video_range(self):
        stored = np.linspace(16, 235, 64 * 64).round().reshape(64, 64)
        levels = np.round((stored - 16) * 255 / 219).astype(np.uint8)
        pixels = noise(3, width=64, height=64)
        for coder in CODERS:
            tile = coder([stored], full=False)
            shown = self.shown(heif.grid_of(2, 1, (61, 100)), tile, tile)
            self.same(shown, np.vstack([levels, levels])[:100, :61])
            shown = self.shown(exact_rgb(pixels, coder), tile.serving_as(ALPHA, [1]))
            self.same(shown, np.dstack([pixels, levels]))

    def test_alpha_of_another_depth_or_size(self):
        planes = random_planes(10)
        alpha = noise(1, width=64, height=64)
        for coder in CODERS:
            shown = self.shown(coder(planes, 10), coder([alpha]).serving_as(ALPHA, [1]))
            self.same(shown[..., 3], alpha.astype(np.uint16) * 257)
            self.same(shown[..., :3], colours_of(planes, 10), 1)
        small = exact_av1([alpha[:32, :32]]).serving_as(ALPHA, [1])
        expected = doubled(doubled(alpha[:32, :32] * 1.0, 0, 64), 1, 64).round().astype(np.uint8)
        self.same(self.shown(exact_av1(random_planes(8)), small)[..., 3], expected, 1)

    def test_moves_in_any_order(self):
        pixels = noise(4, width=80, height=64)
        colours = exact_rgb(pixels)
        alpha = exact_av1([pixels[..., 3]]).serving_as(ALPHA, [1])
        for n, order in enumerate(2 * list(itertools.permutations(["crop", "turn", "mirror"]))):
            expected, moves = pixels, []
            quarters, axis = 1 + n % 3, n // 2 % 2
            for move in order:
                if move == "crop":
                    moves.append(heif.crop(3, 5, 41, 30, expected.shape[1::-1]))
                    expected = expected[5:35, 3:44]
                elif move == "turn":
                    moves.append(heif.turn(quarters))
                    expected = np.rot90(expected, quarters)
                else:
                    moves.append(heif.mirror(axis))
                    expected = np.flip(expected, axis)
            # Some programs repeat the moves on the alpha, and some list them before the size.
            picture = Item(b"av01", colours.data, moves + colours.properties)
            with self.subTest(order=order, n=n):
                self.same(self.shown(picture, alpha.having(*moves * (n // 6))), expected)

    def test_an_odd_crop_of_subsampled_chroma(self):
        planes = random_planes(10, 2, 2)
        moves = [heif.crop(1, 1, 61, 63, (64, 64)), heif.turn(1), heif.mirror(1)]
        expected = np.rot90(colours_of(planes, 10)[1:, 1:62])[:, ::-1]
        self.same(self.shown(exact_hevc(planes, 10).having(*moves)), expected, 1)

    def test_derived_pictures(self):
        pixels = noise(4, width=80, height=64)
        source = exact_rgb(pixels).having(heif.turn(1))
        identity = Item(b"iden", b"", [heif.size_of(64, 80), heif.mirror(0)], {b"dimg": [2]})
        self.same(self.shown(identity, source), np.rot90(pixels[..., :3])[::-1])

        recipe = struct.pack(">2x4H2H2h", 0xFFFF, 0, 0, 0xFFFF, 90, 70, -4, 3)
        overlay = Item(b"iovl", recipe, [heif.size_of(90, 70)], {b"dimg": [2]})
        alpha = exact_av1([pixels[..., 3]]).serving_as(ALPHA, [2])
        expected = Image.new("RGB", (90, 70), "red")
        expected.paste(Image.fromarray(pixels), (-4, 3), Image.fromarray(pixels))
        self.same(self.shown(overlay, exact_rgb(pixels), alpha), expected, 1)

        tiles = [exact_rgb(pixels), exact_rgb(pixels)]
        alphas = [alpha.having(auxl=[n]) for n in (2, 3)]
        shown = self.shown(heif.grid_of(1, 2, (150, 64)), *tiles, *alphas)
        self.same(shown, np.hstack([pixels, pixels])[:, :150])

    def test_without_codes_the_streams_colours_count(self):
        pixels = np.array(photo())
        item = exact_av1([pixels[..., c] for c in (1, 2, 0)], cicp=(12, 13, 0))
        Path("in.avif").write_bytes(container([item]))
        self.clfilter("apply", "in.avif", "-f", "srgb", "-o", "out.png")
        self.near(read("out.png"), icc.converted(photo(), icc.matrix_profile()), 1)

    def test_zeros_in_the_place_of_pixels_are_damage_but_padding_is_not(self):
        pixels = noise(3, width=64, height=64)
        for coder in CODERS:
            item = exact_rgb(pixels, coder)
            data = container([item])
            for count in (200, len(item.data) // 2, len(item.data)):
                with self.subTest(coder=coder.__name__, count=count):
                    self.refused(data[:-count] + bytes(count), "it is damaged")
            self.same(self.shown(Item(item.kind, item.data + bytes(99), item.properties)), pixels)
        self.refused(data[:-900] + bytes(512) + data[-388:], "overwritten with zeros")
        at = 0
        while at + 4 + heif.number(item.data, at, 4) < len(item.data):
            at += 4 + heif.number(item.data, at, 4)
        last = item.data[at + 4 :] + bytes(40)
        padded = item.data[:at] + struct.pack(">I", len(last)) + last
        self.same(self.shown(Item(item.kind, padded, item.properties)), pixels)

    def test_what_is_not_supported_is_not_called_damaged(self):
        item = exact_av1(random_planes(8))
        self.refused(container([item.having(box(b"must"))]), "its property 'must' is not supported")
        self.refused(
            container([item.having(heif.codes(matrix=14))]), "matrix, 14, is not supported"
        )
        self.refused(container([Item(b"code", item.data, [heif.size_of(64, 64)])]), "'code'")
        self.same(self.shown(item.having(box(b"hint"))), colours_of(random_planes(8)), 1)

    def test_a_photo_of_ios_18(self):
        items = phone_items(photo(), 128)
        tone_map = Item(b"tmap", bytes(62), [heif.size_of(128, 96)], {b"dimg": [1, 3]}, shown=True)
        packet = heif.xmp_item(b"<x:xmpmeta xmlns:x='adobe:ns:meta/'/>", 4)
        data = container([*items, gain_map(photo(), [1, 4]), tone_map, packet], b"tmap")
        Path("in.heic").write_bytes(data)
        self.assertIn("gain map", self.copy("in.heic", "out.png"))
        self.near(read("out.png"), photo(), 4)

    def test_truncation_and_limits(self):
        photo().save("in.png")
        tool("avifenc", "-s", "10", "in.png", "in.avif")
        for data in (Path("in.avif").read_bytes(), container(phone_items(photo(), 64))):
            for size in (40, 200, data.index(b"mdat") - 4, len(data) // 2, len(data) - 1):
                self.refused(data[:size], "truncated")
            self.refused(data, "--max-pixels", "--max-pixels", "1000")
            self.refused(data, "--max-memory", "--max-memory", "4M")

    def test_memory_stays_within_what_is_asked_for(self):
        def run(*words):
            command = ["time", "-o", "peak", "-f", "%M", os.environ["CLFILTER"], "apply", *words]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            return done, int(Path("peak").read_text().split()[-1]) / 1024

        tile = heif.coded(photo().resize((512, 512)))
        grid = heif.grid_of(6, 8, (4032, 3024)).having(heif.turn(1), dimg=48 * [2])
        Path("in.heic").write_bytes(container([grid, tile]))
        write("in.png", smooth(4, np.uint16, 1500, 1000))
        by_libavif("in.png", "in.avif", "-d 10 -y 444")
        photo().save("small.png")
        idle = min(run("small.png", "-o", "out.pam")[1] for _ in range(2))
        for source, output in [("in.heic", "a.pam"), ("in.avif", "a.pam"), ("in.png", "a.avif")]:
            limit = 16
            while (result := run(source, "-o", output, f"--max-memory={limit}M"))[0].returncode:
                limit = max(limit + 1, int(re.findall(r"needs (\d+) MiB", result[0].stderr)[0]))
            self.assertLess(result[1], idle + limit, source)

    def test_other_runs_do_not_load_the_libraries(self):
        photo().save("in.png")
        for source, output, loads in [
            ("in.png", "out.jpg", []),
            ("in.png", "out.avif", [b"libaom"]),
            ("out.avif", "out.jpg", [b"libheif"]),
        ]:
            words = [os.environ["CLFILTER"], "apply", source, "-o", output]
            done = subprocess.run(
                words, env=os.environ | {"LD_DEBUG": "files"}, capture_output=True, check=True
            )
            opened = re.findall(rb"file=(libaom|libheif)\S* .*dynamically loaded", done.stderr)
            self.assertEqual(opened, loads)
