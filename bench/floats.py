"""Kernels on 6000x4000 grey floats that are already in the device's memory."""

import statistics
import subprocess
from functools import partial
from pathlib import Path

import numpy as np

from kernels import ROUNDS, Peer, bench
from results import OURS, Row, Timer, take_turns, wall_clock

WORKS = ["laplacian", "gaussian:2", "median:1"]


def with_missing(clfilter: list[str], folder: Path) -> Row:
    """Whole commands on one array, with and without a value for its missing samples."""
    row = Row("`gaussian:2` of 24 MP of floats, a third missing")
    heights = np.random.default_rng(1).random((4000, 6000), np.float32)
    heights[:, :2000] = -9999
    np.save(folder / "in.npy", heights)
    line = [*clfilter, "apply", str(folder / "in.npy"), "-f", "gaussian:2", "-o"]
    lines = {
        OURS: [*line, str(folder / "out.npy"), "--nodata", "-9999"],
        f"{OURS}, as numbers": [*line, str(folder / "plain.npy")],
    }
    runs = {name: partial(subprocess.run, words, check=True) for name, words in lines.items()}
    take_turns(row, {name: wall_clock(run) for name, run in runs.items()}, ROUNDS)
    return row


def against_peers(clfilter: list[str], peers: dict[str, Peer], folder: Path, work: str) -> Row:
    row = Row(f"`{work}`, gray32f")
    noise = np.random.default_rng(1).random((4000, 6000), np.float32)
    sample = np.ascontiguousarray(noise[:800, :1200])
    np.save(folder / "in.npy", sample)
    subprocess.run(
        [*clfilter, "apply", folder / "in.npy", "-f", work, "-o", folder / "out.npy"], check=True
    )
    ours = np.load(folder / "out.npy")

    copies = []

    def time_ours() -> float:
        result = bench(clfilter, work, "--pixels", "gray32f")
        copies.append(result["kernel_ms"] / result["copy_ms"])
        return result["kernel_ms"]

    timers: dict[str, Timer] = {OURS: time_ours}
    for name, peer in peers.items():
        checked = peer(work, sample)
        if checked and (error := np.abs(checked[0] - ours).max()) > 1e-5:
            row.notes.append(f"{name} left out: off by {error:.2g}")
        elif timed := peer(work, noise):
            timers[name] = timed[1]
    take_turns(row, timers, ROUNDS)
    row.notes.insert(0, f"{statistics.median(copies):.2f}x a copy")
    return row
