"""--codec device against --codec host, on files that other programs wrote."""

import json
import os
import random
import re
import subprocess
from pathlib import Path

from PIL import Image, ImageOps
from support import IMAGES, Case, chain, tool

BOTH = ("device", "device")
ENCODER = ("host", "device")


def picture(width, height):
    return Image.open(IMAGES / "coffee.png").convert("RGB").crop((0, 0, width, height))


class DeviceJpeg(Case):
    def setUp(self):
        super().setUp()
        Path("in").mkdir()

    def coded_where(self, *words, status=0):
        """Runs a folder both ways, checks that only the places differ, and returns those."""
        results = {}
        for codec in ("host", "device"):
            command = ["apply", "in", *words, "-o", "out/", "--json", "-j", "3", "--codec", codec]
            lines = self.clfilter(*command, status=status).stdout.splitlines()
            reports = [json.loads(line) for line in lines]
            places = {Path(r["input"]).stem: (r.pop("decoder"), r.pop("encoder")) for r in reports}
            if codec == "host":
                self.assertLessEqual(set(places.values()), {("host", "host"), (None, None)})
            files = {path.name: path.read_bytes() for path in Path("out").iterdir()}
            results[codec] = ([{**report, "ms": 0} for report in reports], files)
            for name in files:
                os.remove(f"out/{name}")
        self.assertEqual(results["device"][0], results["host"][0])
        self.assertEqual(results["device"][1].keys(), results["host"][1].keys())
        for name, content in results["host"][1].items():
            self.assertTrue(results["device"][1][name] == content, name)
        return places

    def test_what_cameras_and_scanners_write(self):
        draw = random.Random(1)
        for orientation in range(1, 9):
            exif = Image.Exif()
            exif[0x0112] = orientation
            picture(draw.randint(1, 600), draw.randint(1, 400)).save(
                f"in/turned{orientation}.jpg",
                exif=exif,
                dpi=(300, 150),
                quality=draw.randint(30, 96),
                optimize=orientation % 2 == 0,
                subsampling=orientation % 3,
            )
        picture(333, 77).convert("L").save("in/grey.jpg", subsampling=2)
        picture(90, 70).save("in/wide-steps.jpg", qtables=[[300] * 64, [7] * 64])
        picture(200, 120).save("source.png")
        # Its 4:2:2 and 4:4:4 have two blocks of each chroma in an MCU.
        for sampling in ("420", "422", "444"):
            options = ["-pix_fmt", f"yuvj{sampling}p", "-slices", "4", "-q:v", "3"]
            tool("ffmpeg", "-nostdin", "-i", "source.png", *options, f"in/ffmpeg{sampling}.jpg")
        Path("in/fill.jpg").write_bytes(Path("in/grey.jpg").read_bytes()[:-2] + b"\xff\xff\xff\xd9")
        picture(160, 120).save("in/webcam.jpg", subsampling=1)
        whole = Path("in/webcam.jpg").read_bytes()
        tables = slice(whole.index(b"\xff\xc4"), whole.index(b"\xff\xda"))
        Path("in/webcam.jpg").write_bytes(whole[: tables.start] + whole[tables.stop :])
        places = self.coded_where("-f", "laplacian")
        self.assertEqual(places, dict.fromkeys(places, BOTH))
        self.assertEqual(len(places), 15)
        places = self.coded_where("-f", "copy", "--format", "npy")
        self.assertEqual(set(places.values()), {("device", "host")})

    def test_the_rest_goes_to_the_host(self):
        photo = picture(160, 120)
        photo.save("in/plain.jpg")
        photo.save("in/progressive.jpg", progressive=True)
        photo.convert("CMYK").save("in/inks.jpg")
        photo.save("in/lossless.png")
        photo.convert("RGBA").save("in/alpha.png")
        Path("in/no-end.jpg").write_bytes(Path("in/plain.jpg").read_bytes()[:-2])
        self.assertEqual(
            self.coded_where("-f", "laplacian", "--format", "jpg"),
            {"plain": BOTH, "alpha": ("host", "host")}
            | dict.fromkeys(["progressive", "inks", "lossless", "no-end"], ENCODER),
        )
        self.assertEqual(self.coded_where("-f", "thumbnail:30x30")["plain"], BOTH)

    def test_a_bad_file_fails_alone_as_on_the_host(self):
        picture(320, 240).save("in/good.jpg")
        good = Path("in/good.jpg").read_bytes()
        Path("in/cut.jpg").write_bytes(good[:-900] + b"\xff\xd9")
        Path("in/gap.jpg").write_bytes(good[:3000] + good[5000:])
        Path("in/stray.jpg").write_bytes(good[:-2] + b"stray bytes here" * 3 + good[-2:])
        failed = {"cut": (None, None), "gap": (None, None)}
        places = self.coded_where("-f", "laplacian", status=1)
        self.assertEqual(places, {"good": BOTH, "stray": ENCODER} | failed)
        places = self.coded_where("-f", "laplacian", "--lenient")
        self.assertEqual(places, {"good": BOTH} | dict.fromkeys(["cut", "gap", "stray"], ENCODER))

    def test_every_road_takes_the_device(self):
        for i, size in enumerate([(600, 400), (333, 391), (590, 77), (17, 300)]):
            exif = Image.Exif()
            exif[0x0112] = 1 + 5 * (i % 2)
            page = ImageOps.expand(picture(*size), 30, "white")
            page.save(f"in/{i}.jpg", subsampling=i % 3, exif=exif)
        good = Path("in/0.jpg").read_bytes()
        Path("in/gap.jpg").write_bytes(good[:3000] + good[5000:])
        kernel = str(IMAGES.parent / "kernels/examples/textbook.cl")
        sizes = ["thumbnail:150x150", "save:suffix=-large", "thumbnail:40x40"]
        for filters in (["trim", "deskew"], ["equalize"], [kernel], sizes, ["thumbnail:35x35"]):
            places = self.coded_where(*chain(*filters), "--lenient")
            self.assertEqual(places, dict.fromkeys("0123", BOTH) | {"gap": ENCODER}, filters)

    def test_stats_are_the_hosts_to_the_last_digit(self):
        picture(600, 400).save("in/a.jpg")
        picture(333, 77).convert("L").save("in/b.jpg")
        picture(600, 400).resize((17000, 3)).save("in/c.jpg")
        picture(1, 1).save("in/d.jpg")
        picture(1, 9).save("in/e.jpg")
        picture(90, 70).quantize(9).save("in/f.png")
        picture(90, 70).save("in/g.jpg", progressive=True)
        Path("in/h.jpg").write_bytes(Path("in/a.jpg").read_bytes()[:9000] + b"\xff\xd9")
        for more in ([], ["-f", "laplacian"]):
            words = ["stats", "in", "--json", "--total", *more]
            host = self.clfilter(*words, "--codec=host", status=1).stdout
            for shape in ("cpu", "gpu"):
                device = self.clfilter(*words, "--codec=device", "--shape", shape, "-v", status=1)
                self.assertEqual(device.stdout, host)
                self.assertRegex(device.stderr, r"a\.jpg: 600x400 .* in \d+ ms")

    def test_a_flat_page_and_one_past_the_memory_limit(self):
        # Its codes are all one zero bit, so a wrong guess stays wrong to the end of the page.
        Image.new("RGB", (2000, 2400), "white").save("in/page.jpg", optimize=True)
        self.assertEqual(self.coded_where("-f", "laplacian", "--shape", "gpu"), {"page": ENCODER})
        self.assertEqual(self.coded_where("-f", "laplacian", "--shape", "cpu"), {"page": BOTH})
        places = self.coded_where("-f", "laplacian", "--max-memory", "32M")
        self.assertEqual(set(places.values()), {("host", "host")})

    def test_white_pages_with_the_usual_tables_stay_on_the_device(self):
        for name, mode, sampling in (("a", "RGB", 2), ("b", "RGB", 0), ("c", "L", 0)):
            page = Image.new("RGB", (1700, 2400), "white")
            page.paste(picture(200, 100), (300, 1100))
            page.convert(mode).save(f"in/{name}.jpg", subsampling=sampling)
        places = self.coded_where("-f", "laplacian", "--shape", "gpu")
        self.assertEqual(places, dict.fromkeys("abc", BOTH))

    def test_small_files_share_launches(self):
        for i in range(60):
            picture(20 + 3 * i, 200 - i).save(f"in/{i}.jpg", quality=30 + i, optimize=i % 2 == 0)
        words = ["apply", "in", "-f", "laplacian", "-o", "shared/", "--codec", "device", "-v"]
        pages, launches = re.search(
            r"(\d+) pages shared (\d+) launches", self.clfilter(*words, "-j", "12").stderr
        ).groups()
        self.assertEqual(pages, "60")
        for shape in ("cpu", "gpu"):
            places = self.coded_where("-f", "laplacian", "--shape", shape)
            self.assertEqual(set(places.values()), {BOTH})
        # A page alone takes 19. All the workers are ready at once when the programs are.
        self.assertLess(int(launches), 60 * 19)

    def test_a_pipe_is_read_once_even_if_the_host_must_take_over(self):
        picture(320, 240).save("a.jpg")
        good = Path("a.jpg").read_bytes()
        for content in (good, good[:3000] + good[5000:]):
            words = [
                os.environ["CLFILTER"],
                "apply",
                "-",
                "-f",
                "laplacian",
                "-o",
                "-",
                "--lenient",
            ]
            host, device = (
                subprocess.run(
                    [*words, "--codec", codec], input=content, capture_output=True, check=True
                )
                for codec in ("host", "device")
            )
            self.assertEqual((device.stdout, device.stderr), (host.stdout, host.stderr))
            self.assertTrue(host.stdout.startswith(b"\xff\xd8"))
