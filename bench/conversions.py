"""A folder and one large file, flipped from each common format into each."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import workload
from results import OURS, Row, disagreement, take_turns, wall_clock

CORES = len(os.sched_getaffinity(0))
FORMATS = ("jpg", "png", "tif", "webp")
# A peer whose files are larger than this, against clfilter's, has done other work.
LIKE_SIZE = 1.15


def save_in_pillow(picture: Image.Image, target: Path) -> None:
    options: dict[str, dict[str, object]] = {
        ".png": {"compress_level": 1},
        ".tif": {"compression": "tiff_adobe_deflate", "tiffinfo": {317: 2}},
    }
    picture.save(target, **options.get(target.suffix, {"quality": 90}))


def pillow(source: Path, target: Path) -> None:
    save_in_pillow(Image.open(source).transpose(Image.Transpose.FLIP_LEFT_RIGHT), target)


def opencv(source: Path, target: Path) -> None:
    options = {
        ".jpg": [cv2.IMWRITE_JPEG_QUALITY, 90],
        ".tif": [cv2.IMWRITE_TIFF_COMPRESSION, 8],
        ".webp": [cv2.IMWRITE_WEBP_QUALITY, 90],
    }
    cv2.imwrite(str(target), cv2.flip(cv2.imread(str(source)), 1), options.get(target.suffix, []))


def libvips(source: Path, target: Path) -> None:
    options = {
        ".jpg": "Q=90,subsample-mode=on",
        ".png": "compression=1,filter=up",
        ".tif": "compression=deflate,level=1",
        ".webp": "Q=90",
    }
    line = ["vips", "flip", f"{source}[access=sequential]", f"{target}[{options[target.suffix]}]"]
    subprocess.run([*line, "horizontal"], check=True)


def measure(clfilter: str, title: str, inputs: Path, form: str, rounds: int) -> Row:
    files, out = sorted(inputs.iterdir()), inputs.with_name("out")

    def clear() -> None:
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()

    def on_all_cores(one: Callable[[Path, Path], None]) -> None:
        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(lambda file: one(file, out / f"{file.stem}.{form}"), files))

    line = [clfilter, "apply", "-q", str(inputs), "-f", "flip", "--format", form, "-o", f"{out}/"]
    line += ["--quality", "90"] if form == "webp" else []
    peers = {"OpenCV": opencv, "Pillow": pillow}
    peers |= {"libvips": libvips} if shutil.which("vips") else {}
    timers = {OURS: wall_clock(partial(subprocess.run, line, check=True))}
    timers |= {name: wall_clock(partial(on_all_cores, one)) for name, one in peers.items()}

    row, results = Row(f"{title}, {files[0].suffix[1:]} to {form}"), {}
    for name, timer in list(timers.items()):
        clear()
        taken = timer()
        first = out / f"{files[0].stem}.{form}"
        results[name] = (np.array(Image.open(first)), first.stat().st_size)
        ratio = results[name][1] / results[OURS][1]
        fault = disagreement(results[OURS][0], results[name][0], 0 if form in "png tif" else 2)
        if fault or ratio > LIKE_SIZE:
            row.notes.append(
                f"{name} left out: {fault or f'{ratio:.2f}x the size'}, {taken:.0f} ms"
            )
            del timers[name]
        elif name != OURS:
            row.times[name] = [taken]
    clear()
    row.times = {OURS: [timers[OURS]()], **row.times}
    take_turns(row, timers, rounds - 1, clear)
    print(
        row.work,
        *(f"{who} {row.cell(who)}" for who in row.times),
        *row.notes,
        sep="; ",
        file=sys.stderr,
    )
    return row


def measure_all(clfilter: str, pattern: str, folder: Path, rounds: int) -> list[Row]:
    rows = []
    count = max(2 * CORES, 8)
    for title, size, files in (
        (f"{count} files of 3 MP", (2000, 1500), count),
        ("one of 12 MP", (4000, 3000), 1),
    ):
        picture = workload.mosaic(*size, 0)
        for source in FORMATS:
            inputs = folder / "in"
            shutil.rmtree(inputs, ignore_errors=True)
            inputs.mkdir()
            save_in_pillow(picture, inputs / f"000.{source}")
            for i in range(1, files):
                shutil.copyfile(inputs / f"000.{source}", inputs / f"{i:03}.{source}")
            rows += [
                measure(clfilter, title, inputs, form, rounds)
                for form in FORMATS
                if re.search(pattern, f"{title}, {source} to {form}")
            ]
    return rows
