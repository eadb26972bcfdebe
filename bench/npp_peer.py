"""NVIDIA's NPP on RGBA8, called through ctypes on memory that CuPy owns."""

import ctypes
import os
from collections.abc import Callable
from typing import Any

import cupy
import numpy as np

from results import Picture

REPLICATE = 2
MASK_3X3 = 200
SUPERSAMPLE = 8


def ints(*values: int) -> ctypes.Structure:
    """NppiSize, NppiPoint or NppiRect."""
    fields = [(f"field{i}", ctypes.c_int) for i in range(len(values))]
    return type("Ints", (ctypes.Structure,), {"_fields_": fields})(*values)


class StreamContext(ctypes.Structure):
    _fields_ = [
        ("stream", ctypes.c_void_p),
        *((name, ctypes.c_int) for name in ("device", "processors", "threads", "block_threads")),
        ("shared_memory", ctypes.c_size_t),
        *((name, ctypes.c_int) for name in ("major", "minor", "flags", "reserved")),
    ]


def address(array: Any) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.data.ptr)


class Npp:
    def __init__(self, picture: Picture) -> None:
        folder = os.environ.get("CUDA_HOME", "/usr/local/cuda") + "/lib64"
        ctypes.CDLL(f"{folder}/libnppc.so", ctypes.RTLD_GLOBAL)
        self.libraries = [ctypes.CDLL(f"{folder}/libnpp{part}.so") for part in ("if", "im", "ig")]
        device = cupy.cuda.runtime.getDeviceProperties(0)
        keys = (
            "multiProcessorCount",
            "maxThreadsPerMultiProcessor",
            "maxThreadsPerBlock",
            "sharedMemPerBlock",
            "major",
            "minor",
        )
        self.context = StreamContext(None, 0, *(device[key] for key in keys))
        self.source = cupy.asarray(picture)
        self.result = cupy.zeros_like(self.source)
        self.height, self.width = picture.shape[:2]

    def bind(self, name: str, *arguments: Any) -> Callable[[], None]:
        symbol = f"nppi{name}_8u_C4R_Ctx"
        function = next(
            getattr(library, symbol) for library in self.libraries if hasattr(library, symbol)
        )

        def call() -> None:
            if (status := function(*arguments, self.context)) < 0:
                raise RuntimeError(f"{symbol} gave {status}")

        return call

    def bordered(self, name: str, *arguments: Any) -> Callable[[], None]:
        size, step = ints(self.width, self.height), 4 * self.width
        planes = address(self.source), step, size, ints(0, 0), address(self.result), step, size
        return self.bind(f"{name}Border", *planes, *arguments, REPLICATE)

    def gaussian(self, sigma: int) -> Callable[[], None]:
        bell = np.exp(-0.5 * (np.arange(-3 * sigma, 3 * sigma + 1) / sigma) ** 2)
        self.scratch = cupy.asarray(bell / bell.sum(), np.float32)
        return self.bordered("FilterGaussAdvanced", len(bell), address(self.scratch))

    def median(self, radius: int) -> Callable[[], None]:
        """It knows no border, so it leaves out the rows and columns that would need one."""
        region = ints(self.width - 2 * radius, self.height - 2 * radius)
        mask, size = ints(2 * radius + 1, 2 * radius + 1), ctypes.c_uint()
        self.bind("FilterMedianGetBufferSize", region, mask, ctypes.byref(size))()
        self.scratch = cupy.zeros(size.value + 1, np.uint8)
        source, result = (address(plane[radius:, radius:]) for plane in (self.source, self.result))
        step = 4 * self.width
        return self.bind(
            "FilterMedian",
            source,
            step,
            result,
            step,
            region,
            mask,
            ints(radius, radius),
            address(self.scratch),
        )

    def quarter(self) -> Callable[[], None]:
        self.result = cupy.zeros((self.height // 4, self.width // 4, 4), np.uint8)
        arguments: list[Any] = []
        for plane in (self.source, self.result):
            height, width = plane.shape[:2]
            arguments += [address(plane), 4 * width, ints(width, height), ints(0, 0, width, height)]
        return self.bind("Resize", *arguments, SUPERSAMPLE)

    def operation(self, work: str) -> Callable[[], None] | None:
        """Nothing if NPP has no function for the same work."""
        makers: dict[str, Callable[[], Callable[[], None]]] = {
            "laplacian": lambda: self.bordered("FilterLaplace", MASK_3X3),
            "gaussian:2": lambda: self.gaussian(2),
            "gaussian:10": lambda: self.gaussian(10),
            "box:7": lambda: self.bordered("FilterBox", ints(15, 15), ints(7, 7)),
            "median:1": lambda: self.median(1),
            "median:2": lambda: self.median(2),
            "dilate:1": lambda: self.bordered("Dilate3x3"),
            "resize:scale=0.25:method=area": self.quarter,
        }
        return makers[work]() if work in makers else None

    @staticmethod
    def time(call: Callable[[], None], repeats: int = 10) -> float:
        """On the device's clock. The first call hides the host's delay in starting the others."""
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        call()
        start.record()
        for _ in range(repeats):
            call()
        end.record()
        end.synchronize()
        return float(cupy.cuda.get_elapsed_time(start, end)) / repeats
