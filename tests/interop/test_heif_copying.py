"""With no filter, stripping a HEIC or an AVIF copies its coded pictures."""

import struct
from pathlib import Path

import colour_files as icc
import heif_files as heif
from heif_files import Item, box, by_libavif, container, gain_map, items_of, phone_items
from photo_files import VIDEO, PhotoCase, tags_of
from PIL import Image
from support import noise, photo, read, tool, write

PLACE = b"Lighthouse Lane"
STRIPS = ("--strip", "--strip-location")


def located_exif():
    exif = Image.Exif()
    exif.update({271: "Maker", 274: 6, 34853: {1: "N", 2: (51.0, 30.0, 7.0), 28: PLACE}})
    return exif


def packet(attributes, elements=""):
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/"'
        ' xmlns:xmp="http://ns.adobe.com/xap/1.0/"'
        f' xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" {attributes}>'
        f"{elements}</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def pictures_of(data):
    return {n: item for n, item in items_of(data).items() if item.property(b"ispe")}


class Copying(PhotoCase):
    def stripped(self, data, option, *more, status=0):
        """In place. Returns the file's new bytes and the messages."""
        name = "in.avif" if b"avif" in data[:32] else "in.heic"
        Path(name).write_bytes(data)
        done = self.clfilter("apply", name, option, "--in-place", *more, status=status)
        return Path(name).read_bytes(), done.stderr

    def test_a_phones_photo(self):
        items = phone_items(photo(), 64, 3, icc.matrix_profile(), located_exif())
        gains = "<rdf:Seq><rdf:li>2.3</rdf:li><rdf:li>2.1</rdf:li></rdf:Seq>"
        items += [
            gain_map(photo(), [1]),
            heif.xmp_item(packet(f'xmp:Rating="4" photoshop:City="{PLACE.decode()}"')),
            heif.xmp_item(
                packet('hdrgm:Gamma="1.5"', f"<hdrgm:GainMapMax>{gains}</hdrgm:GainMapMax>"), 7
            ),
        ]
        before = container(items)
        Path("before.heic").write_bytes(before)
        tool("heif-convert", "before.heic", "before.png")
        for option in STRIPS:
            with self.subTest(option):
                after, said = self.stripped(before, option)
                self.assertNotIn("warning", said)
                self.assertNotIn(PLACE, after)
                self.assertEqual(pictures_of(after), pictures_of(before))
                tags = tags_of("in.heic")
                self.assertEqual([tag for tag in tags if "GPS" in tag or tag == "City"], [])
                kept = [None, None] if option == "--strip" else ["Maker", 4]
                self.assertEqual([tags.get("Make"), tags.get("Rating")], kept)
                self.assertEqual([tags["Gamma"], tags["GainMapMax"]], [1.5, [2.3, 2.1]])
                tool("heif-convert", "in.heic", "after.png")
                self.same(read("after.png"), read("before.png"))

    def test_avifs_of_libavif(self):
        write("in.png", noise(4, width=128, height=128))
        Path("exif").write_bytes(located_exif().tobytes()[6:])
        for form in ("--lossless", "-d 10 -y 420 --grid 2x2", "--irot 1 --premultiply"):
            before = by_libavif("in.png", "before.avif", f"--exif exif {form}")
            self.assertIn(PLACE, before)
            after, _ = self.stripped(before, "--strip-location")
            self.assertNotIn(PLACE, after)
            self.assertEqual(pictures_of(after), pictures_of(before))
            self.same(heif.decoded_by_libavif("in.avif"), heif.decoded_by_libavif("before.avif"))
            self.assertEqual(self.stripped(after, "--strip-location")[0], after)

    def test_nothing_unknown_is_copied(self):
        hevc, av1 = heif.coded(photo()), heif.exact_rgb(noise(3))
        sei = b"\x4e\1\5" + bytes([16 + len(PLACE)]) + b"0123456789abcdef" + PLACE + b"\x80"
        obu = b"\x2a" + bytes([len(PLACE) + 2]) + b"\6" + PLACE + b"\x80"
        gain = gain_map(photo(), [1])
        for data, what in [
            (container([hevc, Item(b"uri ", PLACE, links={b"cdsc": [1]})]), "own data"),
            (container([hevc.having(heif.full_box(b"udes", b"en\0" + PLACE))]), "description"),
            (container([hevc.having(box(b"uuid", bytes(16), PLACE))]), "property 'uuid'"),
            (container([hevc], stray=PLACE), "15 bytes that no item uses"),
            (container([hevc]) + box(b"uuid", bytes(16), PLACE), "box 'uuid'"),
            (container([hevc], groups=heif.full_box(b"next", bytes(8), PLACE)), "group 'next'"),
            (container([Item(b"av01", av1.data + obu, av1.properties)]), "private data"),
            (
                container(
                    [Item(b"hvc1", struct.pack(">I", len(sei)) + sei + hevc.data, hevc.properties)]
                ),
                "private data",
            ),
            (
                container(
                    [hevc, gain, heif.xmp_item(packet(f'photoshop:City="{PLACE.decode()}"'), 2)]
                ),
                "XMP of its gain map",
            ),
        ]:
            with self.subTest(what):
                after, said = self.stripped(data, "--strip-location", "--allow-loss")
                self.assertIn(what, said)
                self.assertNotIn(PLACE, after)
                self.assertIn(items_of(after)[1].data, (hevc.data, av1.data))
                self.assertNotIn(PLACE, self.stripped(data, "--strip")[0])

    def test_padding_and_thumbnails_go_without_a_word(self):
        hevc = heif.coded(photo())
        thumbnail = Item(b"jpeg", PLACE, [heif.size_of(8, 8)], {b"thmb": [1]})
        items = [hevc.having(box(b"irot", b"\0", PLACE)), thumbnail, hevc.having(thmb=[1])]
        data = container(items, stray=bytes(50)) + box(b"free", PLACE)
        for option, kept in [("--strip", [1]), ("--strip-location", [1, 3])]:
            after, said = self.stripped(data, option)
            self.assertNotIn("warning", said)
            self.assertNotIn(PLACE, after)
            self.assertEqual(list(items_of(after)), kept)

    def test_a_phones_short_records_go_and_long_ones_are_a_loss(self):
        still = container([heif.coded(photo())])
        for option in STRIPS:
            after, said = self.stripped(still + box(b"sefd", b"MCC_Data248"), option)
            self.assertNotIn(b"MCC_Data", after)
            self.assertNotIn("records", said)
            _, said = self.stripped(still + box(b"sefd", b"depth" * 999), option, status=1)
            self.assertIn("the camera's records", said)

    def test_a_video_is_not_given_up_unasked(self):
        photo().save("a.png")
        tool("avifenc", "-s", "10", "a.png", "a.png", "moving.avif")
        for data, what in [
            (container([heif.coded(photo())]) + box(b"mpvd", VIDEO), "the video"),
            (Path("moving.avif").read_bytes(), "the frames of its sequence"),
        ]:
            for option in STRIPS:
                after, said = self.stripped(data, option, status=1)
                self.assertIn(what, said)
                self.assertEqual(after, data)
            after, _ = self.stripped(data, "--strip", "--allow-loss")
            self.assertEqual(list(dict(heif.boxes_in(after))), [b"ftyp", b"meta", b"mdat"])
        self.same(heif.decoded_by_libavif("in.avif"), heif.decoded_by_libavif("moving.avif"))
