"""Folders and stacks that leave the road from JPEG to JPEG, with clfilter's default options."""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import workload
from results import OURS, Picture, Row, attempt, disagreement, take_turns, wall_clock

TEXTBOOK = Path(__file__).resolve().parent.parent / "kernels/examples/textbook.cl"
SQUARE = "-f resize:short=256:bilinear -f crop:size=224x224"
THREE_SIZES = """-f thumbnail:1600x1600 -f save:suffix=-large -f thumbnail:800x800
    -f save:suffix=-small -f thumbnail:256x256"""
DISTINCT = 16
# What takes longer is timed only once.
TIMED_ONCE_MS = 8000


def make_folder(size: tuple[int, int], count: int, suffix: str, folder: Path) -> None:
    folder.mkdir()
    paths = [folder / f"{i:05}{suffix}" for i in range(count)]
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(workload.photograph, size), range(DISTINCT), paths))
    for i in range(DISTINCT, count):
        shutil.copyfile(paths[i % DISTINCT], paths[i])


def make_stack(planes: int, folder: Path) -> None:
    """As a microscope gives it: 12 bits with shot noise, not compressed."""
    chance = np.random.default_rng(0)
    light = [np.array(workload.mosaic(2048, 2048, i).convert("L")) * 12.0 + 100 for i in range(4)]
    pages = [Image.fromarray(chance.poisson(page).astype(np.uint16)) for page in light]
    folder.mkdir()
    rest = [pages[i % 4] for i in range(1, planes)]
    pages[0].save(folder / "00000.tif", save_all=True, append_images=rest)


@dataclass(frozen=True)
class Road:
    title: str
    inputs: Callable[[Path], None]
    words: str  # After the program's name. IN and OUT are folders.
    peers: tuple[str, ...] = ()  # Of road_peers.py.


def roads(on_gpu: bool) -> list[Road]:
    scale = 1 if on_gpu else 25
    jpegs = partial(make_folder, (2000, 1500), 1000 // scale, ".jpg")
    pngs = partial(make_folder, (2000, 1500), 500 // scale, ".png")
    small = partial(make_folder, (500, 400), 20000 // scale, ".jpg")
    large = partial(make_folder, (4000, 3000), 500 // scale, ".jpg")
    planes = 256 if on_gpu else 16
    to_png = "apply IN -f laplacian --format png -o OUT"
    return [
        Road(f"Laplacian of {1000 // scale} JPEGs of 3 MP, to PNG", jpegs, to_png, ("OpenCV",)),
        Road("`stats` of those JPEGs", jpegs, "stats IN --csv"),
        Road("those JPEGs through `textbook.cl`", jpegs, f"apply IN -f {TEXTBOOK} -o OUT"),
        Road(f"Laplacian of {500 // scale} PNGs of 3 MP, to PNG", pngs, to_png, ("OpenCV",)),
        Road(
            f"{20000 // scale} JPEGs of 500x400 to one `.npy` of 224x224",
            small,
            f"apply IN {SQUARE} --join -o OUT00000.npy",
            ("Pillow", "torchvision") if on_gpu else ("Pillow",),
        ),
        Road(
            f"`gaussian:2` of a 16-bit TIFF of {planes} x 2048x2048",
            partial(make_stack, planes),
            "apply IN -f gaussian:2 -o OUT",
        ),
        Road(
            f"{500 // scale} JPEGs of 12 MP to thumbnails",
            large,
            "apply IN -f thumbnail:256x256 -o OUT",
        ),
        Road("the same to three sizes", large, f"apply IN {THREE_SIZES} -o OUT"),
    ]


def first_picture(out: Path) -> Picture | None:
    path = next(out.glob("00000.*"), None)
    if path and path.suffix == ".npy":
        return np.array(np.load(path, mmap_mode="r")[0])
    return np.array(Image.open(path)) if path else None


def time_peer(line: list[str]) -> float:
    """A peer prints its own time, which leaves out its imports and its start."""
    return float(subprocess.check_output(line))


def measure(builds: dict[str, str], road: Road, inputs: Path, out: Path, rounds: int) -> Row:
    def clear() -> None:
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()

    words = [w.replace("IN", str(inputs)).replace("OUT", f"{out}/") for w in road.words.split()]
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    timers = {name: wall_clock(partial(run, [build, *words])) for name, build in builds.items()}
    for peer in road.peers:
        script = Path(__file__).with_name("road_peers.py")
        timers[peer] = partial(
            time_peer, [sys.executable, str(script), peer, str(inputs), str(out)]
        )

    row, sizes, ours = Row(road.title), [], None
    for name, timer in list(timers.items()):
        clear()
        taken = attempt(name, timer)
        fault = "it cannot run" if taken is None else None
        picture = first_picture(out)
        ours = picture if name == OURS else ours
        if not fault and ours is not None and picture is not None:
            # torchvision's decoder and its filter are both its own.
            fault = disagreement(ours, picture, {"torchvision": 3, "Pillow": 1}.get(name, 0))
        if fault:
            row.notes.append(f"{name} left out: {fault}")
            del timers[name]
            continue
        if taken and taken > TIMED_ONCE_MS:
            row.times[name] = [taken]
            del timers[name]
        if picture is not None and name != "torchvision":
            sizes.append(f"{name} {sum(p.stat().st_size for p in out.iterdir()) / 1e6:.1f}")
    row.times = {OURS: [], **row.times}
    take_turns(row, timers, rounds, clear)
    row.notes += [f"MB written: {', '.join(sizes)}"] if sizes else []
    return row


def measure_all(
    builds: dict[str, str], on_gpu: bool, pattern: str, folder: Path, rounds: int
) -> list[Row]:
    rows, made = [], None
    for road in (road for road in roads(on_gpu) if re.search(pattern, road.title)):
        if road.inputs is not made:
            shutil.rmtree(folder / "in", ignore_errors=True)
            road.inputs(folder / "in")
            made = road.inputs
        rows.append(measure(builds, road, folder / "in", folder / "out", rounds))
        times = [f"{who} {rows[-1].cell(who)}" for who in rows[-1].times]
        print(road.title, *times, *rows[-1].notes, sep="; ", file=sys.stderr)
    return rows
