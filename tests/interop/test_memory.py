"""--max-memory bounds the peak of the whole process, less what it takes when idle."""

import filecmp
import os
import re
import shutil
import subprocess
from pathlib import Path

import tifffile
from PIL import Image, PngImagePlugin
from scan_files import page, scanned
from support import IMAGES, Case, chain, noise, write

MIB = 1 << 20


def sparse_pnm(name, width, height, channels=1, white=255):
    """Noise in its first rows and black below, which takes no time to make."""
    with open(name, "wb") as file:
        file.write(f"P{5 if channels == 1 else 6} {width} {height} {white}\n".encode())
        size = width * height * channels * (1 if white == 255 else 2)
        end = file.tell() + size
        file.write(noise(1, width=min(size, MIB), height=1).tobytes())
        file.truncate(end)


class Bound(Case):
    def peak(self, *words):
        """The exit code, the messages and the peak in MiB."""
        # A child of this process would start with this process's peak.
        command = ["time", "-o", "peak", "-f", "%M", os.environ["CLFILTER"], *words]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return done.returncode, done.stderr, int(Path("peak").read_text().split()[-1]) / 1024

    def within(self, limit, words, status=0):
        """Runs it twice, as the compiler of a first run is no part of the bound."""
        sparse_pnm("idle.pgm", 1, 1)
        for _ in range(2):
            idle = self.peak("apply", "idle.pgm", "-f", "copy", "-o", "idle.png")[2]
            code, messages, peak = self.peak(*words, "--max-memory", f"{limit}M")
        self.assertEqual(code, status, messages)
        self.assertLessEqual(peak, idle + limit)
        if status:
            self.assertIn("raise --max-memory", messages)

    def same_as_without_a_limit(self, limit, source, filters):
        self.within(limit, ["apply", source, *filters, "-o", "tight.pnm"])
        self.clfilter("apply", source, *filters, "-o", "ample.pnm")
        self.assertTrue(filecmp.cmp("tight.pnm", "ample.pnm", shallow=False))

    def test_crooked_scans_wait_their_turn_and_are_refused_for_their_whole_need(self):
        os.mkdir("in")
        scan = scanned(page(400), 5).convert("RGB")
        for i in range(4):
            scan.save(f"in/{i}.ppm")
        words = ["apply", *chain("trim:frame", "deskew:edges", "trim:frame"), "-o", "out/"]
        said = self.clfilter(*words, "in/0.ppm", "--max-memory", "40M", status=1).stderr
        need = int(re.findall(r"needs (\d+) MiB", said)[0])
        self.within(need, [*words, "in/0.ppm"])
        for limit in (need, 3 * need // 2, 2 * need):
            self.within(limit, [*words, "in", "--jobs", "4"])

    def test_a_large_scan_stays_within_a_limit_that_it_nearly_fills(self):
        scanned(page(400), 5).convert("RGB").resize((4660, 6240)).save("a.jpg")
        words = [
            "apply",
            "a.jpg",
            *chain("trim:frame", "deskew:edges", "trim:frame"),
            "-o",
            "b.jpg",
        ]
        said = self.clfilter(*words, "--max-memory", "100M", status=1).stderr
        self.within(int(re.findall(r"needs (\d+) MiB", said)[0]), words)

    def within_its_need(self, *words):
        """Raises the limit to what each refusal asks for."""
        limit = 8
        while needs := re.findall(
            r"needs (\d+) MiB", self.peak(*words, f"--max-memory={limit}M")[1]
        ):
            self.assertGreater(int(needs[0]), limit)
            limit = int(needs[0])
        with self.subTest((words, limit)):
            self.within(limit, words)

    def test_animations_palettes_documents_and_sheets(self):
        cat = Image.open(IMAGES / "chelsea.png").convert("RGBA").resize((1600, 1200))
        first, *rest = (cat.rotate(20 * i) for i in range(3))
        first.save("in.png", save_all=True, append_images=rest, compress_level=1)
        for target in ("a.gif", "a.webp", "a.png"):
            self.within_its_need("apply", "in.png", "-f", "flip", "-o", target, "--compression=1")
        for source in ("a.gif", "a.webp"):
            self.within_its_need("apply", source, "-f", "normalize", "-o", "b.png")
        self.within_its_need("apply", "in.png", "--page=2", "--palette=200", "-o", "b.png")
        self.within_its_need("apply", "in.png", "--sheet", "-o", "b.png")
        self.within_its_need(
            "apply", "in.png", "--page=1", "-f", "text:Cat:size=500", "-o", "b.png"
        )
        sparse_pnm("tall.ppm", 4000, 12000, 3)
        self.within(24, ["apply", "tall.ppm", "-o", "a.pdf"])

    def test_joined_pages_stay_within_the_limit(self):
        os.mkdir("in")
        for i in range(8):
            sparse_pnm(f"in/{i}.ppm", 4000, 3000, 3)
        filters = chain("flip:vertical", "gaussian:1", "flip:vertical")
        self.within(520, ["apply", "in", *filters, "--join", "-o", "all.npy", "--jobs", "8"])

    def test_a_wide_window_gets_shorter_strips(self):
        sparse_pnm("a.pgm", 8000, 900)
        self.same_as_without_a_limit(32, "a.pgm", chain("adaptive-threshold:300:sauvola"))

    def test_a_long_chain_gets_shorter_strips(self):
        sparse_pnm("a.ppm", 3000, 200, 3)
        self.same_as_without_a_limit(32, "a.ppm", chain(*["laplacian"] * 256))

    def test_a_picture_less_its_blur_streams_at_240_megapixels(self):
        filters = chain("gaussian:2", "keep:blurred", "use:@input", "subtract:@blurred")
        for height in (1, 12_000):  # The first run compiles.
            sparse_pnm("a.pgm", 20_000, height)
            code, messages, peak = self.peak("apply", "a.pgm", *filters, "-o", "a.png")
            self.assertEqual(code, 0, messages)
        self.assertLess(peak, 200)

    def test_pictures_and_saved_outputs_count_too(self):
        Path("in").mkdir()
        sparse_pnm("dark.ppm", 3000, 3000, 3)
        for number in range(3):
            sparse_pnm(f"in/{number}.ppm", 3000, 3000, 3)
        filters = chain("subtract:dark.ppm", "save:-a:png", "save:-b:tif")
        self.within(32, ["apply", "in", *filters, "-o", "out/", "--jobs", "8"])

    def test_a_stack_is_joined_and_split_page_by_page(self):
        Path("in").mkdir()
        for number in range(40):
            sparse_pnm(f"in/{number}.pgm", 1500, 1000)
        self.within(16, ["apply", "in", "-f", "copy", "--join", "-o", "a.npy"])
        self.within(16, ["apply", "a.npy", "-f", "copy", "--split", "-o", "out/"])

    def test_files_wait_their_turn(self):
        Path("in").mkdir()
        for number in range(32):
            sparse_pnm(f"in/{number}.ppm", 1500 + 10 * number, 1000, 3)
        negate = str(IMAGES.parent / "kernels/examples/negate.cl")
        for filters in (chain("rotate:90", "flip:vertical"), chain(negate)):
            with self.subTest(filters[-1]):
                self.within(48, ["apply", "in", *filters, "-o", "out/", "--jobs", "32"])
                self.assertEqual(len(os.listdir("out")), 32)
                shutil.rmtree("out")

    def test_coders_count_too(self):
        Path("in").mkdir()
        for number, extension in enumerate(["png", "jpg", "tif", "bmp"] * 4):
            write(f"in/{number}.{extension}", noise(3, width=4000, height=150 + number))
        for extension in ("png", "tif", "tga"):
            with self.subTest(extension):
                words = ["-f", "copy", "-o", "out/", "--format", extension, "--jobs", "64"]
                self.within(24, ["apply", "in", *words])
        self.within(8, ["stats", "in", "--jobs", "64"])

    def test_the_headers_of_waiting_files_count_too(self):
        small = Image.fromarray(noise(3))
        large = Image.fromarray(noise(3, width=1400, height=1000))
        words = "word " * (MIB // 2)
        text = PngImagePlugin.PngInfo()
        text.add_text("Comment", words)
        stack = noise(1, width=100 * 64, height=60).reshape(-1, 60, 64)
        savers = {
            "png": lambda name: small.save(name, pnginfo=text),
            "jpg": lambda name: small.save(name, icc_profile=words.encode()),
            "webp": lambda name: large.save(name, lossless=True, method=0, quality=0),
            "tif": lambda name: tifffile.imwrite(
                name, stack[:2], extratags=[(65000, "B", 4 * MIB, bytes(4 * MIB), False)]
            ),
        }
        for extension, save in savers.items():
            with self.subTest(extension):
                Path(extension).mkdir()
                save(f"{extension}/0.{extension}")
                for number in range(1, 24):
                    shutil.copy(f"{extension}/0.{extension}", f"{extension}/{number}.{extension}")
                options = ["--page", "2"] if extension == "tif" else []
                options += [extension, "--jobs", "24"]
                self.within(64, ["apply", "-f", "copy", "-o", "out/", "--format=tif", *options])
                self.within(32, ["stats", *options])

    def test_what_cannot_fit_is_refused_from_the_header(self):
        sparse_pnm("deep.pgm", 200, 200, white=65535)
        sparse_pnm("tall.pgm", 1, 1_000_000)
        sparse_pnm("wide.ppm", 1_000_000, 20, 3)
        self.within(1600, ["apply", "deep.pgm", "-f", "clahe:2:64", "-o", "a.png"], status=1)
        self.within(64, ["apply", "tall.pgm", *chain(*["flip"] * 256), "-o", "a.png"], status=1)
        self.within(32, ["apply", "tall.pgm", "-f", "resize:300:200", "-o", "a.png"], status=1)
        self.within(64, ["compare", "wide.ppm", "wide.ppm"], status=1)
        self.assertFalse(Path("a.png").exists())

    def test_a_steep_reduction_takes_little_even_without_a_limit(self):
        sparse_pnm("tall.pgm", 1, 300_000)
        for _ in range(2):
            code, _, peak = self.peak("apply", "tall.pgm", "-f", "resize:300:200", "-o", "a.png")
        self.assertEqual(code, 0)
        self.assertLess(peak, 250)  # All rows at the new width would be 700 MiB.

    def test_a_file_that_is_too_large_for_the_device_fails_alone(self):
        if "Portable" not in self.clfilter("devices").stdout:
            self.skipTest("only PoCL can be told to have little memory")
        Path("in").mkdir()
        sparse_pnm("in/a.pgm", 40_000, 30_000)
        sparse_pnm("in/b.pgm", 400, 300)
        words = ["apply", "in", "-f", "rotate:90", "-o", "out/", "--device", "portable"]
        done = subprocess.run(
            [os.environ["CLFILTER"], *words, "--max-memory", "8G"],
            env={**os.environ, "POCL_MEMORY_LIMIT": "1"},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "in/a.pgm: this work needs .* MiB on the device")
        self.assertEqual(os.listdir("out"), ["b.pgm"])
