"""What a photo needs before it is published: a small JPEG, and no location."""

import os
from pathlib import Path

from photo_files import jpeg, tags_of, xmp_segment
from PIL import Image
from support import IMAGES, Case, photo, read, tool


class Publishing(Case):
    def test_progressive_and_optimized_jpegs_have_the_same_pixels(self):
        Image.open(IMAGES / "coffee.png").resize((1801, 1203)).save("in.ppm")
        self.copy("in.ppm", "plain.jpg")
        for flag in ("--progressive", "--optimize"):
            self.copy("in.ppm", "out.jpg", flag, "--codec", "device")
            self.same(read("out.jpg"), read("plain.jpg"))
            self.assertLess(os.path.getsize("out.jpg"), os.path.getsize("plain.jpg"))
            self.assertEqual("progressive" in Image.open("out.jpg").info, flag == "--progressive")

    def test_only_the_location_is_removed(self):
        drone = 'xmlns:d="http://www.dji.com/drone-dji/1.0/" d:GpsLatitude="Secret" d:Model="Cup"'
        Path("in.jpg").write_bytes(jpeg(xmp_segment(drone)))
        photo().save("in.tif")
        secret = """GPSLatitude=48.8577 GPSLongitude=2.295 GPSAreaInformation=Secret XMP:City=Secret
            XMP:GPSLatitude=48.8577 XMP:LocationShownCity=Secret IPTC:City=Secret
            IPTC:Sub-location=Secret XMP-dc:Coverage=Secret""".split()
        kept = ["EXIF:Make=Maker", "EXIF:ISO=200", "XMP:Title=Cup", "IPTC:Credit=Us"]
        tool("exiftool", *(f"-{each}" for each in secret + kept), "in.jpg", "in.tif")
        # 48 degrees and 51 minutes, as EXIF stores them.
        numbers = [b"".join(n.to_bytes(4, o) for n in (48, 1, 51, 1)) for o in ("big", "little")]
        for source in ("in.jpg", "in.tif"):
            self.assertTrue(any(each in Path(source).read_bytes() for each in numbers))
            for name in ("out.jpg", "out.png", "out.tif", "out.webp", "out.avif"):
                self.copy(source, name, "--strip-location")
                tags, data = tags_of(name), Path(name).read_bytes()
                self.assertEqual([key for key in tags if "GPS" in key or "City" in key], [])
                self.assertFalse(any(each in data for each in [b"Secret", *numbers]), name)
                self.assertEqual((tags["Make"], tags["ISO"], tags["Title"]), ("Maker", 200, "Cup"))
            self.assertEqual(tags_of("out.jpg")["Credit"], "Us")
        self.clfilter("apply", "in.jpg", "--in-place", "--strip-location")
        self.assertNotIn(b"Secret", Path("in.jpg").read_bytes())
