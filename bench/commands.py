"""Whole commands, from file to file, with warm caches."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import nvjpeg
import opencv_peer
import workload
from results import OURS, Row, attempt, disagreement, take_turns, wall_clock

CORES = len(os.sched_getaffinity(0))
LAPLACIAN = ["laplacian"]
CHAIN = ["median:1", "unsharp", "resize:scale=0.5:method=area"]

# Filters the files into the folder, under their own names.
Tool = Callable[[list[Path], Path], object]


@dataclass
class Work:
    title: str
    filters: list[str]
    size: tuple[int, int]
    count: int = 1
    suffix: str = ".jpg"
    rounds: int = 5
    # Writes picture number i, of about this size.
    draw: Callable[[tuple[int, int], int, Path], object] = workload.photograph

    def make_files(self, folder: Path) -> list[Path]:
        """Up to 40 are different pictures; more are copies of those."""
        folder.mkdir()
        files = [folder / f"{i:04}{self.suffix}" for i in range(self.count)]
        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(partial(self.draw, self.size), range(40), files))
        for i in range(40, self.count):
            shutil.copyfile(files[i % 40], files[i])
        return files


def on_all_cores(one: Callable[[Path, Path], object]) -> Tool:
    def run(files: list[Path], out: Path) -> None:
        with ThreadPoolExecutor(CORES) as pool:
            list(pool.map(lambda file: one(file, out / file.name), files))

    return run


def clfilter_command(clfilter: list[str], work: Work, files: list[Path], out: Path) -> list[str]:
    filters = [word for name in work.filters for word in ("-f", name)]
    return [
        clfilter[0],
        "apply",
        *clfilter[1:],
        "-q",
        str(files[0].parent),
        *filters,
        "-o",
        f"{out}/",
    ]


def opencv_tool(work: Work) -> Tool:
    """In this process, so its start-up is not counted."""
    operations = {**opencv_peer.operations(), CHAIN[-1]: opencv_peer.shrink(0.5)}

    def one(source: Path, target: Path) -> None:
        image = cv2.imread(str(source))
        for name in work.filters:
            image = operations[name](image, None)
        cv2.imwrite(
            str(target), image, [cv2.IMWRITE_JPEG_QUALITY, 90] if work.suffix == ".jpg" else []
        )

    return on_all_cores(one)


def vips_tool(work: Work, folder: Path) -> Tool:
    """Its command line runs one operation, so a chain passes through its uncompressed format."""
    (folder / "edges.mat").write_text("3 3\n-1 -1 -1\n-1 8 -1\n-1 -1 -1\n")
    bell = np.exp(-0.5 * np.arange(-3, 4) ** 2)
    mask = -np.rint(np.outer(bell, bell) / bell.sum() ** 2 * 1024)
    scale = -mask.sum()
    mask[3, 3] += 2 * scale
    np.savetxt(folder / "unsharp.mat", mask, "%d", header=f"7 7 {scale:.0f}", comments="")
    steps = {
        "laplacian": ["conv", str(folder / "edges.mat"), "--precision", "integer"],
        CHAIN[0]: ["rank", "3", "3", "4"],
        CHAIN[1]: ["conv", str(folder / "unsharp.mat"), "--precision", "integer"],
        CHAIN[2]: ["shrink", "2", "2"],
    }
    options = "[Q=90,subsample-mode=on]" if work.suffix == ".jpg" else "[compression=1]"

    def one(source: Path, target: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            names = [
                str(source),
                *(f"{scratch}/{i}.v" for i in range(len(work.filters) - 1)),
                f"{target}{options}",
            ]
            for i, name in enumerate(work.filters):
                subprocess.run(
                    ["vips", steps[name][0], names[i], names[i + 1], *steps[name][1:]], check=True
                )

    return on_all_cores(one)


def magick_tool(program: str, work: Work) -> Tool:
    options = (
        ["-quality", "90", "-sampling-factor", "2x2"]
        if work.suffix == ".jpg"
        else ["-quality", "14"]
    )
    mask = ["-morphology", "Correlate", "3x3: -1,-1,-1 -1,8,-1 -1,-1,-1"]
    return on_all_cores(
        lambda source, target: subprocess.run(
            [program, source, *mask, *options, target], check=True
        )
    )


def peak_mib(command: list[str]) -> float:
    """Through GNU time, since a child of this process would count this process's memory too."""
    return (
        int(
            subprocess.run(
                ["time", "-f", "%M", *command], check=True, capture_output=True
            ).stderr.split()[-1]
        )
        / 1024
    )


def objection(name: str, work: Work, names: list[str], folder: Path, row: Row) -> str | None:
    """Why what `name` wrote is not the same work as ours."""
    first, theirs = (np.array(Image.open(folder / who / names[-1])) for who in (OURS, name))
    if name == nvjpeg.NAME:
        # It smooths chroma and rounds in its own way, and the Laplacian magnifies that.
        decibels = cv2.PSNR(first, theirs)
        row.notes.append(
            f"its picture is {decibels:.0f} dB from ours"
            if decibels < 100
            else "its picture is ours"
        )
        return None if decibels >= 30 else "another picture"
    if name.startswith(OURS) and work.suffix == ".jpg":
        same = all(
            (folder / name / file).read_bytes() == (folder / OURS / file).read_bytes()
            for file in names
        )
        # Only the Laplacian is exact on every device.
        return (
            disagreement(first, theirs, 1.5) if same or work.filters != LAPLACIAN else "other bytes"
        )
    # A JPEG encoder turns a difference of one level into a few.
    return disagreement(first, theirs, 1.5 if work.suffix == ".jpg" else 0)


def measure(ours: dict[str, list[str]], work: Work, folder: Path, nvidia: Path | None) -> Row:
    """`nvidia` is the program that nvjpeg.py builds."""
    files = work.make_files(folder / "in")

    def tool_of(clfilter: list[str]) -> Tool:
        return lambda files, out: subprocess.run(
            clfilter_command(clfilter, work, files, out), check=True
        )

    tools = {name: tool_of(clfilter) for name, clfilter in ours.items()}
    if shutil.which("vips"):
        tools["libvips"] = vips_tool(work, folder)
    tools["OpenCV"] = opencv_tool(work)
    magick = shutil.which("magick") or shutil.which("convert-im6")
    if magick and work.filters == LAPLACIAN and work.count == 1:
        tools["ImageMagick"] = magick_tool(magick, work)

    row = Row(work.title)
    if nvidia and work.filters == LAPLACIAN and work.suffix == ".jpg":
        with tempfile.TemporaryDirectory() as scratch:
            if best := nvjpeg.best_settings(nvidia, files, Path(scratch), CORES):
                tools[nvjpeg.NAME] = partial(best.run, nvidia)
                row.notes.append(f"{nvjpeg.NAME}: {best}")

    timers = {}
    for name, tool in tools.items():
        (folder / name).mkdir()
        timers[name] = wall_clock(partial(tool, files, folder / name))
        # The first release aborts on many runs over mixed sizes.
        if all(attempt(name, timers[name]) is None for _ in range(work.rounds)):
            row.notes.append(f"{name} left out: every run failed")
            del timers[name]
            continue
        if cause := objection(name, work, [file.name for file in files], folder, row):
            row.notes.append(f"{name} left out: {cause}")
            del timers[name]
    # A GPU that has idled for seconds starts about 100 ms later. So that the order of the programs
    # favours none, each follows one that has opened the GPU and ended.
    wake = partial(subprocess.run, [ours[OURS][0], "devices"], check=True, capture_output=True)
    take_turns(row, timers, work.rounds, lambda: wake() if nvidia else None)
    if work.suffix == ".png":
        row.notes.append(
            "MB written: "
            + ", ".join(
                f"{name} {(folder / name / files[0].name).stat().st_size / 1e6:.1f}"
                for name in timers
            )
        )
    if shutil.which("time"):
        row.notes.append(
            f"peak {peak_mib(clfilter_command(ours[OURS], work, files, folder / OURS)):.0f} MiB"
        )
    return row


def first_run(clfilter: list[str], folder: Path) -> Row:
    """With clfilter's and the driver's caches empty."""
    photo = workload.save(workload.mosaic(640, 480, 1), folder / "small.jpg")

    def run() -> None:
        with tempfile.TemporaryDirectory() as cache:
            empty = dict.fromkeys(
                ("CLFILTER_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"), cache
            )
            subprocess.run(
                [*clfilter, "apply", photo, "-f", "laplacian", "-o", f"{cache}/out.jpg"],
                env=os.environ | empty,
                check=True,
            )

    row = Row("first run, cold cache")
    take_turns(row, {OURS: wall_clock(run)}, 3)
    return row
