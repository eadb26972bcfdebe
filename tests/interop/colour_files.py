"""Makes ICC profiles, and converts by them with LittleCMS through Pillow."""

import io
import struct

import numpy as np
from PIL import ImageCms

D50 = np.array([0.9642, 1, 0.8249])
# Rows of X, Y and Z under D50, for red, green and blue.
P3 = np.array([[0.5151, 0.292, 0.1571], [0.2412, 0.6922, 0.0666], [-0.001, 0.0419, 0.784]])
PROPHOTO = np.array([[0.7977, 0.1352, 0.0313], [0.288, 0.7119, 0.0001], [0, 0, 0.8249]])


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


SRGB_CURVE = (
    b"para" + bytes(4) + b"\0\3\0\0" + fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
)


def power(exponent):
    return b"para" + bytes(8) + fixed(exponent)


def sampled(values):
    points = np.round(np.array(values) * 65535).astype(">u2").tobytes()
    return b"curv" + struct.pack(">4xI", len(values)) + points


def profile(kind, space, connection, tags):
    tags = {b"wtpt": b"XYZ " + bytes(4) + fixed(*D50), **tags}
    table, data = struct.pack(">I", len(tags)), b""
    for name, value in tags.items():
        table += name + struct.pack(">II", 132 + 12 * len(tags) + len(data), len(value))
        data += value + bytes(-len(value) % 4)
    size = struct.pack(">I4x4s", 128 + len(table) + len(data), b"\2\x40\0\0")
    header = size + kind + space + connection + bytes(12) + b"acsp" + bytes(28) + fixed(*D50)
    return header.ljust(128, b"\0") + table + data


def matrix_profile(matrix=P3, curves=(SRGB_CURVE,) * 3):
    tags = {}
    for letter, column, curve in zip((b"r", b"g", b"b"), matrix.T, curves, strict=True):
        tags |= {letter + b"XYZ": b"XYZ " + bytes(4) + fixed(*column), letter + b"TRC": curve}
    return profile(b"mntr", b"RGB ", b"XYZ ", tags)


def grey_profile(exponent):
    return profile(b"mntr", b"GRAY", b"XYZ ", {b"kTRC": power(exponent)})


def table_profile(space, to_xyz, points=9, tags=(b"A2B0",)):
    """`to_xyz` takes rows of samples from 0 to 1."""
    count = 4 if space == b"CMYK" else 3
    grid = np.indices([points] * count).reshape(count, -1).T / (points - 1)
    root = np.cbrt(np.maximum(to_xyz(grid) / D50, 0.009))
    lab = np.c_[
        1.16 * root[:, 1] - 0.16, (root[:, :2] - root[:, 1:]) * (500, 200) / 255 + 128 / 255
    ]
    straight = b"\0\0\xff\xff"
    table = (
        b"mft2"
        + struct.pack(">4xBBBx", count, 3, points)
        + fixed(*np.eye(3).ravel())
        + struct.pack(">HH", 2, 2)
        + straight * count
        + np.round(lab.clip(0, 1) * 65280).astype(">u2").tobytes()
        + straight * 3
    )
    return profile(b"scnr", space, b"Lab ", dict.fromkeys(tags, table))


def press_profile():
    return table_profile(
        b"CMYK",
        lambda ink: ((1 - 0.9 * ink[:, :3]) * (1 - 0.8 * ink[:, 3:])) ** 2 @ P3.T,
        tags=(b"A2B0", b"A2B1"),
    )


def converted(image, icc):
    source, target = ImageCms.ImageCmsProfile(io.BytesIO(icc)), ImageCms.createProfile("sRGB")
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    intent = ImageCms.Intent.RELATIVE_COLORIMETRIC if image.mode == "CMYK" else 0
    black_point_compensation = 0x2000
    flags = black_point_compensation if image.mode == "CMYK" else 0
    return np.array(ImageCms.profileToProfile(image, source, target, intent, mode, flags=flags))


def seen(image):
    """As a viewer that heeds profiles shows it."""
    icc = image.info.get("icc_profile")
    return converted(image, icc) if icc else np.array(image.convert("RGB"))


def encoded(light):
    light = np.clip(light, 0, 1)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
