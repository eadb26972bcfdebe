"""Builds BMP, GIF and TGA files of the kinds that Pillow and FFmpeg cannot write."""

import struct
from pathlib import Path

import numpy as np
from support import Case, read


def bmp(width, height, bits, data, size=40, coding=0, extra=b"", table=b"", colours=0):
    """`extra` is the header from its byte 40 on, and `table` lies between it and the pixels."""
    if size == 12:
        info = struct.pack("<I4H", size, width, height, 1, bits)
    else:
        fields = (size, width, height, 1, bits, coding, len(data), 0, 0, colours, 0)
        info = (struct.pack("<I2i2H6I", *fields) + extra).ljust(size, b"\0")[:size]
    start = 14 + size + len(table)
    return b"BM" + struct.pack("<3I", start + len(data), 0, start) + info + table + data


def bmp_rows(values, bits):
    """From the bottom up, and padded."""
    rows = []
    for row in values[::-1].tolist():
        if bits < 8:
            digits = "".join(f"{value:0{bits}b}" for value in row)
            rows.append(np.packbits([int(digit) for digit in digits]).tobytes())
        else:
            rows.append(b"".join(value.to_bytes(bits // 8, "little") for value in row))
    return b"".join(row + bytes(-len(row) % 4) for row in rows)


def bmp_palette(colours, entry_size=4):
    return b"".join(bytes(colour[::-1]).ljust(entry_size, b"\0") for colour in colours.tolist())


def chain(data):
    pieces = [data[at : at + 255] for at in range(0, len(data), 255)]
    return b"".join(bytes([len(piece)]) + piece for piece in pieces) + b"\0"


def lzw(indices, root=2, clear=True, end=True):
    """It never clears a full table."""
    table = {(i,): i for i in range(1 << root)}
    free = (1 << root) + 2
    codes = [(1 << root, root + 1)] * clear
    string = ()
    for index in [*map(int, indices), None]:
        if (*string, index) not in table:
            codes.append((table[string], min((free - 1).bit_length(), 12)))
            if free < 4096:
                table[(*string, index)] = free
                free += 1
            string = ()
        string = (*string, index)
    codes += [((1 << root) + 1, min((free - 1).bit_length(), 12))] * end
    digits = "".join(f"{code:0{width}b}" for code, width in reversed(codes))
    return bytes([root]) + chain(int(digits, 2).to_bytes((len(digits) + 7) // 8, "little"))


def gif_palette(colours):
    flags = 0 if colours is None else 0x80 | len(colours).bit_length() - 2
    return flags, b"" if colours is None else colours.tobytes()


def gif_frame(indices, left=0, top=0, colours=None, disposal=0, clear_index=None, data=None):
    flags, palette = gif_palette(colours)
    control = bytes([disposal << 2 | (clear_index is not None), 0, 0, clear_index or 0])
    place = struct.pack("<4HB", left, top, *indices.shape[::-1], flags)
    return b"!\xf9" + chain(control) + b"," + place + palette + (data or lzw(indices.ravel()))


def gif(width, height, colours, *blocks):
    flags, palette = gif_palette(colours)
    screen = struct.pack("<2H3B", width, height, flags, 0, 0)
    return b"GIF89a" + screen + palette + b"".join(blocks) + b";"


def tga(width, height, kind, bits, data, flags=0x20, palette=(0, 0, 0, b""), name=b""):
    """A palette is its first index, its length, its bits and its bytes."""
    *fields, entries = palette
    header = (len(name), bool(entries), kind, *fields, 0, 0, width, height, bits, flags)
    return struct.pack("<3B2HB4H2B", *header) + name + entries + data


def with_tga_footer(file, alpha_type, fields=(), developer=b""):
    """`fields` are the offsets and bytes of other parts of the extension area."""
    area = bytearray(struct.pack("<H492xB", 495, alpha_type))
    for offset, value in fields:
        area[offset : offset + len(value)] = value
    directory = len(file) + 495 + len(developer) if developer else 0
    if developer:
        area += developer + struct.pack("<2H2I", 1, 7, len(file) + 495, len(developer))
    return file + area + struct.pack("<2I", len(file), directory) + b"TRUEVISION-XFILE.\0"


class BytesCase(Case):
    def messages(self, data, *options, status=0, output="out.png"):
        Path("in").write_bytes(data)
        return self.copy("in", output, *options, status=status)

    def gives(self, data, expected, *options, warning=None, tolerance=0):
        messages = self.messages(data, *options)
        self.assertIn(warning, messages) if warning else self.assertEqual(messages, "")
        self.same(read("out.png"), expected, tolerance)

    def refused(self, data, cause):
        self.assertIn(cause, self.messages(data, status=1, output="never.png"))
        self.assertFalse(Path("never.png").exists())

    def loses(self, data, extension, what, chain="copy"):
        """It is a warning with -o, and a refusal in place."""
        self.assertIn(what, self.messages(data))
        path = Path("own." + extension)
        path.write_bytes(data)
        done = self.clfilter("apply", path, "-f", chain, "--in-place", status=1)
        self.assertIn(what, done.stderr)
        self.assertEqual(path.read_bytes(), data)
