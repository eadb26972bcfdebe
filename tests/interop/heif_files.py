"""Makes HEIC files as phones do: grids of tiles, turned, with profiles and further items."""

import struct
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from support import tool


def box(kind, *parts):
    body = b"".join(parts)
    return struct.pack(">I", len(body) + 8) + kind + body


def full_box(kind, *parts, version=0, flags=0):
    return box(kind, struct.pack(">I", version << 24 | flags), *parts)


def size_of(width, height):
    return full_box(b"ispe", struct.pack(">II", width, height))


@dataclass
class Item:
    kind: bytes
    data: bytes
    properties: list = field(default_factory=list)
    links: dict = field(default_factory=dict)  # To items by their numbers, from 1.


def coded(picture):
    """Its sides must be even, and at least 64."""
    with tempfile.TemporaryDirectory() as folder:
        picture.save(f"{folder}/a.png")
        tool(
            "heif-enc",
            "-q",
            "90",
            "-p",
            "preset=ultrafast",
            "-o",
            f"{folder}/a.heic",
            f"{folder}/a.png",
        )
        data = Path(folder, "a.heic").read_bytes()
    at = data.index(b"hvcC") - 4
    settings = data[at : at + int.from_bytes(data[at : at + 4], "big")]
    return Item(b"hvc1", data[data.index(b"mdat") + 4 :], [settings, size_of(*picture.size)])


def container(items, brands=b""):
    """The first item is the picture, and the others are hidden."""

    def meta(start):
        entries, places, uses, links, properties = [], [], [], [], []
        for number, item in enumerate(items, 1):
            entry = struct.pack(">HH4sx", number, 0, item.kind)
            entries.append(full_box(b"infe", entry, version=2, flags=number > 1))
            places.append(struct.pack(">HHHII", number, 0, 1, start, len(item.data)))
            start += len(item.data)
            indexes = range(len(properties) + 1, len(properties) + len(item.properties) + 1)
            uses.append(struct.pack(">HB", number, len(indexes)) + bytes(indexes))
            properties += item.properties
            for kind, to in item.links.items():
                links.append(box(kind, struct.pack(f">HH{len(to)}H", number, len(to), *to)))
        count = struct.pack(">H", len(items))
        return full_box(
            b"meta",
            full_box(b"hdlr", bytes(4), b"pict", bytes(13)),
            full_box(b"pitm", b"\0\1"),
            full_box(b"iloc", b"\x44\0", count, *places),
            full_box(b"iinf", count, *entries),
            full_box(b"iref", *links),
            box(b"iprp", box(b"ipco", *properties), full_box(b"ipma", bytes(2), count, *uses)),
        )

    head = box(b"ftyp", b"heic", bytes(4), b"mif1heic", brands)
    return head + meta(len(head + meta(0)) + 8) + box(b"mdat", *(item.data for item in items))


def phone_items(picture, tile, quarters=0, icc=None, exif=None):
    """`picture` is as stored, and is shown turned anticlockwise by `quarters`."""
    columns, rows = (-(-side // tile) for side in picture.size)
    corners = [(x * tile, y * tile) for y in range(rows) for x in range(columns)]
    tiles = [coded(picture.crop((x, y, x + tile, y + tile))) for x, y in corners]
    grid = Item(
        b"grid",
        struct.pack(">2xBBHH", rows - 1, columns - 1, *picture.size),
        [size_of(*picture.size), box(b"irot", bytes([quarters]))],
        {b"dimg": range(2, len(tiles) + 2)},
    )
    if icc:
        grid.properties.insert(0, box(b"colr", b"prof", icc))
    notes = [Item(b"Exif", b"\0\0\0\6" + exif.tobytes(), links={b"cdsc": [1]})] if exif else []
    return [grid, *tiles, *notes]


def gain_map(picture, to):
    item = coded(picture)
    item.properties.append(full_box(b"auxC", b"urn:com:apple:photo:2020:aux:hdrgainmap\0"))
    item.links[b"auxl"] = to
    return item
