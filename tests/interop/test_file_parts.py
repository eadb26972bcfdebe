"""No part of a PNM, BMP, GIF, TGA or .cube file is passed over in silence."""

from pathlib import Path

import numpy as np
from PIL import Image
from small_files import BytesCase
from support import photo, read, tool


def pam(depth, lines, samples):
    return b"P7\nWIDTH 1\nHEIGHT 1\nDEPTH %d\nMAXVAL 255\n%bENDHDR\n%b" % (depth, lines, samples)


class Parts(BytesCase):
    def test_a_stream_of_pictures_is_an_error(self):
        source = "ffmpeg -v error -f lavfi -i testsrc=s=32x24 -f image2pipe -frames".split()
        for codec in ["ppm", "pgm", "pbm", "pam", "bmp", "gif", "targa"]:
            with self.subTest(codec):
                self.assertEqual(self.messages(tool(*source, "1", "-c", codec, "-")), "")
                stream = tool(*source, "3", "-c", codec, "-")
                self.assertRegex(
                    self.messages(stream, output="out.bmp", status=1), "several pictures|3 frames"
                )
        self.refused(b"P2 1 1 255 7\nP2 1 1 255 8\n", "several pictures")

    def test_what_follows_an_image(self):
        for extension in ["bmp", "gif", "ppm", "tga"]:
            photo().save("a." + extension)
            file = (
                Path("a." + extension).read_bytes().removesuffix(bytes(8) + b"TRUEVISION-XFILE.\0")
            )
            self.assertEqual(self.messages(file + b"\n\0\0\x1a"), "")
            self.refused(file + Path("a.bmp").read_bytes(), "several pictures")
            if extension == "gif":
                self.assertIn("9 bytes after the image", self.messages(file + b"PK\3\4files"))
            else:
                self.loses(file + b"PK\3\4files", extension, "9 bytes after the image")
        self.loses(b"P2 1 1 255 7 8 9", "pgm", "3 bytes after the image")

    def test_a_maximum_value_is_not_changed_in_silence(self):
        self.loses(b"P5 1 1 4095\n\1\2", "pgm", "scale of 0 to 4095", "invert")

    def test_pam_tuple_types(self):
        self.gives(pam(4, b"", b"ABCD"), np.uint8([[[65, 66, 67, 68]]]))
        extra = pam(4, b"TUPLTYPE RGB\n", b"ABCD")
        self.gives(extra, np.uint8([[[65, 66, 67]]]), warning="1 further channel")
        self.loses(pam(3, b"TUPLTYPE Y\nTUPLTYPE CbCr\n", b"ABC"), "pam", "tuple type 'Y CbCr'")
        self.loses(pam(1, b"EXPOSURE 3\n", b"A"), "pam", "header line 'EXPOSURE'")

    def test_pnm_comments_stay(self):
        Path("a.pgm").write_bytes(b"P5\n# exposure 3 ms\n1 1 # dark\n255\nA")
        self.copy("a.pgm", "b.pgm")
        self.assertEqual(Path("b.pgm").read_bytes(), b"P5\n# exposure 3 ms\n# dark\n1 1\n255\nA")
        self.loses(b"P2 2 1 255 7 # hot\n8", "pgm", "comments among its samples")

    def test_a_cube_in_video_range(self):
        Image.fromarray(np.uint8([[0, 16, 128, 235, 255]])).save("a.png")
        for flags, expected in [
            ("LUT_IN_VIDEO_RANGE", [16, 30, 126, 217, 234]),
            ("LUT_OUT_VIDEO_RANGE", [0, 0, 131, 255, 255]),
            ("LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE", [0, 16, 128, 235, 255]),
        ]:
            Path("a.cube").write_text(f"LUT_1D_SIZE 2\n{flags}\n0 0 0\n1 1 1\n")
            self.clfilter("apply", "a.png", "-f", "lut:a.cube", "-o", "b.png")
            self.same(read("b.png"), np.uint8([expected]))
