"""PNG's rows and TIFF's deflated strips, which clfilter decodes itself, against other programs."""

import struct
import zlib
from itertools import product
from pathlib import Path

import numpy as np
import tifffile
from support import Case, read


def png_of_lines(width, height, bits, colour_type, lines):
    header = struct.pack(">IIBBBBB", width, height, bits, colour_type, 0, 0, 0)
    chunks = [(b"IHDR", header), (b"IDAT", zlib.compress(lines, 1)), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks
    )


class OwnDecoders(Case):
    def test_any_differences_under_any_mix_of_predictors(self):
        draw = np.random.default_rng(1)
        Path("in").mkdir()
        mixes = [[0, 2], [1], [3], [4], [0, 1, 2, 4], [0, 1, 2, 3, 4]]
        kinds = product([8, 16], [(0, 1), (4, 2), (2, 3), (6, 4)], mixes, [3, 40, 9000])
        for i, (bits, (colour_type, channels), mix, widest) in enumerate(kinds):
            width, height = int(draw.integers(1, widest)), int(draw.integers(1, 50))
            lines = draw.integers(0, 256, (height, 1 + width * channels * bits // 8), np.uint8)
            lines[:, 0] = draw.choice(mix, height)
            Path(f"in/{i}.png").write_bytes(png_of_lines(width, height, bits, colour_type, lines))
        self.clfilter("apply", "in", "-f", "copy", "-o", "out/", "--compression=0")
        for path in Path("in").iterdir():
            self.equal(read(f"out/{path.name}"), read(str(path)))

    def test_deflated_strips_and_tiles(self):
        draw = np.random.default_rng(2)
        Path("in").mkdir()
        layouts = [{"rowsperstrip": 7}, {"tile": (16, 32)}]
        kinds = product(["u1", "<u2", ">u2"], [1, 3, 4, 5], [False, True], layouts, [False, True])
        for i, (dtype, samples, predictor, layout, planar) in enumerate(kinds):
            shape = (samples, 37, 45) if planar else (37, 45, samples)
            tifffile.imwrite(
                f"in/{i}.tif",
                draw.integers(0, 65536, shape).astype(dtype).squeeze(),
                compression="zlib",
                predictor=predictor,
                photometric="minisblack",
                planarconfig=None if samples == 1 else "separate" if planar else "contig",
                **layout,
            )
        self.clfilter("apply", "in", "-f", "copy", "-o", "out/", "--compression=0")
        for path in Path("in").iterdir():
            self.equal(tifffile.imread(f"out/{path.name}"), tifffile.imread(path))
