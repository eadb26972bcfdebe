"""What stands between the frames of a stream never hides one."""

import os
import random
import struct
import subprocess
from pathlib import Path

from photo_files import encoded, segment, xmp_segment
from PIL import Image
from support import Case, noise

WIDTH, HEIGHT = 37, 21
RESULT_SIZE = len(f"P6\n{WIDTH} {HEIGHT}\n255\n") + 3 * WIDTH * HEIGHT


def picture(seed=1):
    return Image.fromarray(noise(3, width=WIDTH, height=HEIGHT, seed=seed))


def frame(kind="JPEG", seed=1, **options):
    return encoded(kind, picture(seed), **options)


def with_segments(data, *segments):
    return data[:20] + b"".join(segments) + data[20:]


def exif(makers_note=False):
    tags = Image.Exif()
    tags[0x010F] = "Maker"
    if makers_note:
        tags[0x8769] = {0x927C: b"a maker's note"}
    return tags.tobytes()


def box(kind, data):
    return struct.pack(">I", 8 + len(data)) + kind + data


def records(*contents):
    """A trailer as Samsung's phones write it."""
    parts = [b"\0\0\x01\x0a\x0e\0\0\0Image_UTC_Data" + content for content in contents]
    index = b"SEFH" + struct.pack("<II", 107, len(parts))
    for i, part in enumerate(parts):
        index += struct.pack("<HHII", 0, 0xA01, sum(map(len, parts[i:])), len(part))
    return b"".join(parts) + index + struct.pack("<I", len(index)) + b"SEFT"


PHOTO = frame(exif=exif())
SMALL = encoded("JPEG", picture().resize((9, 5)))
VIDEO = box(b"ftyp", b"mp42\0\0\0\0") + box(b"mdat", PHOTO * 2) + box(b"moov", bytes(range(99)))
GAIN = 'xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" hdrgm:Version="1.0"'
STEREO = with_segments(
    frame("MPO", save_all=True, append_images=[picture(2)]), segment(0xE1, exif())
)
PHOTOS = {
    "records": PHOTO + records(b"1600000000000"),
    "records with a picture and a video": PHOTO + records(b"1", PHOTO, VIDEO),
    "video": PHOTO + VIDEO,
    "video without EXIF": frame() + VIDEO,
    "gain map": with_segments(frame(), xmp_segment(GAIN))
    + with_segments(SMALL, xmp_segment(GAIN + ' hdrgm:GainMapMax="2"')),
    "gain map and video": with_segments(PHOTO, xmp_segment(GAIN)) + SMALL + VIDEO,
    "further views": STEREO,
    "further views cut off": STEREO[: STEREO.index(b"\xff\xd9") + 2],
    "old preview": frame(exif=exif(makers_note=True)) + SMALL[:2] + SMALL[20:],
    "unknown data": PHOTO + bytes(range(1, 250)) * 20,
    "picture in unknown data": PHOTO + b"depth" + SMALL + b"end of depth",
    "picture after its size": PHOTO + b"maker" + struct.pack("<I", len(SMALL)) + SMALL,
    "picture before its size": frame(exif=exif(makers_note=True))
    + SMALL
    + b"tag:"
    + struct.pack(">I", len(SMALL) + 8),
}


class Gaps(Case):
    def run_on(self, data, *options):
        words = ["apply", "-", "-f", "invert", "--format=ppm", "--strip", "-o", "-", *options]
        return subprocess.run(
            [os.environ["CLFILTER"], *words], input=data, capture_output=True, check=False
        )

    def gives(self, data, count, status=0):
        """Returns the messages."""
        done = self.run_on(data)
        self.assertEqual(
            (done.returncode, len(done.stdout) / RESULT_SIZE), (status, count), done.stderr
        )
        if status != 0:
            self.assertIn(f"(frame {count + 1})".encode(), done.stderr)
        return done.stderr.decode()

    def test_what_a_camera_puts_behind_a_photo_is_part_of_its_frame(self):
        for name, data in PHOTOS.items():
            with self.subTest(name):
                self.gives(data, 1)
                self.gives(data * 3 + frame() + data + frame("PNG") + data + frame("PPM"), 8)

    def test_a_phones_records_stay_with_each_frame(self):
        Path("in.jpg").write_bytes(PHOTOS["records"] * 10)
        self.assertEqual(self.copy("in.jpg", "out.jpg", "--split"), "")
        self.assertTrue(Path("out-0010.jpg").read_bytes().endswith(records(b"1600000000000")))
        self.assertIn("several pictures", self.copy("in.jpg", "out.jpg", status=1))

    def test_a_photo_whose_gain_map_was_cut_off_does_not_take_the_next_for_it(self):
        self.gives(with_segments(PHOTO, xmp_segment(GAIN)) * 3 + PHOTO, 4)

    def test_a_smaller_frame_after_a_photo_is_no_preview(self):
        for first in (frame(exif=exif(makers_note=True)), PHOTOS["further views cut off"]):
            self.assertEqual(self.run_on(first + SMALL * 2).stdout.count(b"P6\n9 5\n"), 2)

    def test_a_video_that_was_cut_short_hides_no_frame(self):
        video = box(b"ftyp", b"mp42\0\0\0\0") + box(b"mdat", b"\1\2\3" * 1000)
        for count in (1, 5):
            self.gives(PHOTO + video[:300] + PHOTO * count, 1 + count)

    def test_stale_bytes_are_passed_over_with_a_warning(self):
        junk = random.Random(1).randbytes
        for data in (frame(), frame("PNG"), PHOTO):
            for sizes in ([60, 60, 60], [7, 0, 300], [0, 3, 0]):
                stream = b"".join(data + junk(size) for size in sizes)
                self.assertIn("between its frames", self.gives(stream, 3))

    def test_padding_is_passed_over_in_silence(self):
        for kind in ("JPEG", "PNG", "PPM"):
            frames = [frame(kind, seed) for seed in range(3)]
            for fill in (
                lambda data: data + bytes(5),
                lambda data: data + bytes(5000),
                lambda data: data.ljust(8192, b"\0"),
                lambda data: data.ljust(10001, b"\xff"),
            ):
                self.assertEqual(self.gives(b"".join(map(fill, frames)), 3), "")

    def test_a_frame_of_zeros_is_broken(self):
        for data in (frame(), frame("PNG"), frame("PPM"), PHOTO, PHOTOS["records"]):
            self.gives(data + bytes(len(data)), 1, status=1)
            for before, after in ((1, 2), (2, 1), (2, 0)):
                stream = data * before + bytes(len(data) - 30) + data * after
                self.assertIn("blank bytes", self.gives(stream, before, status=1))

    def test_a_frame_of_zeros_is_broken_among_padded_ones(self):
        slot = frame().ljust(8192, b"\0")
        for before, after in ((1, 2), (2, 1), (2, 0)):
            stream = slot * before + bytes(8192) + slot * after
            self.assertIn("blank bytes", self.gives(stream, before, status=1))

    def test_a_damaged_successor_is_broken(self):
        for data in (PHOTO, PHOTOS["records"], STEREO, frame(), frame("PNG")):
            for damaged in (b"??" + data[2:], bytes(700) + data[700:], data[3:], data[:2]):
                for after in (0, 2):
                    with self.subTest(start=damaged[:4], size=len(data), after=after):
                        self.gives(data + damaged + data * after, 1, status=1)

    def test_a_frame_that_was_cut_short_does_not_take_the_next_with_it(self):
        note = segment(0xE5, bytes(range(40)))
        data = with_segments(frame(), note)
        self.gives(data[: 20 + len(note) - 9] + data * 2, 0, status=1)
        for data in (frame("PPM"), encoded("PPM", Image.new("RGB", (WIDTH, HEIGHT)))):
            self.assertEqual(self.run_on(data[:100] + data).returncode, 1)
        data = encoded("PNG", Image.fromarray(noise(3, width=600, height=600)))
        done = self.run_on(data[:700000] + frame("PNG"), "--lenient")
        self.assertEqual((done.returncode, done.stdout[-RESULT_SIZE:][:9]), (0, b"P6\n37 21\n"))

    def test_formats_that_have_no_frames_are_refused(self):
        for kind in ("BMP", "GIF", "TIFF", "WEBP", "TGA"):
            data = frame(kind)
            for stream in (data * 3, data + b"stale" + data):
                with self.subTest(kind, size=len(stream) - len(data)):
                    self.assertEqual(self.run_on(stream).returncode, 1)
        for kind in ("BMP", "GIF", "TIFF", "WEBP"):
            self.gives(PHOTO + frame(kind), 1, status=1)
