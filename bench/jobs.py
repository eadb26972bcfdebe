"""The cookbook's jobs for a phone's folder and for a data set, against Pillow and libvips."""

import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

import workload
from results import OURS, Picture, Row, attempt, disagreement, take_turns, wall_clock

PHONE = """-f thumbnail:1600x1600 -f srgb -f keep:large -f save:suffix=-large -f thumbnail:800x800
    -f save:suffix=-small -f use:@large -f thumbnail:cover=256x256 --format webp --quality 80
    --strip-location"""
SQUARE = "-f rgb -f resize:short=256:bilinear -f crop:size=224x224 --depth 8"
JOBS = {
    "phone": ("12 files of a phone to WebP in three sizes", PHONE),
    "tree": ("1000 JPEGs of about 500x375 to PNGs of 224x224", f"{SQUARE} --format png"),
    "array": ("the same to one .npy", f"{SQUARE} --join"),
}


def display_p3(clfilter: str, folder: Path) -> bytes:
    """A TIFF gets a profile in place of a PNG's cICP chunk."""
    with open(folder / "p3.png", "wb") as file:
        Image.new("RGB", (1, 1)).save(file, "PNG")
        file.seek(-12, 2)
        PngImagePlugin.putchunk(file, b"cICP", bytes([12, 13, 0, 1]))
        PngImagePlugin.putchunk(file, b"IEND", b"")
    subprocess.run([clfilter, "apply", folder / "p3.png", "-o", folder / "p3.tif"], check=True)
    return bytes(Image.open(folder / "p3.tif").info["icc_profile"])


def make_phone_folder(folder: Path, profile: bytes) -> None:
    """6 JPEGs and 3 HEICs of 12 MP in Display P3, 2 screenshots, and a logo with alpha."""
    for i in range(9):
        exif = Image.Exif()
        exif[274] = 6 if i % 2 and i < 6 else 1
        path = folder / f"{i}.jpg"
        workload.mosaic(4032, 3024, i).save(path, quality=90, icc_profile=profile, exif=exif)
        if i >= 6:
            encode = ["heif-enc", "-q", "50", "-p", "preset=fast", "-o", f"{folder}/{i}.heic"]
            subprocess.run([*encode, path], check=True, capture_output=True)
            path.unlink()
    for i in (9, 10):
        screen = Image.new("RGB", (1170, 2532), "white")
        screen.paste(workload.mosaic(1100, 900, i), (35, 300))
        screen.save(folder / f"{i}.png")
    logo = workload.mosaic(800, 600, 11)
    logo.putalpha(Image.radial_gradient("L").resize(logo.size))
    logo.save(folder / "11.png")


def make_data_set(folder: Path) -> None:
    for i in range(1000):
        if i < 40:
            size = [(500, 375), (375, 500), (500, 333), (640, 480)][i % 4]
            workload.photograph((size[0] - i, size[1]), i, folder / f"{i:04}.jpg")
        else:
            shutil.copyfile(folder / f"{i % 40:04}.jpg", folder / f"{i:04}.jpg")


def samples_of(job: str, out: Path) -> list[Picture]:
    if job == "array":
        return list(np.load(out / "data.npy")[:8])
    names = [f"{i}-large.webp" for i in (1, 6, 9)] if job == "phone" else ["0000.png", "0001.png"]
    return [np.array(Image.open(out / name)) for name in names]


def measure(clfilter: list[str], peer_python: str, job: str, folder: Path) -> Row:
    inputs = folder / "in"
    inputs.mkdir()
    if job == "phone":
        make_phone_folder(inputs, display_p3(clfilter[0], folder))
    else:
        make_data_set(inputs)
    title, options = JOBS[job]
    output = f"{folder / OURS}/{'data.npy' if job == 'array' else ''}"
    lines = {
        OURS: [
            clfilter[0],
            "apply",
            *clfilter[1:],
            "-q",
            str(inputs),
            *options.split(),
            "-o",
            output,
        ]
    }
    peer = [peer_python, str(Path(__file__).with_name("job_peers.py"))]
    for name in ("Pillow", "libvips"):
        lines[name] = [*peer, name, job, str(folder / name), *sorted(map(str, inputs.iterdir()))]

    row, timers = Row(title), {}
    for name, line in lines.items():
        (folder / name).mkdir()
        timer = wall_clock(partial(subprocess.run, line, check=True))
        if attempt(name, timer) is None:
            row.notes.append(f"{name} cannot run")
            continue
        pairs = zip(samples_of(job, folder / OURS), samples_of(job, folder / name), strict=True)
        # Two lossy codings of nearly one picture differ by a few levels.
        faults = [
            fault for pair in pairs if (fault := disagreement(*pair, 4 if job == "phone" else 2))
        ]
        if faults:
            row.notes.append(f"{name} left out: {faults[0]}")
        else:
            timers[name] = timer
    take_turns(row, timers, 5)
    print(f"{title}: {row.cell(OURS)} ms", file=sys.stderr)
    return row
