"""Peers for roads.py. Each prints its milliseconds, without its imports and its start.

Usage: road_peers.py OpenCV|Pillow|torchvision INPUT_FOLDER OUTPUT_FOLDER
"""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from job_peers import pillow_square

CORES = len(os.sched_getaffinity(0))


def opencv(files: list[Path], out: Path) -> Callable[[], object]:
    """The Laplacian of each, to PNG."""
    import cv2

    cv2.setNumThreads(1)
    weights = np.array([[-1, -1, -1], [-1, 8, -1], [-1, -1, -1]], np.float32)

    def one(path: Path) -> None:
        edges = cv2.filter2D(cv2.imread(str(path)), -1, weights)
        cv2.imwrite(str(out / f"{path.stem}.png"), edges)

    return lambda: list(ThreadPoolExecutor(CORES).map(one, files))


def square_of(path: Path) -> Any:
    return np.asarray(pillow_square(path, None))


def pillow(files: list[Path], out: Path) -> Callable[[], object]:
    pool = ProcessPoolExecutor(CORES)
    list(pool.map(square_of, files[: 4 * CORES]))

    def work() -> None:
        shape = (len(files), 224, 224, 3)
        with open(out / "00000.npy", "wb") as file:
            header = {"descr": "|u1", "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(file, header)  # type: ignore[no-untyped-call]
            for square in pool.map(square_of, files, chunksize=32):
                file.write(square)

    return work


def torchvision(files: list[Path], out: Path) -> Callable[[], object]:
    """It leaves its crops on the GPU, and writes only the first, to be checked.

    The files have one size, so it resizes a batch at once.
    """
    import torch
    from torchvision import io
    from torchvision.transforms.v2 import functional

    def squares(batch: list[Path]) -> Any:
        pictures = io.decode_jpeg([io.read_file(str(path)) for path in batch], device="cuda")
        return functional.center_crop(functional.resize(torch.stack(pictures), [256]), [224, 224])

    np.save(out / "00000.npy", squares(files[:256]).permute(0, 2, 3, 1).cpu().numpy())

    def work() -> None:
        for start in range(0, len(files), 256):
            squares(files[start : start + 256])
        torch.cuda.synchronize()

    return work


def main(peer: str, inputs: str, out: str) -> None:
    prepare = {"OpenCV": opencv, "Pillow": pillow, "torchvision": torchvision}[peer]
    work = prepare(sorted(Path(inputs).iterdir()), Path(out))
    start = time.perf_counter()
    work()
    print((time.perf_counter() - start) * 1000)


if __name__ == "__main__":
    main(*sys.argv[1:])
