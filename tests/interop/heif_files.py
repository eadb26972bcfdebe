"""Makes HEIC and AVIF files item by item, as phones do, and takes them apart."""

import struct
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from support import read, tool

ALPHA = b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha"
XMP = b"application/rdf+xml"


def box(kind, *parts):
    body = b"".join(parts)
    return struct.pack(">I", len(body) + 8) + kind + body


def full_box(kind, *parts, version=0, flags=0):
    return box(kind, struct.pack(">I", version << 24 | flags), *parts)


def size_of(width, height):
    return full_box(b"ispe", struct.pack(">II", width, height))


def codes(primaries=1, curve=13, matrix=6, full=True):
    return box(b"colr", b"nclx", struct.pack(">HHHB", primaries, curve, matrix, full << 7))


def crop(left, top, width, height, whole):
    """`whole` is the width and the height that it cuts from."""
    across, down = 2 * left + width - whole[0], 2 * top + height - whole[1]
    return box(b"clap", struct.pack(">8i", width, 1, height, 1, across, 2, down, 2))


def turn(quarters):
    return box(b"irot", bytes([quarters]))


def mirror(axis):
    return box(b"imir", bytes([axis]))


@dataclass
class Item:
    kind: bytes
    data: bytes
    properties: list = field(default_factory=list)
    links: dict = field(default_factory=dict)  # To items by their numbers, from 1.
    content_type: bytes = b""
    shown: bool = False  # The first item always is.

    def having(self, *properties, **links):
        linked = self.links | {kind.encode(): to for kind, to in links.items()}
        return Item(self.kind, self.data, [*self.properties, *properties], linked)

    def property(self, kind):
        """The body of the first, or None."""
        return next((each[8:] for each in self.properties if each[4:8] == kind), None)

    def serving_as(self, role, to):
        return self.having(full_box(b"auxC", role + b"\0"), auxl=to)


def number(data, at, size):
    return int.from_bytes(data[at : at + size], "big")


def boxes_in(data):
    while data:
        yield data[4:8], data[8 : number(data, 0, 4)]
        data = data[number(data, 0, 4) :]


def items_of(data):
    """By their numbers. It takes only the short forms of the boxes."""
    meta = dict(boxes_in(dict(boxes_in(data))[b"meta"][4:]))
    items = {}
    for _, entry in boxes_in(meta[b"iinf"][6:]):
        content_type = [*entry[12:].split(b"\0"), b""][1]
        items[number(entry, 4, 2)] = Item(entry[8:12], b"", content_type=content_type)
    places, at = meta[b"iloc"], 8
    method_size, base_size = 2 * places[0], places[5] >> 4
    while at < len(places):
        source = meta[b"idat"] if number(places, at + 2, method_size) else data
        item, at = items[number(places, at, 2)], at + 4 + method_size
        start = number(places, at, base_size) + number(places, at + base_size + 2, 4)
        at += base_size + 10
        item.data = source[start : start + number(places, at - 4, 4)]
    lists = dict(boxes_in(meta[b"iprp"]))
    properties = [box(*each) for each in boxes_in(lists[b"ipco"])]
    uses = lists[b"ipma"][8:]
    while uses:
        indexes = uses[3 : 3 + uses[2]]
        items[number(uses, 0, 2)].properties = [properties[(i & 127) - 1] for i in indexes]
        uses = uses[3 + uses[2] :]
    for kind, link in boxes_in(meta.get(b"iref", b"")[4:]):
        to = [number(link, at, 2) for at in range(4, len(link), 2)]
        items[number(link, 0, 2)].links[kind] = to
    return items


def lone_item(path):
    """With only its settings and its size."""
    item = items_of(Path(path).read_bytes())[1]
    kept = [each for each in item.properties if each[4:8] in (b"hvcC", b"av1C", b"ispe")]
    return Item(item.kind, item.data, kept)


def coded(picture):
    """As HEVC. Its sides must be even, and at least 64."""
    with tempfile.TemporaryDirectory() as folder:
        picture.save(f"{folder}/a.png")
        options = ["-q", "90", "-p", "preset=ultrafast"]
        tool("heif-enc", *options, "-o", f"{folder}/a.heic", f"{folder}/a.png")
        return lone_item(f"{folder}/a.heic")


def write_planes(path, planes, bits, full):
    height, width = planes[0].shape
    chroma = (
        "mono"
        if len(planes) == 1
        else {1: "444", 2: "422", 4: "420"}[round(planes[0].size / planes[1].size)]
    )
    depth = "" if bits == 8 else f"{'' if chroma == 'mono' else 'p'}{bits}"
    head = f"YUV4MPEG2 W{width} H{height} F25:1 Ip A0:0 C{chroma}{depth}"
    head += f" XCOLORRANGE={'FULL' if full else 'LIMITED'}\nFRAME\n"
    samples = (plane.astype("u1" if bits == 8 else "<u2").tobytes() for plane in planes)
    Path(path).write_bytes(head.encode() + b"".join(samples))


def exact_av1(planes, bits=8, full=True, cicp=(1, 13, 6)):
    """The planes without loss. The range and the codes are those in the stream."""
    write_planes("planes.y4m", planes, bits, full)
    options = f"-s 10 --min 0 --max 0 --cicp {'/'.join(map(str, cicp))}"
    tool("avifenc", *options.split(), "planes.y4m", "planes.avif")
    return lone_item("planes.avif")


def exact_hevc(planes, bits=8, full=True, cicp=(1, 13, 6)):
    """The same. The data begins with x265's note of its options."""
    write_planes("planes.y4m", planes, bits, full)
    settings = "lossless=1:colorprim={}:transfer={}:colormatrix={}".format(*cicp)
    settings += f":range={'full' if full else 'limited'}"
    options = f"-c:v libx265 -preset ultrafast -x265-params {settings}"
    tool("ffmpeg", "-y", "-i", "planes.y4m", *options.split(), "planes.mp4")
    video = Path("planes.mp4").read_bytes()
    at = video.rindex(b"hvcC") - 4
    properties = [video[at : at + number(video, at, 4)], size_of(*planes[0].shape[::-1])]
    return Item(b"hvc1", dict(boxes_in(video))[b"mdat"], properties)


def exact_rgb(pixels, coder=exact_av1):
    return coder([pixels[..., c] for c in (1, 2, 0)], cicp=(1, 13, 0))


def container(items, brands=b"", stray=b"", groups=b""):
    """The first item is the picture. The `stray` bytes follow the items' data."""
    properties = list(dict.fromkeys(each for item in items for each in item.properties))

    def meta(start):
        entries, places, uses, links = [], [], [], []
        for n, item in enumerate(items, 1):
            entry = struct.pack(">HH4sx", n, 0, item.kind)
            entry += item.content_type + b"\0" if item.content_type else b""
            entries.append(full_box(b"infe", entry, version=2, flags=n > 1 and not item.shown))
            if item.data:
                places.append(struct.pack(">HHHII", n, 0, 1, start, len(item.data)))
            start += len(item.data)
            indexes = [
                properties.index(each) + 1 | (each[4:8] in ESSENTIAL) << 7
                for each in item.properties
            ]
            uses.append(struct.pack(">HB", n, len(indexes)) + bytes(indexes))
            for kind, to in item.links.items():
                links.append(box(kind, struct.pack(f">HH{len(to)}H", n, len(to), *to)))
        count = struct.pack(">H", len(items))
        return full_box(
            b"meta",
            full_box(b"hdlr", bytes(4), b"pict", bytes(13)),
            full_box(b"pitm", b"\0\1"),
            full_box(b"iloc", b"\x44\0", struct.pack(">H", len(places)), *places),
            full_box(b"iinf", count, *entries),
            full_box(b"iref", *links),
            box(b"iprp", box(b"ipco", *properties), full_box(b"ipma", bytes(2), count, *uses)),
            box(b"grpl", groups) if groups else b"",
        )

    brand = b"avif" if any(item.kind == b"av01" for item in items) else b"heic"
    head = box(b"ftyp", brand, bytes(4), b"mif1", brand, brands)
    data = box(b"mdat", *(item.data for item in items), stray)
    return head + meta(len(head + meta(0)) + 8) + data


# The last stands for a property that is yet to be defined.
ESSENTIAL = (b"hvcC", b"av1C", b"clap", b"irot", b"imir", b"must")


def grid_of(rows, columns, size, first=2):
    """Its tiles are the items from number `first` on."""
    data = struct.pack(">2xBBHH", rows - 1, columns - 1, *size)
    return Item(b"grid", data, [size_of(*size)], {b"dimg": range(first, first + rows * columns)})


def exif_item(block):
    return Item(b"Exif", b"\0\0\0\6" + block, links={b"cdsc": [1]})


def xmp_item(packet, about=1):
    return Item(b"mime", packet, links={b"cdsc": [about]}, content_type=XMP)


def phone_items(picture, tile, quarters=0, icc=None, exif=None):
    """`picture` is as stored, and is shown turned anticlockwise by `quarters`."""
    columns, rows = (-(-side // tile) for side in picture.size)
    corners = [(x * tile, y * tile) for y in range(rows) for x in range(columns)]
    tiles = [coded(picture.crop((x, y, x + tile, y + tile))) for x, y in corners]
    profile = [box(b"colr", b"prof", icc)] if icc else []
    grid = grid_of(rows, columns, picture.size).having(*profile, turn(quarters))
    return [grid, *tiles, *([exif_item(exif.tobytes())] if exif else [])]


def gain_map(picture, to):
    return coded(picture).serving_as(b"urn:com:apple:photo:2020:aux:hdrgainmap", to)


def smooth(channels, dtype, width=130, height=66):
    y, x = np.indices((height, width)) / [[[height]], [[width]]]
    planes = [0.1 + 0.8 * x, 0.9 - 0.7 * y, 0.2 + 0.6 * x * y, 0.3 + 0.7 * y]
    return (np.dstack(planes[:channels]) * np.iinfo(dtype).max).astype(dtype)


def by_libavif(source, name, options):
    tool("avifenc", "-s", "10", *options.split(), source, name)
    return Path(name).read_bytes()


def decoded_by_libavif(name):
    tool("avifdec", "-u", "bilinear", name, "theirs.png")
    return read("theirs.png")
