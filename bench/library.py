"""Times the Python package against its peers, all in one process that is already running.

It needs the package, NumPy, Pillow, OpenCV and torchvision; for a GPU also nvcc, NPP and nvJPEG.
"""

import argparse
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import clfilter
import cv2
import numpy as np
import roads
import torch
from PIL import Image
from torchvision import io, transforms

import nvjpeg
import opencv_peer
import workload
from commands import CORES
from results import OURS, Picture, Row, Timer, disagreement, table, take_turns, wall_clock

BATCH = 256
SQUARE = clfilter.Chain(
    "rgb", "resize:short=256:like=torchvision", "crop:size=224x224:like=torchvision"
)


class PillowSquares(torch.utils.data.Dataset[Any]):
    def __init__(self, files: list[Path]) -> None:
        self.files = files
        self.steps = transforms.Compose(
            [transforms.Resize(256), transforms.CenterCrop(224), transforms.PILToTensor()]
        )

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, index: int) -> Any:
        return self.steps(Image.open(self.files[index]).convert("RGB"))


def our_squares(files: list[Path]) -> Iterator[Picture]:
    return (batch.array for batch in SQUARE.batches(files, BATCH, out_axes="ncyx"))


def gpu_squares(files: list[Path]) -> Iterator[Any]:
    """They stay on the GPU. Pictures of one size are resized together."""
    from torchvision.transforms.v2 import functional

    for start in range(0, len(files), BATCH):
        coded = [io.read_file(str(path)) for path in files[start : start + BATCH]]
        pictures = io.decode_jpeg(coded, io.ImageReadMode.RGB, device="cuda")
        are_alike = len({picture.shape for picture in pictures}) == 1
        parts = [torch.stack(pictures)] if are_alike else [each[None] for each in pictures]
        yield torch.cat(
            [functional.center_crop(functional.resize(p, [256]), [224, 224]) for p in parts]
        )
    torch.cuda.synchronize()


def use_up(make: Callable[[], Iterable[Any]]) -> None:
    for _ in make():
        pass


def batches_row(title: str, files: list[Path], on_gpu: bool, rounds: int) -> Row:
    loader = torch.utils.data.DataLoader(
        PillowSquares(files), BATCH if on_gpu else 50, num_workers=CORES, persistent_workers=True
    )
    makers: dict[str, Callable[[], Iterable[Any]]] = {
        OURS: partial(our_squares, files),
        "Pillow": lambda: loader,
    }
    row, theirs = Row(title), np.concatenate(list(loader))
    differing = sum(
        np.count_nonzero(batch != theirs[start : start + BATCH])
        for start, batch in zip(range(0, len(files), BATCH), our_squares(files), strict=True)
    )
    row.notes.append(f"{differing} of our bytes differ from Pillow's")
    if on_gpu:
        makers["torchvision"] = partial(gpu_squares, files)
        first = next(gpu_squares(files)).cpu().numpy()
        row.notes.append(f"{np.mean(first != theirs[:BATCH]):.0%} of torchvision's do")
    take_turns(
        row, {who: wall_clock(partial(use_up, make)) for who, make in makers.items()}, rounds
    )
    return row


def files_row(folder: Path, rounds: int) -> Row:
    roads.make_folder((2000, 1500), 1000, ".jpg", folder / "large")
    files, out = sorted((folder / "large").iterdir()), folder / "out"

    def clear() -> None:
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()

    clear()
    row, program = Row("Laplacian of 1000 JPEGs of 3 MP, to JPEG"), nvjpeg.build(folder)
    best = nvjpeg.best_settings(program, files, out, CORES)
    assert best, "nvJPEG does not run"
    theirs = np.array(Image.open(out / files[0].name))
    timers: dict[str, Timer] = {
        OURS: wall_clock(partial(clfilter.Chain("laplacian").files, folder / "large", out)),
        "nvJPEG's process": wall_clock(partial(best.run, program, files, out)),
        "nvJPEG once started": partial(best.run, program, files, out),
    }
    timers[OURS]()
    decibels = cv2.PSNR(clfilter.read(out / files[0].name), theirs)
    row.notes.append(f"nvJPEG: {best}; its picture is {decibels:.0f} dB from ours")
    take_turns(row, timers, rounds, clear)
    return row


def array_row(work: str, size: tuple[int, int]) -> Row:
    picture = np.array(workload.mosaic(*size, 0))
    ours, theirs = np.zeros_like(picture), np.zeros_like(picture)
    timers = {
        OURS: wall_clock(partial(clfilter.Chain(work), picture, out=ours)),
        "OpenCV": wall_clock(partial(opencv_peer.operations()[work], picture, theirs)),
    }
    row = Row(f"`{work}` of an array of {size[0]}x{size[1]} into another")
    take_turns(Row(""), timers, 2)
    if fault := disagreement(ours, theirs, 0.5):
        row.notes.append(f"OpenCV left out: {fault}")
        del timers["OpenCV"]
    # Each has several calls in a row, since OpenCV's threads stay busy for a while after one.
    for _ in range(5):
        for who, timer in timers.items():
            calls = [timer() for _ in range(7 if picture.size > 1e7 else 101)]
            row.times.setdefault(who, []).append(statistics.median(calls))
    return row


def main() -> None:
    parts = ["arrays", "batches", "files"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"], help="what the machine has")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--photos", type=Path, help="a folder of real JPEGs, for another row")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    on_gpu, rows = arguments.device == "gpu", []
    count = 20000 if on_gpu else 2000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "arrays" in arguments.parts:
            for size in ((6000, 4000), (640, 480)):
                rows += [array_row(work, size) for work in ("laplacian", "gaussian:2")]
        if "batches" in arguments.parts:
            roads.make_folder((500, 400), count, ".jpg", folder / "small")
            files = sorted((folder / "small").iterdir())
            rows.append(batches_row(f"{count} JPEGs of 500x400", files, on_gpu, arguments.rounds))
        if arguments.photos:
            files = (sorted(arguments.photos.iterdir()) * count)[:count]
            rows.append(batches_row(f"{count} real JPEGs", files, False, arguments.rounds))
        if "files" in arguments.parts and on_gpu:
            rows.append(files_row(folder, arguments.rounds))
    device = torch.cuda.get_device_name() if on_gpu else "CPU"
    print(f"{device}; {CORES} cores; OpenCV {cv2.__version__}; torch {torch.__version__}\n")
    print(table("Library", rows))


if __name__ == "__main__":
    main()
