"""With no filter, a coded picture is copied. With one, in place, it keeps its coding."""

import io
import os
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import tifffile
from photo_files import encoded, png_of, segment, tags_of, xmp_segment
from PIL import Image, ImageSequence, JpegImagePlugin
from support import Case, photo, read, tool

TABLES = [list(range(1, 65)), list(range(70, 6, -1))]


def exif(orientation=1):
    block = Image.Exif()
    block.update({271: "Maker", 274: orientation, 34853: {28: "Secret"}})
    return block.tobytes()


def frames(name):
    with Image.open(name) as image:
        return [(frame.mode, np.array(frame).tolist()) for frame in ImageSequence.Iterator(image)]


def scans(data):
    return data[data.index(b"\xff\xda") :]


def with_gain_map():
    """As Android stores it: an index, and the second picture's length in the first one's XMP."""
    gain = 'xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/"'
    small = encoded("JPEG", photo().convert("L").resize((32, 24)), exif=exif())
    small = small[:2] + xmp_segment(f'{gain} hdrgm:GainMapMax="2.5"') + small[2:]
    items = "".join(
        f'<rdf:li rdf:parseType="Resource"><C:Item I:Semantic="{role}" {length}/></rdf:li>'
        for role, length in [("Primary", ""), ("GainMap", f'I:Length="{len(small)}"')]
    )
    google = "http://ns.google.com/photos/1.0/container/"
    packet = xmp_segment(
        f'{gain} hdrgm:Version="1.0" xmlns:C="{google}" xmlns:I="{google}item/"',
        f"<C:Directory><rdf:Seq>{items}</rdf:Seq></C:Directory>",
    )
    large = encoded("JPEG", exif=exif())

    def index(size):
        entries = struct.pack(">III4xIII4x", 0x30000, size, 0, 0, len(small), max(size - 10, 0))
        return segment(
            0xE2, b"MPF\0MM\0*" + struct.pack(">IHHHIII", 8, 1, 0xB002, 7, 32, 26, 0) + entries
        )

    size = len(large) + len(packet) + len(index(0))
    return large[:2] + index(size) + packet + large[2:] + small


class Copying(Case):
    def sources(self, orientation):
        """Files that no writer of ours would give the same pixels or the same storage."""
        block = exif(orientation)
        more = {"save_all": True, "append_images": [photo().rotate(180)]}
        photo().save("fine.jpg", quality=100, subsampling=0, exif=block)
        photo().save("scans.jpg", quality=30, progressive=True, exif=block)
        photo().convert("CMYK").save("inks.jpg", exif=block)
        photo().quantize(16).save("palette.png", exif=block)
        photo().save("moving.png", exif=block, **more)
        photo().save("lossy.webp", quality=40, exif=block)
        photo().save("moving.webp", quality=40, exif=block, **more)
        photo().save("lossy.tif", compression="jpeg", **more)
        photo().quantize(16).save("palette.tif", compression="tiff_lzw")
        tags = ["-Make=Maker", f"-Orientation#={orientation}", "-GPSAreaInformation=Secret"]
        tool("exiftool", "-overwrite_original", *tags, "lossy.tif", "palette.tif")
        return sorted(os.listdir())

    def test_in_place_only_the_metadata_changes(self):
        for option in ("--strip-location", "--strip"):
            names = self.sources(orientation=6)
            before = {name: (frames(name), Path(name).read_bytes()) for name in names}
            done = self.clfilter("apply", ".", option, "--in-place")
            self.assertNotIn("warning", done.stderr)
            for name, (pixels, data) in before.items():
                with self.subTest(name=name, option=option):
                    self.assertEqual(frames(name), pixels)
                    self.assertIn(b"Secret", data)
                    self.assertNotIn(b"Secret", Path(name).read_bytes())
                    tags = tags_of(name)
                    self.assertEqual(tags["Orientation"], 6)
                    self.assertEqual("Make" in tags, option == "--strip-location")
                    if name.endswith("jpg"):
                        self.assertEqual(scans(Path(name).read_bytes()), scans(data))

    def test_an_upright_file_that_keeps_its_format_is_copied_to_an_output(self):
        names = self.sources(orientation=1)
        self.assertNotIn("warning", self.clfilter("apply", *names, "--strip", "-o", "out/").stderr)
        for name in names:
            self.assertEqual(frames(f"out/{name}"), frames(name), name)
        words = [os.environ["CLFILTER"], "apply", "-", "--strip", "-o", "-"]
        piped = subprocess.run(
            words, input=Path("fine.jpg").read_bytes(), capture_output=True, check=True
        )
        self.assertEqual(piped.stdout, Path("out/fine.jpg").read_bytes())
        self.clfilter("apply", "fine.jpg", "--strip", "--quality", "50", "-o", "small.jpg")
        self.assertLess(os.path.getsize("small.jpg"), os.path.getsize("fine.jpg") / 3)

    def test_a_turned_file_is_set_upright_for_an_output(self):
        photo().save("in.jpg", exif=exif(6))
        self.clfilter("apply", "in.jpg", "--strip", "-o", "out.jpg")
        self.assertEqual(Image.open("out.jpg").size, photo().size[::-1])

    def test_an_option_for_other_formats_changes_no_pixel(self):
        names = self.sources(orientation=1)
        before = {name: frames(name) for name in names}
        for option in ("--optimize", "--progressive"):
            self.clfilter("apply", ".", option, "--in-place")
        self.clfilter("apply", "fine.jpg", "lossy.webp", "--compression", "9", "--in-place")
        self.clfilter("apply", "palette.png", "--quality", "10", "--in-place")
        for name in names:
            self.assertEqual(frames(name), before[name], name)
        self.assertIn("progressive", Image.open("fine.jpg").info)

    def test_a_tiff_keeps_its_layout_and_its_order_of_bytes(self):
        wide = np.random.default_rng(1).normal(size=(2, 40, 50))
        labels = {"axes": "ZYX", "Labels": ["one", "two"]}
        layouts = [
            {"tile": (16, 16), "compression": "zlib", "bigtiff": True},
            {"rowsperstrip": 7, "byteorder": ">"},
            {"byteorder": ">", "imagej": True, "metadata": labels},
        ]
        for layout in layouts:
            data = wide.astype(np.float32) if "imagej" in layout else wide
            tifffile.imwrite("a.tif", data, extratags=[(33550, 12, 3, (1, 1, 0))], **layout)
            done = self.clfilter("apply", "a.tif", "--strip-location", "--in-place")
            self.assertEqual(done.stderr, "")
            with tifffile.TiffFile("a.tif") as file:
                self.equal(file.asarray(), data)
                self.assertNotIn(33550, file.pages[0].tags)
                self.assertEqual(file.pages[0].is_tiled, "tile" in layout)
                if "imagej" in layout:
                    self.assertEqual(file.imagej_metadata["Labels"], labels["Labels"])

    def test_a_gain_map_goes_along_without_its_location(self):
        Path("a.jpg").write_bytes(with_gain_map())
        old = tool("exiftool", "-b", "-MPImage2", "a.jpg")
        self.assertEqual(
            self.clfilter("apply", "a.jpg", "--strip-location", "--in-place").stderr, ""
        )
        data, new = Path("a.jpg").read_bytes(), tool("exiftool", "-b", "-MPImage2", "a.jpg")
        self.assertNotIn(b"Secret", data)
        self.assertEqual(scans(new), scans(old))
        self.assertTrue(new.startswith(b"\xff\xd8") and data.endswith(new))
        self.assertIn(b'GainMapMax="2.5"', new)
        self.assertIn(f'Length="{len(new)}"'.encode(), data)
        self.assertIn(
            "gain map", self.clfilter("apply", "a.jpg", "--strip", "--in-place", status=1).stderr
        )

    def test_coefficients_that_cannot_be_recoded_fail_their_file(self):
        # One block, whose only code gives a difference of 14 bits.
        frame = segment(0xC0, struct.pack(">BHHB3B", 8, 8, 8, 1, 1, 0x11, 0))
        tables = [
            segment(0xC4, bytes([kind, 1, *15 * [0], size])) for kind, size in ((0, 14), (16, 0))
        ]
        scan = segment(0xDA, bytes([1, 1, 0, 0, 63, 0])) + b"\x7f\xfe\xff\xd9"
        data = b"".join([b"\xff\xd8", segment(0xDB, bytes([0, *64 * [1]])), frame, *tables, scan])
        Path("a.jpg").write_bytes(data)
        done = self.clfilter("apply", "a.jpg", "--progressive", "--in-place", status=1)
        self.assertIn("a.jpg: cannot read: its scans cannot be coded anew", done.stderr)
        self.assertEqual(Path("a.jpg").read_bytes(), data)

    def test_a_damaged_file_is_not_copied(self):
        for kind in ("JPEG", "PNG"):
            Path("a").write_bytes(encoded(kind)[:-300])
            self.clfilter("apply", "a", "--strip", "--in-place", status=1)
            self.assertEqual(Path("a").read_bytes(), encoded(kind)[:-300])


class KeptCoding(Case):
    def test_a_jpeg_keeps_its_tables_its_chroma_and_its_scans(self):
        for progressive in (False, True):
            for codec in ("host", "device"):
                photo().save("a.jpg", qtables=TABLES, subsampling=1, progressive=progressive)
                tables = Image.open("a.jpg").quantization
                self.clfilter("apply", "a.jpg", "-f", "invert", "--in-place", "--codec", codec)
                result = Image.open("a.jpg")
                self.assertEqual(result.quantization, tables)
                self.assertEqual(JpegImagePlugin.get_sampling(result), 1)
                self.assertEqual("progressive" in result.info, progressive)

    def test_tables_and_chroma_turn_with_the_picture(self):
        results = []
        for codec in ("host", "device"):
            photo().save("a.jpg", qtables=TABLES, subsampling=1)
            before = np.reshape(Image.open("a.jpg").quantization[0], (8, 8))
            self.clfilter("apply", "a.jpg", "-f", "rotate:90", "--in-place", "--codec", codec)
            self.equal(np.reshape(Image.open("a.jpg").quantization[0], (8, 8)), before.T)
            self.assertEqual(tags_of("a.jpg")["YCbCrSubSampling"], "1 2")
            results.append(Path("a.jpg").read_bytes())
        self.assertEqual(*results)

    def test_a_quality_overrules_the_tables(self):
        photo().save("a.jpg", qtables=TABLES)
        self.clfilter("apply", "a.jpg", "-f", "flip", "--in-place", "--quality", "60")
        usual = Image.open(io.BytesIO(encoded("JPEG", quality=60)))
        self.assertEqual(Image.open("a.jpg").quantization, usual.quantization)

    def refused(self, name, what, chain="invert"):
        before = Path(name).read_bytes()
        done = self.clfilter("apply", name, "-f", chain, "--in-place", status=1)
        self.assertIn(what, done.stderr)
        self.assertEqual(Path(name).read_bytes(), before)
        self.clfilter("apply", name, "-f", chain, "--in-place", "--allow-loss")

    def test_a_lossy_webp_keeps_its_quality(self):
        def error_after_inverting(*options):
            photo().save("in.webp", quality=98)
            before = read("in.webp").astype(float)
            self.clfilter("apply", "in.webp", "-f", "invert", "--in-place", *options)
            self.assertEqual(Path("in.webp").read_bytes()[12:16], b"VP8 ")
            return np.square(255 - before - read("in.webp")).mean()

        kept = error_after_inverting()
        self.assertLessEqual(kept, error_after_inverting("--quality", "98"))
        self.assertLess(kept, error_after_inverting("--quality", "90"))

    def test_a_palette_or_an_odd_depth_is_a_loss(self):
        for name in ("a.png", "a.tif", "a.bmp", "a.tga"):
            photo().quantize(16).save(name)
            self.refused(name, "its palette")
        photo().convert("L").save("grey.bmp")
        self.clfilter("apply", "grey.bmp", "-f", "flip", "--in-place")
        Path("a.png").write_bytes(
            png_of(
                [
                    (b"IHDR", struct.pack(">IIB4x", 2, 1, 4)),
                    (b"IDAT", zlib.compress(b"\0\x12")),
                    (b"IEND", b""),
                ]
            )
        )
        self.refused("a.png", "its depth of 4 bits")


class Chroma(Case):
    def test_it_follows_the_option_then_the_source_then_the_quality(self):
        photo().save("in.png")
        photo().save("in.jpg", subsampling=2)
        for source, options, expected in [
            ("in.png", [], 2),
            ("in.png", ["--quality", "91"], 0),
            ("in.jpg", ["--quality", "100"], 2),
            ("in.png", ["--quality", "100", "--subsampling", "420"], 2),
            ("in.jpg", ["--subsampling", "422"], 1),
            ("in.jpg", ["--subsampling", "444"], 0),
        ]:
            self.copy(source, "out.jpg", *options)
            self.assertEqual(JpegImagePlugin.get_sampling(Image.open("out.jpg")), expected, options)
