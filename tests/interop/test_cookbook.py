"""Runs the commands of docs/cookbook.md, and checks what they make."""

import json
import os
from pathlib import Path

import colour_files as icc
import numpy as np
import test_docs
import tifffile
from heif_files import container, phone_items
from osgeo import gdal
from photo_files import tags_of
from PIL import Image, ImageFilter, ImageOps
from scan_files import page, scanned, skew_of
from scipy import ndimage
from skimage.exposure import rescale_intensity
from skimage.metrics import peak_signal_noise_ratio
from support import IMAGES, photo, read, tool
from test_animations import TIMES, moving, save, shown
from test_missing import heights, mean_of_valid, read_map, write_map
from test_pdf import pictures_of
from test_sheets import place_of
from test_whole_stacks import cells, write_stack
from tiff_support import planes


def frames_of(video):
    pixels = tool("ffmpeg", "-v", "error", "-i", video, "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    return np.frombuffer(pixels, np.uint8).reshape(-1, 90, 160, 3)


def make_phone_folder():
    """Returns how each picture should look."""
    os.mkdir("phone")
    wide, turned = icc.matrix_profile(), Image.Exif()
    turned[274] = 6
    face = Image.open(IMAGES / "astronaut.png").resize((2400, 2400)).crop((300, 0, 2100, 2400))
    face.rotate(90, expand=True).save("phone/a.jpg", quality=95, icc_profile=wide, exif=turned)
    tool("exiftool", "-overwrite_original", "-GPSLatitude=48", "-Make=Maker", "phone/a.jpg")
    cup = Image.open(IMAGES / "coffee.png").resize((1000, 700))
    Path("phone/b.HEIC").write_bytes(container(phone_items(cup.rotate(180), 512, 2, wide)))
    screen = page(200).convert("RGB")
    screen.save("phone/c.png")
    logo = Image.open(IMAGES / "chelsea.png").convert("RGBA")
    logo.putalpha(Image.radial_gradient("L").resize(logo.size).point(lambda v: 255 * (v < 170)))
    logo.save("phone/d.png", icc_profile=None)
    face, cup = (Image.fromarray(icc.converted(each, wide)) for each in (face, cup))
    return {"a": face, "b": cup, "c": screen, "d": logo}


def make_scans():
    """Returns each page's resolution and clean form."""
    os.mkdir("scans")
    pages = []
    for i, (dpi, angle, kind) in enumerate(
        [(200, -4.3, "jpg"), (300, 7.6, "tif"), (200, 0, "png")]
    ):
        pages.append((dpi, page(dpi, i)))
        scan = scanned(pages[-1][1], angle, i).convert("RGB" if kind == "jpg" else "L")
        scan.save(f"scans/{i}.{kind}", dpi=(dpi, dpi))
    pages.append((200, page(200, 3)))
    crooked = pages[-1][1].rotate(3, Image.BICUBIC, fillcolor=255)
    scanned(crooked, 0).save("scans/3.png", dpi=(200, 200))
    return pages


def make_data_set():
    """Returns the paths of the sharp pictures."""
    cat, cup = (Image.open(IMAGES / name) for name in ("chelsea.png", "coffee.png"))
    sharp = {
        "cats/a.jpg": cat,
        "cats/b c.png": cat.resize((301, 200)).convert("RGBA"),
        "cups/a.jpg": cup.rotate(90, expand=True),
        "cups/b.jpg": cup.convert("L"),
        "cups/c.png": cup.crop((99, 50, 432, 383)).convert("P"),
    }
    for name, picture in {
        **sharp,
        "cats/blurry.jpg": cat.filter(ImageFilter.GaussianBlur(3)),
    }.items():
        Path("data", name).parent.mkdir(parents=True, exist_ok=True)
        picture.save(f"data/{name}", icc_profile=None)
    return [f"data/{name}" for name in sharp]


class Cookbook(test_docs.Page):
    def cook(self, word):
        (block,) = (each for each in test_docs.blocks("docs/cookbook.md", "sh") if word in each)
        self.run_line(block)

    def test_every_job_has_a_test(self):
        tests = [name for name in dir(self) if name.startswith("test_")]
        self.assertEqual(len(test_docs.blocks("docs/cookbook.md", "sh")), len(tests) - 1)

    def test_vegetation(self):
        scene = heights("uint16", 6) * 100
        write_map("scene.tif", scene, 0)
        self.cook("ndvi.tif")
        red, infrared = scene[2:3].astype(float), scene[3:4].astype(float)
        smooth = mean_of_valid(
            (infrared - red) / (infrared + red),
            lambda a: ndimage.gaussian_filter(a, (0, 1, 1), mode="nearest", truncate=3),
        )
        expected = smooth.reshape(1, 16, 2, 24, 2).mean(axis=(2, 4))
        actual = read_map("ndvi.tif")
        self.equal(actual.mask, expected.mask)
        self.assertLess(np.abs(actual - expected).max(), 1e-5)
        self.assertEqual(gdal.Open("ndvi.tif").GetGeoTransform(), (0, 2, 0, 0, 0, -2))

    def test_total(self):
        make_data_set()
        self.cook("total.json")
        pictures = [np.array(Image.open(path).convert("RGB")) for path in Path("data").glob("*/*")]
        pixels = np.concatenate([picture.reshape(-1, 3) for picture in pictures]) / 255
        channels = json.loads(Path("total.json").read_text())["channels"]
        for name, expected in [("mean", pixels.mean(0)), ("deviation", pixels.std(0))]:
            np.testing.assert_allclose([channel[name] for channel in channels], expected, 1e-6)

    def test_masks(self):
        os.makedirs("voc/photos")
        os.mkdir("voc/masks")
        turned = Image.Exif()
        turned[274] = 6
        for name, exif in [("chelsea", turned), ("coffee", b"")]:
            mask = Image.open(IMAGES / f"{name}.png").filter(ImageFilter.BoxBlur(9)).quantize(5)
            mask.save(f"voc/masks/{name}.png")
            mask.convert("RGB").save(f"voc/photos/{name}.jpg", exif=exif, quality=95)
        self.cook("voc/")
        for name in ("chelsea", "coffee"):
            given, mask = (Image.open(f"{folder}/masks/{name}.png") for folder in ("voc", "pairs"))
            width = round(given.width * 512 / given.height)
            left = (width - 512) // 2
            self.same(
                mask, given.resize((width, 512), Image.NEAREST).crop((left, 0, left + 512, 512))
            )
            self.assertEqual(mask.getpalette(), given.getpalette())
            colours, picture = np.array(mask.convert("RGB")), Image.open(f"pairs/photos/{name}.jpg")
            self.assertGreater(peak_signal_noise_ratio(colours, np.array(picture)), 33)

    def test_projection(self):
        stack = cells()
        write_stack("hyperstack.tif", stack)
        self.cook("projected.tif")
        highest = stack[:, :, 1].max(1)
        expected = rescale_intensity(highest, tuple(np.percentile(highest, [0.1, 99.9])))
        self.same(tifffile.imread("projected.tif"), expected, 1)
        self.assertEqual(tifffile.TiffFile("projected.tif").series[0].axes, "TYX")

    def test_phone(self):
        looks = make_phone_folder()
        self.cook("phone/")
        for name, look in looks.items():
            for suffix, side in [("-large", 1600), ("-small", 800), ("", 256)]:
                actual = Image.open(f"web/{name}{suffix}.webp")
                self.assertEqual(max(actual.size), min(side, max(look.size)))
                self.assertEqual((actual.mode, actual.info.get("icc_profile")), (look.mode, None))
                ImageOps.fit(look, actual.size, Image.LANCZOS).save("expected.webp", quality=80)
                expected = Image.open("expected.webp")
                self.assertTrue(suffix or actual.width == actual.height)
                # Blocks of 16 pixels show the colour, whatever the coding has done.
                a, b = (
                    np.array(each.convert("RGBA").convert("RGBa").reduce(16), int)
                    for each in (actual, expected)
                )
                self.assertLess(np.abs(a - b).mean(), 1, f"{name}{suffix}")
        tags = tags_of("web/a.webp")
        self.assertEqual((tags["Make"], tags.get("GPSLatitude")), ("Maker", None))

    def test_scans(self):
        pages = make_scans()
        self.cook("scans/")
        for (dpi, clean), (row, document) in zip(pages, pictures_of("document.pdf"), strict=True):
            scale = 2 if clean.height < 1800 else 1
            self.assertEqual((row[8], row[12:14]), ("ccitt", [str(scale * dpi)] * 2))
            np.testing.assert_allclose(np.divide(document.size, scale), clean.size, rtol=0.01)
            self.assertLess(abs(skew_of(document)), 0.1)
            ink, margin = ~np.array(document), scale * dpi // 2
            dust = ink.sum() - ink[margin:-margin, margin:-margin].sum()
            self.assertLess(dust / scale**2, 20)
            weight = ink.sum() / scale**2 / (np.array(clean) < 128).sum()
            self.assertAlmostEqual(weight, 1.2, delta=0.3)

        # A level page in black and white stays as it is, with its dotted lines.
        for path in Path("scans").iterdir():
            path.unlink()
        sheet = np.array(page(150, lines=5)) > 127
        sheet[600:602, 130:740] = np.arange(610) % 13 > 1
        Image.fromarray(sheet).save("scans/contents.png")
        self.cook("scans/")
        self.equal(np.array(pictures_of("document.pdf")[0][1]), sheet)

    def test_site(self):
        os.makedirs("originals/2019")
        save("originals/2019/a.gif", moving(), loop=0)
        photo().save("originals/b.png")
        self.cook("originals/")
        before = os.stat("site/2019/a.webp")
        ImageOps.mirror(photo()).save("originals/b.png")
        os.utime("originals/b.png", (1, 1))
        self.cook("originals/")
        self.assertEqual(os.stat("site/2019/a.webp").st_ino, before.st_ino)
        pictures = (read("originals/b.png"), read("site/b.webp"))
        self.assertGreater(peak_signal_noise_ratio(*pictures), 30)
        self.assertEqual(shown("site/2019/a.webp")[1:], (TIMES, 0))

    def test_edges(self):
        self.cook("--sheet")
        cat = Image.open(IMAGES / "chelsea.png").convert("RGB")
        grey = self.through(np.array(cat), "gray").astype(int)
        edges = ndimage.correlate(grey, [[-1, -1, -1], [-1, 8, -1], [-1, -1, -1]], mode="nearest")
        cells = (np.array(cat), np.dstack([edges.clip(0, 255).astype(np.uint8)] * 3))
        first, second = (place_of(each, read("edges.png")) for each in cells)
        self.assertEqual(second[0], first[0])
        self.assertGreater(second[1], first[1] + cat.width)

    def test_data_set(self):
        sharp = make_data_set()
        self.cook("sharp.txt")
        self.assertEqual(Path("sharp.txt").read_text().splitlines(), sharp)
        for path, actual in zip(sharp, np.load("data.npy"), strict=True):
            picture = Image.open(path).convert("RGB")
            size = [side * 256 // min(picture.size) for side in picture.size]
            x, y = ((side - 224) // 2 for side in size)
            self.same(
                actual, picture.resize(size, Image.BILINEAR).crop((x, y, x + 224, y + 224)), 1
            )
            self.same(read(f"small/{Path(path[5:]).with_suffix('.png')}"), actual)

    def test_background(self):
        stack = planes(3, 2, 150, 170)
        tifffile.imwrite("cells.tif", stack, imagej=True, metadata={"axes": "ZCYX"})
        self.cook("cells.tif")
        background = ndimage.gaussian_filter(
            stack.astype(float), (0, 0, 20, 20), mode="nearest", truncate=3
        )
        self.close(np.load("flat.npy"), stack - background, stack)
        with tifffile.TiffFile("flat.tif") as tiff:
            self.assertEqual((tiff.series[0].axes, tiff.series[0].dtype), ("ZCYX", np.float32))
            self.equal(tiff.asarray(), np.load("flat.npy"))

    def test_laplacian_of_gaussian(self):
        field = np.array(photo().convert("F")) / 7 - 10
        np.save("field.npy", field)
        self.cook("field.npy")
        expected = ndimage.gaussian_laplace(field.astype(float), 2, mode="nearest")
        self.close(np.load("blobs-values.npy"), expected, field)
        colours = read("blobs.png").astype(int)
        clear = np.abs(expected) > np.abs(expected).max() / 10
        self.equal((colours[..., 0] > colours[..., 2])[clear], (expected > 0)[clear])

    def test_watermark(self):
        os.mkdir("photos")
        logo = photo().convert("RGBA")
        logo.putalpha(Image.radial_gradient("L").resize(logo.size))
        logo.save("logo.png")
        sizes = {"wide.jpg": (2400, 1600), "tall.png": (1000, 2000), "small.png": (600, 400)}
        for name, size in sizes.items():
            Image.open(IMAGES / "chelsea.png").resize(size).save(f"photos/{name}")
        self.cook("logo.png")
        for name in sizes:
            marked = Image.open(f"photos/{name}")
            marked.thumbnail((1600, 1600), Image.LANCZOS, None)
            width = round(marked.width / 5)
            mark = logo.resize((width, round(width * logo.height / logo.width)), Image.LANCZOS)
            corner = (marked.width - mark.width - 24, marked.height - mark.height - 24)
            marked.paste(mark, corner, mark.getchannel("A").point(lambda a: round(0.6 * a)))
            for suffix, side in [("-large", 1600), ("-medium", 800), ("", 320)]:
                actual = Image.open("web/" + name.replace(".", f"{suffix}."))
                self.assertEqual(max(actual.size), min(side, max(marked.size)))
                expected = np.array(marked.resize(actual.size, Image.LANCZOS))
                with np.errstate(divide="ignore"):
                    decibels = peak_signal_noise_ratio(expected, np.array(actual))
                self.assertGreater(decibels, 36 if name.endswith("jpg") else 50)

    def test_video(self):
        tool(
            "ffmpeg",
            "-f",
            "lavfi",
            "-i",
            "testsrc=160x90",
            "-frames",
            "25",
            "-c:v",
            "ffv1",
            "clip.mkv",
        )
        self.cook("clip.mkv")
        mask = np.array([[-1, -1, -1], [-1, 8, -1], [-1, -1, -1]])[None, ..., None]
        expected = ndimage.correlate(frames_of("clip.mkv").astype(int), mask, mode="nearest")
        self.same(frames_of("edges.mkv"), expected.clip(0, 255).astype(np.uint8))
