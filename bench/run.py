"""Runs clfilter and its peers in turn, and prints their times in milliseconds.

A peer whose picture differs from clfilter's is not timed, and one that is not installed is left
out. It needs NumPy, Pillow and OpenCV; for a GPU also CuPy, nvcc, NPP and nvJPEG.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import conversions
import cv2
import floats
import jobs
import roads
import video

import commands
import kernels
import nvjpeg
import opencv_peer
import thumbnails
import workload
from commands import CHAIN, LAPLACIAN, Work
from results import OURS, Row, table

PARTS = [
    "kernels",
    "formats",
    "floats",
    "commands",
    "roads",
    "conversions",
    "thumbnails",
    "jobs",
    "video",
]
BASELINE = f"{OURS}, baseline"


def kernel_rows(ours: dict[str, list[str]], on_gpu: bool, works: list[str]) -> list[Row]:
    peers: dict[str, kernels.Peer] = {"NPP": kernels.npp} if on_gpu else {"OpenCV": kernels.opencv}
    if on_gpu and (device := opencv_peer.opencl_device()):
        print(f"OpenCV's OpenCL path is on {device}\n")
        peers["OpenCV OpenCL"] = kernels.opencv_opencl
    builds = {name: ours[name] for name in (OURS, BASELINE) if name in ours}
    with tempfile.TemporaryDirectory() as folder:
        return [kernels.against_peers(builds, peers, Path(folder), work) for work in works]


def float_rows(clfilter: list[str], on_gpu: bool) -> list[Row]:
    peers: dict[str, kernels.Peer] = {"OpenCV": kernels.opencv}
    if on_gpu and opencv_peer.opencl_device():
        peers["OpenCV OpenCL"] = kernels.opencv_opencl
    with tempfile.TemporaryDirectory() as folder:
        return [floats.against_peers(clfilter, peers, Path(folder), work) for work in floats.WORKS]


def command_rows(ours: dict[str, list[str]], on_gpu: bool, pattern: str) -> list[Row]:
    large, medium = (6000, 4000), (2000, 1500)
    works = [
        Work("24 MP JPEG", LAPLACIAN, large),
        Work("24 MP PNG", LAPLACIAN, large, suffix=".png", rounds=3),
        Work("40 JPEGs of 3 MP", LAPLACIAN, medium, 40),
        Work("the same, median, unsharp, halve", CHAIN, medium, 40, rounds=3),
        Work("40 JPEGs of mixed sizes", LAPLACIAN, medium, 40, draw=workload.mixed),
        Work("one 640x480 JPEG", LAPLACIAN, (640, 480), rounds=11 if on_gpu else 41),
    ]
    if on_gpu:
        many = partial(Work, filters=LAPLACIAN, rounds=3)
        works += [
            many("1000 JPEGs of 3 MP", size=medium, count=1000),
            many("1000 JPEGs of mixed sizes", size=medium, count=1000, draw=workload.mixed),
            many("125 JPEGs of 24 MP", size=large, count=125),
            many("10,000 JPEGs of 500x375", size=(500, 375), count=10000),
            many("200 blank pages", size=(2480, 3508), count=200, draw=workload.blank_page),
        ]
    rows = []
    with tempfile.TemporaryDirectory() as common:
        nvidia = nvjpeg.build(Path(common)) if on_gpu and shutil.which("nvcc") else None
        for work in (work for work in works if re.search(pattern, work.title)):
            variants = ours
            if work.draw is workload.blank_page:
                variants = {**ours, f"{OURS}, host codec": [*ours[OURS], "--codec", "host"]}
            elif on_gpu and work.count == 1 and BASELINE in ours:
                on_cpu = [ours[BASELINE][0], "--device", "cpu"]
                variants = {**ours, f"{BASELINE} on the CPU": on_cpu}
            with tempfile.TemporaryDirectory() as folder:
                rows.append(commands.measure(variants, work, Path(folder), nvidia))
            print(table("Command", rows[-1:]), file=sys.stderr)
        return [*rows, commands.first_run(ours[OURS], Path(common))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"])
    parser.add_argument("--clfilter", default=str(Path(__file__).parent.parent / "build/clfilter"))
    parser.add_argument("--baseline", help="another build, to time beside it")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--filters", nargs="+", default=list(opencv_peer.operations()))
    parser.add_argument("--commands", default="", help="a pattern for their titles")
    parser.add_argument("--rounds", type=int, default=3, help="of roads and conversions")
    parser.add_argument("--peer-python", default=sys.executable, help="for job_peers.py")
    parser.add_argument("--save", type=Path, help="write the leads as JSON, for chart.py")
    arguments = parser.parse_args()

    on_gpu = arguments.device == "gpu"
    os.environ["OPENCV_OPENCL_DEVICE"] = ":GPU:" if on_gpu else "disabled"
    # The loader that clfilter uses; OpenCV would take libOpenCL.so, which may be another one.
    os.environ.setdefault("OPENCV_OPENCL_RUNTIME", "libOpenCL.so.1")
    ours = {OURS: [arguments.clfilter, "--device", arguments.device]}
    if on_gpu:
        ours[f"{OURS} on the CPU"] = [arguments.clfilter, "--device", "cpu"]
        ours[f"{OURS} by default"] = [arguments.clfilter]
    if arguments.baseline:
        ours[BASELINE] = [arguments.baseline, "--device", arguments.device]
    device = kernels.bench(ours[OURS], "copy", "--size", "64x64")["device"]
    vips = (
        subprocess.check_output(["vips", "-v"], text=True).strip()
        if shutil.which("vips")
        else "no libvips"
    )
    print(f"{device}; {commands.CORES} cores; OpenCV {cv2.__version__}; {vips}\n", flush=True)

    rows = []
    # The kernels come last: their peers keep the GPU open, which would spare a command its start.
    if "commands" in arguments.parts:
        whole = command_rows(ours, on_gpu, arguments.commands)
        print(table("Command", whole))
        rows += whole
    if "roads" in arguments.parts:
        builds = {name: ours[name][0] for name in (OURS, BASELINE) if name in ours}
        with tempfile.TemporaryDirectory() as folder:
            found = roads.measure_all(
                builds, on_gpu, arguments.commands, Path(folder), arguments.rounds
            )
        print(table("Road", found), flush=True)
        rows += found
    if "conversions" in arguments.parts:
        with tempfile.TemporaryDirectory() as folder:
            cells = conversions.measure_all(
                arguments.clfilter, arguments.commands, Path(folder), arguments.rounds
            )
        print(table("Conversion", cells), flush=True)
    if "thumbnails" in arguments.parts:
        small = []
        for side in (256, 1600):
            with tempfile.TemporaryDirectory() as folder:
                small.append(thumbnails.measure(ours[OURS], side, Path(folder)))
        print(table("Command", small))
        rows += small
    if "jobs" in arguments.parts:
        for job in jobs.JOBS:
            with tempfile.TemporaryDirectory() as folder:
                rows.append(jobs.measure(ours[OURS], arguments.peer_python, job, Path(folder)))
        print(table("Job", rows[-len(jobs.JOBS) :]))
    if "video" in arguments.parts and shutil.which("ffmpeg"):
        with tempfile.TemporaryDirectory() as folder:
            rows.append(
                video.measure({k: v for k, v in ours.items() if k != BASELINE}, Path(folder))
            )
        print(table("Stream", rows[-1:]))
    if "floats" in arguments.parts:
        resident = float_rows(ours[OURS], on_gpu)
        print(table("Kernel", resident), flush=True)
        rows = resident + rows
        with tempfile.TemporaryDirectory() as folder:
            print(table("Command", [floats.with_missing(ours[OURS], Path(folder))]), flush=True)
    if "kernels" in arguments.parts:
        resident = kernel_rows(ours, on_gpu, arguments.filters)
        print(table("Kernel", resident), flush=True)
        rows = resident + rows
    if "formats" in arguments.parts:
        print(
            "| Cost of a byte | RGB8 | Grey | 5987 wide | Opaque | Translucent |\n"
            "|---|---|---|---|---|---|"
        )
        print(
            *(kernels.other_formats(ours[OURS], work) for work in arguments.filters),
            "",
            sep="\n",
            flush=True,
        )
    if arguments.save:
        leads = {row.work: round(lead, 2) for row in rows if (lead := row.lead())}
        arguments.save.write_text(json.dumps({"device": device, "leads": leads}, indent=1) + "\n")


if __name__ == "__main__":
    main()
