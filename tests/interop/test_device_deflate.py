"""PNG and TIFF from --codec device, read by other programs and weighed against the host's."""

import json
import shutil
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, ImageCms, ImageDraw
from support import IMAGES, Case, chain, noise, read, tool

PHOTOGRAPHS = ["astronaut.png", "chelsea.png", "coffee.png", "rocket.jpg", "camera.png"]


def awkward_pictures():
    """Each is made for one way in which a simple coder loses to zlib."""
    photo = np.array(Image.open(IMAGES / "coffee.png").convert("RGB"))
    grey = np.array(Image.fromarray(photo).convert("L"))
    screen = Image.new("RGB", (900, 700), "white")
    for y in range(0, 700, 14):
        ImageDraw.Draw(screen).text((5, y), f"Line {y} of a screenshot, " * 6, "black")
    tiles, strips, half = photo.copy(), photo.copy(), photo.copy()
    tiles[:, :420] = np.tile(noise(3, width=420, height=16), (25, 1, 1))
    strips[:, :420] = np.tile(noise(3, width=70, height=400), (1, 6, 1))
    half[:, :380] = 255
    draw = np.random.default_rng(1).integers
    pieces = draw(0, 256, (40, 8, 8, 3), np.uint8)[draw(0, 40, (50, 75))]
    slope = np.add.outer(np.arange(40), draw(0, 256, 20000)).astype(np.uint8)
    slope[:, :11000] = 0
    palettes = {
        f"{count}x{channels}": draw(0, 256, (count, channels), np.uint8)[draw(0, count, (300, 400))]
        for count, channels in [(4, 4), (8, 4), (16, 3), (64, 3), (256, 3), (256, 4), (4096, 4)]
    }
    return palettes | {
        "tile map": pieces.transpose(0, 2, 1, 3, 4).reshape(400, 600, 3),
        "wide": np.dstack([slope] * 3),
        "noisy slope": (np.arange(1200) // 6 + draw(0, 4, (3, 400, 1200)).sum(0)).astype(np.uint16)
        * 257,
        "few levels": draw(0, 8, (300, 900), np.uint16) * 257,
        "screen": np.array(screen),
        "tiles": tiles,
        "strips": strips,
        "half": half,
        "twice": np.hstack([photo, photo]),
        "enlarged": photo.repeat(2, 0).repeat(2, 1),
        "grey": np.dstack([grey] * 3),
        "coloured": noise(3, width=256, height=1)[0][grey],
        "dithered": np.array(Image.fromarray(photo).convert("1").convert("L")),
        "quantized": np.array(Image.fromarray(photo).quantize(64).convert("RGBA")),
        "widened": grey.astype(np.uint16) * 257,
        "noise": noise(4, width=300, height=200),
        "tiny": photo[:40, :80],
    }


class DeviceDeflate(Case):
    def setUp(self):
        super().setUp()
        Path("in").mkdir()

    def ratios(self, *words):
        """Runs a folder both ways. It gives the host's bytes and the device's, for each file."""
        for codec in ("host", "device"):
            shutil.rmtree(codec, ignore_errors=True)
            said = self.clfilter(
                "apply", "in", *words, "-o", f"{codec}/", "--codec", codec, "--json"
            )
            self.assertEqual(
                {json.loads(line)["encoder"] for line in said.stdout.splitlines()}, {codec}
            )
        sizes = {}
        for host in Path("host").iterdir():
            device = Path("device", host.name)
            load = tifffile.imread if host.suffix == ".tif" else read
            self.equal(load(str(device)), load(str(host)))
            sizes[host.name] = (host.stat().st_size, device.stat().st_size)
            self.assertLessEqual(sizes[host.name][1], 1.12 * sizes[host.name][0], host.name)
        return sizes

    def test_photographs_and_their_filtered_forms(self):
        for name in PHOTOGRAPHS:
            shutil.copy(IMAGES / name, "in")
        for filters in (
            ["flip"],
            ["laplacian"],
            ["gaussian:2"],
            ["canny"],
            ["depth:16", "gaussian:1"],
        ):
            for form in ("png", "tif"):
                host, device = np.sum(
                    list(self.ratios(*chain(*filters), "--format", form).values()), 0
                )
                self.assertLessEqual(device, 1.05 * host, (filters, form))
        self.ratios("-f", "depth:float", "--format", "tif")

    def test_awkward_pictures_and_the_same_bytes_every_way(self):
        for name, pixels in awkward_pictures().items():
            Image.fromarray(pixels).save(f"in/{name}.png")
        for form in ("tif", "png"):
            self.ratios("-f", "flip", "--format", form)
        for more in (["--shape", "gpu"], ["-j", "1"], ["--strip-rows", "7"]):
            self.clfilter("apply", "in", "-f", "flip", "-o", "again/", "--codec=device", *more)
            for path in Path("device").iterdir():
                self.assertTrue(path.read_bytes() == Path("again", path.name).read_bytes(), path)

    def test_the_metadata_is_the_hosts(self):
        exif = Image.Exif()
        exif[0x010F] = "Maker"
        profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        Image.open(IMAGES / "rocket.jpg").save(
            "in/a.jpg", exif=exif, dpi=(300, 150), icc_profile=profile
        )
        for form in ("png", "tif"):
            self.ratios("-f", "flip", "--format", form)
            words = ["exiftool", "-a", "--File:all", "--Strip*"]
            host, device = (tool(*words, f"{codec}/a.{form}") for codec in ("host", "device"))
            self.assertIn("Maker", str(host))
            self.assertEqual(device, host)

    def test_stacks_joins_and_saved_files(self):
        grey = np.array(Image.open(IMAGES / "camera.png"), np.uint16)
        stack = np.stack([grey * (40 * page) for page in range(7)])
        tifffile.imwrite("in/a.tif", stack, imagej=True, metadata={"axes": "ZYX"})
        filters = chain("flip", "save:suffix=-flipped", "gaussian:1")
        self.assertEqual(len(self.ratios(*filters, "-j", "4")), 2)
        self.equal(tifffile.imread("device/a-flipped.tif"), stack[..., ::-1])
        self.clfilter("apply", "host", "-f", "flip", "--join", "-o", "b.tif", "--codec=device")
        self.equal(tifffile.imread("b.tif", key=range(7)), stack)

    def test_what_the_writer_must_see_stays_on_the_host(self):
        grey = Image.open(IMAGES / "camera.png")
        grey.convert("1").save("in/bits.png")
        grey.convert("RGB").quantize(40).save("in/palette.png")
        grey.save("in/range.tif", tiffinfo={281: 255})
        tifffile.imwrite("in/signed.tif", np.array(grey, np.int16) - 9)
        tifffile.imwrite(
            "in/planes.tif", np.stack([grey] * 3), photometric="rgb", planarconfig="separate"
        )
        tifffile.imwrite(
            "in/bands.tif", np.dstack([grey] * 5), photometric="minisblack", planarconfig="contig"
        )
        for codec in ("host", "device"):
            self.clfilter("apply", "in", "-f", "flip", "-o", f"{codec}/", "--codec", codec)
            self.clfilter(
                "apply",
                IMAGES / "camera.png",
                "-f",
                "flip",
                "-o",
                f"{codec}/hard.png",
                "--compression=3",
                "--codec",
                codec,
            )
        for host in Path("host").iterdir():
            self.assertTrue(host.read_bytes() == Path("device", host.name).read_bytes(), host)
