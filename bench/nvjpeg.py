"""Builds nvjpeg_peer.cu, and finds its best settings for a folder."""

import subprocess
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from results import attempt, wall_clock

NAME = "nvJPEG"
# The values of nvjpegBackend_t.
BACKENDS = {"CPU Huffman": 1, "GPU Huffman": 2, "hardware": 3}


@dataclass
class Settings:
    backend: str
    threads: int
    batch: int = 1

    def __str__(self) -> str:
        batches = f", batches of {self.batch}" if self.batch > 1 else ""
        return f"{self.backend}, {self.threads} threads{batches}"

    def run(self, program: Path, files: list[Path], out: Path) -> float:
        """It gives the milliseconds that it took once CUDA and nvJPEG had started."""
        numbers = map(str, (BACKENDS[self.backend], self.threads, self.batch))
        return float(
            subprocess.check_output([program, *numbers, out, *files], stderr=subprocess.DEVNULL)
        )


def build(folder: Path) -> Path:
    program = folder / "nvjpeg_peer"
    source = Path(__file__).with_name("nvjpeg_peer.cu")
    libraries = ["-lnvjpeg", "-lnppif", "-lnppc"]
    subprocess.run(["nvcc", "-O2", "-std=c++17", source, *libraries, "-o", program], check=True)
    return program


def best_settings(program: Path, files: list[Path], out: Path, cores: int) -> Settings | None:
    """Nothing if none works. Only the CPU's Huffman decoder takes progressive files."""
    choices = [
        Settings("hardware", 4, 64 if len(files) > 1000 else 16),
        Settings("hardware", 8, 4),
        Settings("GPU Huffman", 8),
        Settings("CPU Huffman", cores),
    ]
    times = {}
    # The first run also reads the libraries from the disk.
    attempt(NAME, wall_clock(lambda: choices[-1].run(program, files[:1], out)))
    for i, choice in enumerate(choices):
        if taken := attempt(NAME, wall_clock(partial(choice.run, program, files, out))):
            times[i] = taken
    return choices[min(times, key=times.__getitem__)] if times else None
