"""Metadata that is carried describes the new pixels."""

import struct
import zlib
from pathlib import Path

from photo_files import (
    PhotoCase,
    chunks_of,
    encoded,
    jpeg,
    png,
    resource,
    segment,
    tags_of,
    xmp,
    xmp_segment,
)
from PIL import Image, ImageCms
from support import photo, tool

TIFF = 'xmlns:tiff="http://ns.adobe.com/tiff/1.0/" '
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def exif_of(fields, details=None):
    exif = Image.Exif()
    exif.update(fields)
    if details:
        exif[34665] = details
    return exif.tobytes()


def raw_profile(name, data):
    text = f"\n{name}\n{len(data):8}\n{data.hex()}\n"
    return b"zTXt", f"Raw profile type {name}\0\0".encode() + zlib.compress(text.encode())


class Geometry(PhotoCase):
    def test_resolution_follows_a_turn_and_a_resize(self):
        packet = xmp_segment(TIFF + 'tiff:XResolution="300/1" tiff:YResolution="75/1"')
        fields = segment(0xE1, exif_of({274: 6, 282: 300, 283: 75, 296: 2}))
        self.replaced("a.jpg", jpeg(fields, packet), chain="resize:scale=0.5")
        found = tool("exiftool", "-a", "-s3", "-XResolution", "-YResolution", "a.jpg").split()
        self.assertEqual(found, [b"38", b"37.5", b"37.5", b"150", b"150", b"150"])
        self.copy("a.jpg", "out.png")
        self.assertEqual(tags_of("out.png")["PixelsPerUnitX"], round(37.5 / 0.0254))

    def test_centimetres_stay(self):
        data = jpeg()
        self.replaced("a.jpg", data[:13] + b"\2\0\x64\0\x32" + data[18:], chain="rotate:90")
        info = Image.open("a.jpg").info
        self.assertEqual((info["jfif_unit"], info["jfif_density"]), (2, (50, 100)))

    def test_orientation_comes_from_xmp_only_if_exif_has_none(self):
        packet = xmp_segment(TIFF + 'tiff:Orientation="6"')
        for fields, size in [({271: "Acme"}, (96, 128)), ({274: 1}, (128, 96))]:
            result = self.replaced("a.jpg", jpeg(segment(0xE1, exif_of(fields)), packet))
            self.assertEqual(Image.open("a.jpg").size, size)
            self.assertIn(b'tiff:Orientation="1"', result)

    def test_faces_and_the_subject_move_with_their_pixels(self):
        Path("a.jpg").write_bytes(jpeg())
        tool(
            "exiftool",
            "-n",
            "-EXIF:Orientation=6",
            "-EXIF:SubjectArea=32 24 16 8",
            "-EXIF:ISO=200",
            "-RegionInfo={AppliedToDimensions={W=128,H=96,Unit=pixel},RegionList=["
            "{Name=Ann,Area={X=0.25,Y=0.25,W=0.125,H=0.25,Unit=normalized}}]}",
            "-RegionRectangle=0, 0, 0.5, 0.25",
            "a.jpg",
        )
        turned = self.replaced("a.jpg", Path("a.jpg").read_bytes())
        found = tags_of("a.jpg")
        self.assertEqual(found["SubjectArea"], "72 32 8 16")
        self.assertEqual(
            [float(found[f"RegionArea{k}"]) for k in "XYWH"], [0.75, 0.25, 0.25, 0.125]
        )
        self.assertEqual(found["RegionAppliedToDimensionsW"], 96)
        self.assertEqual(found["RegionRectangle"], "0.750000, 0.000000, 0.250000, 0.500000")
        self.replaced("a.jpg", turned, chain="crop:0:0:20:20")
        found = tags_of("a.jpg")
        self.assertFalse({"SubjectArea", "RegionName", "RegionRectangle", "Warning"} & found.keys())
        self.assertEqual(found["ISO"], 200)

    def test_a_panorama(self):
        numbers = {
            "FullPanoWidth": 256,
            "FullPanoHeight": 128,
            "CroppedAreaImageWidth": 128,
            "CroppedAreaImageHeight": 96,
            "CroppedAreaLeft": 64,
            "CroppedAreaTop": 16,
        }
        words = " ".join(f'GPano:{name}Pixels="{n}"' for name, n in numbers.items())
        data = jpeg(xmp_segment(f'xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" {words}'))
        self.replaced("a.jpg", data, "-f", "resize:scale=0.5", chain="crop:8:4:64:32")
        found = tags_of("a.jpg")
        self.assertEqual([found[f"{name}Pixels"] for name in numbers], [128, 64, 32, 16, 36, 10])
        self.assertNotIn(b"GPano", self.loses("a.jpg", data, "panorama", chain="rotate:90"))

    def test_a_clipping_path_outlasts_a_resize_but_no_crop(self):
        path = resource(2000, bytes(range(26)))
        data = jpeg(segment(0xED, b"Photoshop 3.0\0" + path))
        self.assertIn(path, self.replaced("a.jpg", data, chain="resize:scale=0.5"))
        self.assertNotIn(path, self.loses("a.jpg", data, "paths", chain="crop:1:1:9:9"))


class Carried(PhotoCase):
    def test_no_thumbnail_survives(self):
        small = encoded("JPEG", photo().resize((32, 24)))
        raw = photo().resize((8, 6)).tobytes()
        first = 8 + len(raw)
        entry = struct.Struct("<HHII").pack
        before_its_directory = (
            b"Exif\0\0II*\0" + struct.pack("<I", first) + raw + b"\1\0" + entry(274, 3, 1, 1)
        ) + (struct.pack("<IH", first + 18, 2) + entry(273, 4, 1, 8) + entry(279, 4, 1, len(raw)))
        for part in [
            segment(0xE1, before_its_directory + bytes(4)),
            segment(0xE1, exif_of({271: "Acme"}, {37500: b"OLYMP\0" + small})),
            segment(0xE0, b"JFXX\0\x10" + small),
            segment(0xED, b"Photoshop 3.0\0" + resource(1036, bytes(28) + small)),
            xmp_segment(
                'xmlns:a="http://ns.adobe.com/xap/1.0/"', "<a:Thumbnails>base64</a:Thumbnails>"
            ),
        ]:
            result = self.replaced("a.jpg", jpeg(part), chain="crop:0:0:10:10")
            for trace in [small[-40:-20], raw[:20], b"base64"]:
                self.assertNotIn(trace, result)

    def test_comments_and_iptc_go_to_png_and_back(self):
        iptc = segment(0xED, b"Photoshop 3.0\0" + resource(1028, b"\x1c\2\x6e\0\2Me"))
        Path("a.jpg").write_bytes(jpeg(segment(0xFE, "Grüße".encode()), iptc))
        for source, target in [("a.jpg", "b.png"), ("b.png", "c.jpg")]:
            self.assertEqual(self.copy(source, target), "")
            found = tags_of(target)
            self.assertEqual((found["Comment"], found["Credit"]), ("Grüße", "Me"))
        self.assertIn("lacks the comment; the IPTC data", self.copy("a.jpg", "d.bmp"))
        self.assertEqual(self.copy("a.jpg", "d.bmp", "--strip"), "")

    def test_raw_profiles(self):
        profiles = [
            raw_profile("exif", exif_of({274: 6, 271: "Acme"})),
            raw_profile("xmp", xmp('xmlns:dc="http://purl.org/dc/elements/1.1/" dc:source="Me"')),
            raw_profile("icc", SRGB),
        ]
        self.replaced("a.png", png(*profiles))
        found = tags_of("a.png")
        self.assertEqual([found[k] for k in ["Make", "Source", "ImageWidth"]], ["Acme", "Me", 96])
        self.assertEqual(Image.open("a.png").info["icc_profile"], SRGB)

    def test_extended_xmp(self):
        text = "long " * 20000
        Path("a.jpg").write_bytes(jpeg())
        tool("exiftool", f"-XMP:Description={text}.", "a.jpg")
        self.assertIn(b"xmp/extension", self.replaced("a.jpg", Path("a.jpg").read_bytes()))
        self.assertEqual(self.copy("a.jpg", "out.png"), "")
        self.assertNotIn(b"HasExtendedXMP", Path("out.png").read_bytes())
        for name in ["a.jpg", "out.png"]:
            self.assertEqual(tags_of(name)["Description"], f"{text}.")


class Colour(PhotoCase):
    def test_png_tagging_that_is_not_srgb_is_lost_or_converted_elsewhere(self):
        pq = (b"cICP", b"\x09\x10\0\1")
        for chunk, loss in [(pq, "HDR"), ((b"gAMA", struct.pack(">I", 100000)), "converted")]:
            self.assertIn(chunk, chunks_of(self.replaced("a.png", png(chunk), chain="gray")))
            self.assertIn(loss, self.copy("a.png", "out.jpg", "--strip"))
        Path("a.png").write_bytes(
            png((b"gAMA", struct.pack(">I", 45455)), (b"cICP", b"\1\x0d\0\1"))
        )
        self.assertEqual(self.copy("a.png", "out.jpg"), "")

    def test_grey_keeps_the_curve_of_its_profile(self):
        self.replaced("a.png", encoded("PNG", icc_profile=SRGB), chain="gray")
        self.assertNotIn("icc_profile", Image.open("a.png").info)
        at = SRGB.index(b"para")
        linear = SRGB[:at] + b"curv" + bytes(8) + SRGB[at + 12 :]
        self.replaced("a.png", encoded("PNG", icc_profile=linear), chain="gray")
        Path("grey.icc").write_bytes(Image.open("a.png").info["icc_profile"])
        patch = Image.new("L", (1, 1), 64)
        shown = ImageCms.profileToProfile(
            patch, "grey.icc", ImageCms.createProfile("sRGB"), outputMode="RGB"
        )
        self.assertEqual(shown.getpixel((0, 0)), (137, 137, 137))
        self.assertIn("colour profile", self.copy("a.png", "out.webp"))
