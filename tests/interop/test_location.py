"""--strip-location keeps only what is known to hold no place."""

import struct
from pathlib import Path

import numpy as np
import tifffile
from photo_files import encoded, jpeg, png, segment, tags_of, webp, xmp, xmp_segment
from PIL import Image
from support import Case, photo, tool
from tiff_support import tags_of as tiff_tags

OUTPUTS = ("out.jpg", "out.png", "out.tif", "out.webp", "out.avif")
DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'


def exif_segment(first=(), details=()):
    exif = Image.Exif()
    exif.update({271: "Maker", **dict(first)})
    exif[34665] = {34855: 200, **dict(details)}
    return segment(0xE1, exif.tobytes())


def bag(name, *items):
    listed = "".join(f"<rdf:li>{item}</rdf:li>" for item in items)
    return f"<{name}><rdf:Bag>{listed}</rdf:Bag></{name}>"


class Location(Case):
    def stripped(self, name, data, outputs=()):
        """No road leaves "Secret" in a file. Returns the tags of the one that was copied."""
        Path(name).write_bytes(data)
        self.assertIn(b"Secret", data.replace(b"\0", b""))
        for output in outputs:
            self.copy(name, output, "--strip-location")
        self.assertEqual(self.clfilter("apply", name, "--strip-location", "--in-place").stderr, "")
        for each in (name, *outputs):
            self.assertNotIn(b"Secret", Path(each).read_bytes().replace(b"\0", b""), each)
            self.assertNotIn(b"Secret", tool("exiftool", "-a", "-U", each), each)
        return tags_of(name)

    def test_the_usual_fields_go_and_the_rest_stays(self):
        Path("in.jpg").write_bytes(jpeg())
        photo().save("in.tif")
        secret = """GPSLatitude=48.8577 GPSLongitude=2.295 GPSAreaInformation=Secret XMP:City=Secret
            XMP:GPSLatitude=48.8577 XMP:LocationShownCity=Secret IPTC:City=Secret
            IPTC:Sub-location=Secret XMP-dc:Coverage=Secret XMP:CreatorAddress=Secret""".split()
        kept = ["EXIF:Make=Maker", "EXIF:ISO=200", "XMP:Title=Cup", "IPTC:Credit=Us"]
        tool("exiftool", *(f"-{each}" for each in secret + kept), "in.jpg", "in.tif")
        # 48 degrees and 51 minutes, as EXIF stores them.
        numbers = [b"".join(n.to_bytes(4, o) for n in (48, 1, 51, 1)) for o in ("big", "little")]
        for source in ("in.jpg", "in.tif"):
            data = Path(source).read_bytes()
            self.assertTrue(any(each in data for each in numbers))
            self.assertEqual(self.stripped(source, data, OUTPUTS)["Credit"], "Us")
            for name in (source, *OUTPUTS):
                tags = tags_of(name)
                self.assertEqual([key for key in tags if "GPS" in key or "City" in key], [])
                self.assertFalse(any(each in Path(name).read_bytes() for each in numbers), name)
                self.assertEqual((tags["Make"], tags["ISO"], tags["Title"]), ("Maker", 200, "Cup"))

    def test_exif_keeps_only_known_fields(self):
        nested = {700: xmp('xmlns:p="p" p:City="Secret"'), 33723: b"\x1c\x02\x5a\0\6Secret"}
        details = {37500: b"Panasonic\0\0\0Secret", 65000: "Secret"}
        unreferenced = exif_segment(nested, details)[4:] + b"Secret"
        tags = self.stripped("in.jpg", jpeg(segment(0xE1, unreferenced)), OUTPUTS)
        self.assertEqual((tags["Make"], tags["ISO"]), ("Maker", 200))

    def test_apples_note_keeps_only_the_headroom_of_the_gain_map(self):
        entries = struct.pack(">H" + "HHII" * 2 + "I", 2, 26, 2, 8, 44, 33, 10, 1, 52, 0)
        note = b"Apple iOS\0\0\1MM" + entries + b"Secret\0\0" + struct.pack(">ii", 3, 2)
        self.stripped("in.jpg", jpeg(exif_segment({271: "Apple"}, {37500: note})))
        self.assertEqual(tool("exiftool", "-s3", "-u", "-Apple:all", "in.jpg"), b"1.5\n")

    def test_xmp_is_sieved_at_every_depth_and_by_namespace(self):
        spaces = f'{DC} xmlns:mm="http://ns.adobe.com/xap/1.0/mm/" xmlns:o="http://example.org/"'
        elements = (
            bag("mm:Pantry", '<rdf:Description o:Ort="Secret"/>')
            + bag("mm:History", '<rdf:Description o:Ort="Secret"/>')
            + '<dc:title xmlns:dc="http://example.org/">Secret</dc:title><!-- Secret -->'
            + bag("dc:creator", "Us")
        )
        data = jpeg(xmp_segment(f'{spaces} o:Where="Secret" dc:place="Secret"', elements))
        self.assertEqual(self.stripped("in.jpg", data, OUTPUTS)["Creator"], "Us")

    def test_captions_stay_unless_they_tell_the_place(self):
        telling = [
            "Secret 48.8577, 2.2950",
            "Secret geo:lat=48.8",
            "Secret 48°51'N",
            "Secret +48.8577+002.2950/",
            "Secret,4851.46,N",
            "Secret of paris",
            "Secret" + "ab12" * 20,
            "Secret 48 51 30 N 2 17 40 E",
            "Secret 48:51:30 2:17:40",
            "Secret 31U 448252 5411935",
            "Secret 8FW4V75V+8Q",
            "Secret https://example.org/Xy",
            "Secret ///filled.count.soap",
        ]
        plain = ["A 360° view", "f/2.8, 0.125 s, 31.12.2026", "Parisian cups", "A flat, 3 rooms"]
        city = 'xmlns:p="http://ns.adobe.com/photoshop/1.0/" p:City="Paris"'
        comments = [segment(0xFE, text.encode()) for text in telling]
        wide = telling[0].encode("utf-16-le")
        data = jpeg(
            exif_segment({270: telling[1], 40092: wide}, {37510: b"UNICODE\0" + wide}),
            xmp_segment(f"{DC} {city}", bag("dc:subject", *telling, *plain)),
            *comments,
            segment(0xFE, b"A cup"),
        )
        tags = self.stripped("in.jpg", data, ["out.png"])
        self.assertEqual((tags["Subject"], tags["Comment"]), (plain, "A cup"))

    def test_names_are_found_in_any_case_and_spelling(self):
        fields = 'p:City="Évora" p:State="New York, Москва" p:Country="Österreich"'
        telling = [f"Secret {each}" for each in ("éVORA", "newyork", "New_York", "МОСКВА")]
        keywords = bag("dc:subject", *telling, "A new cup", "York")
        spaces = f'{DC} xmlns:p="http://ns.adobe.com/photoshop/1.0/"'
        latin = segment(0xFE, "Secret österreich".encode("latin-1"))
        data = jpeg(xmp_segment(f"{spaces} {fields}", keywords), latin)
        self.assertEqual(self.stripped("in.jpg", data)["Subject"], ["A new cup", "York"])

    def test_credits_stay_unless_they_tell_the_place(self):
        names = """EXIF:Copyright EXIF:Software EXIF:XPAuthor EXIF:OwnerName XMP-xmp:Label
            XMP-dc:Rights XMP-dc:Creator XMP-xmp:CreatorTool IPTC:By-line PNG:Author""".split()
        for text in ("Secret 38.71390, -9.13940", "Secret Lisbon"):
            for source in ("in.jpg", "in.png", "in.avif"):
                photo().save("plain.png")
                self.clfilter("apply", "plain.png", "-o", source)
                fields = ["XMP:City=Lisbon", "EXIF:Artist=Us, 2010-2026 https://example.org"]
                fields += [f"{name}={text}" for name in names]
                tool("exiftool", "-overwrite_original", *(f"-{each}" for each in fields), source)
                tags = self.stripped(source, Path(source).read_bytes(), ["out.jpg"])
                self.assertEqual(tags["Artist"], "Us, 2010-2026 https://example.org")

    def test_a_caption_goes_if_a_hidden_field_names_its_place(self):
        for hidden in (
            exif_segment({700: xmp('xmlns:p="p" p:City="Lisbon"')}),
            exif_segment({33723: b"\x1c\x02\x5a\0\6Lisbon"}),
            exif_segment(details={37500: b"Panasonic\0\0\0LISBON\0"}),
        ):
            comments = segment(0xFE, b"Secret tram in Lisbon"), segment(0xFE, b"A tram")
            self.assertEqual(self.stripped("in.jpg", jpeg(hidden, *comments))["Comment"], "A tram")

    def test_makers_segments_trailers_and_unknown_chunks_go(self):
        record = b"\0\0\xa1\x0a\x08\0\0\0MCC_DataSecret"
        index = b"SEFH" + struct.pack("<II4sII", 101, 1, record[:4], len(record), len(record))
        samsung = record + index + struct.pack("<I", len(index)) + b"SEFT"
        self.stripped("in.jpg", jpeg(segment(0xE6, b"GoPro\0Secret")) + samsung, ["out.jpg"])
        chunks = [(b"tEXt", b"Ort\0Secret"), (b"prIv", b"Secret"), (b"tEXt", b"Author\0Us")]
        self.assertEqual(self.stripped("in.png", png(*chunks), ["out.png"])["Author"], "Us")
        self.stripped("in.webp", webp(b"NOTE", b"Secret"), ["out.webp"])

    def test_an_unknown_trailer_is_left_out_as_a_loss(self):
        Path("in.jpg").write_bytes(encoded("JPEG") + b"Secret")
        self.clfilter("apply", "in.jpg", "--strip-location", "--in-place", status=1)
        self.assertIn(
            "lacks", self.clfilter("apply", "in.jpg", "--strip-location", "-o", "o.jpg").stderr
        )
        self.assertNotIn(b"Secret", Path("o.jpg").read_bytes())

    def test_a_map_keeps_what_its_numbers_mean(self):
        items = [
            '<Item name="SCALE" sample="0" role="scale">0.01</Item>',
            '<Item name="UNITTYPE" sample="0" role="unittype">m</Item>',
        ]
        gdal = f'<GDALMetadata>{"".join(items)}<Item name="SITE">Secret</Item></GDALMetadata>'
        tags = [(33922, 12, 6, (0, 0, 0, 5e5, 4e6, 0)), (34737, 2, 0, "Secret|")]
        tags += [(42112, 2, 0, gdal), (42113, 2, 0, "-9999")]
        heights = np.arange(12, dtype=np.float32).reshape(3, 4)
        tifffile.imwrite("map.tif", heights, extratags=tags)
        self.stripped("in.tif", Path("map.tif").read_bytes(), ["out.tif"])
        for name in ("in.tif", "out.tif"):
            found = tiff_tags(name)
            self.assertNotIn(33922, found)
            self.assertEqual(found[42112], f"<GDALMetadata>{''.join(items)}</GDALMetadata>")
            self.assertEqual(found[42113], "-9999")
            self.equal(tifffile.imread(name), heights)

    def test_a_stack_keeps_its_calibration(self):
        stack = np.zeros((2, 3, 4, 5), np.uint8)
        notes = {"axes": "ZCYX", "unit": "um", "Info": "Secret", "gpslatitude": "Secret"}
        tifffile.imwrite("stack.tif", stack, imagej=True, metadata=notes)
        self.stripped("in.tif", Path("stack.tif").read_bytes(), ["out.tif"])
        with tifffile.TiffFile("in.tif") as file:
            self.assertEqual((file.imagej_metadata["unit"], file.series[0].axes), ("um", "ZCYX"))
