"""What the tests of TIFF's structure and of its tags share."""

import struct
from pathlib import Path

import numpy as np
import tifffile
from support import Case

GEO_KEYS = (34735, "H", 8, (1, 1, 0, 1, 3072, 0, 1, 32633))


def planes(*shape, dtype=np.uint16):
    return np.random.default_rng(2).integers(0, np.iinfo(dtype).max + 1, shape, dtype)


def tags_of(path, page=0):
    with tifffile.TiffFile(path) as tiff:
        return {tag.code: tag.value for tag in tiff.pages[page].tags}


def patch_entry(path, code, new_code=None, value=None):
    """Changes the tag or the number of a field in a little-endian file's first directory."""
    with tifffile.TiffFile(path) as tiff:
        at = tiff.pages[0].tags[code].offset
    data = bytearray(Path(path).read_bytes())
    struct.pack_into("<H", data, at, new_code or code)
    if value is not None:
        struct.pack_into("<I", data, at + 8, value)
    Path(path).write_bytes(data)


class TiffCase(Case):
    def filtered(self, chain, *options, source="a.tif", target="b.tif"):
        """Returns the messages."""
        filters = [word for name in chain.split() for word in ("-f", name)]
        return self.clfilter("apply", source, *filters, "-o", target, *options).stderr

    def replaced(self, *names):
        """The files lose nothing in place, and neither do their replacements."""
        for _ in range(2):
            done = self.clfilter("apply", *names, "-f", "copy", "--in-place")
            self.assertNotIn("warning", done.stderr)

    def loses(self, what, name="a.tif", chain="copy"):
        """The loss is a warning with -o, and a refusal in place."""
        self.assertIn(what, self.filtered(chain, source=name))
        before = Path(name).read_bytes()
        done = self.clfilter("apply", name, "-f", chain, "--in-place", status=1)
        self.assertIn(what, done.stderr)
        self.assertEqual(Path(name).read_bytes(), before)
