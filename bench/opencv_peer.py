"""OpenCV's way to do the work of each benchmarked filter, on arrays or on OpenCL's UMats."""

import os
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

# From a picture, and the last result to write over if there is one, to the result.
Operation = Callable[[Any, Any], Any]

CLAMP = cv2.BORDER_REPLICATE
LAPLACIAN = np.array([[-1, -1, -1], [-1, 8, -1], [-1, -1, -1]], np.float32)


def gaussian(sigma: int) -> Operation:
    side = 6 * sigma + 1
    bell = cv2.getGaussianKernel(side, sigma, cv2.CV_32F)

    def run(image: Any, out: Any) -> Any:
        # On a GPU this is many times as fast as GaussianBlur.
        if isinstance(image, cv2.UMat):
            return cv2.sepFilter2D(image, -1, bell, bell, out, borderType=CLAMP)
        return cv2.GaussianBlur(image, (side, side), sigma, dst=out, borderType=CLAMP)

    return run


def sobel() -> Operation:
    kept: list[Any] = [None] * 3

    def run(image: Any, out: Any) -> Any:
        kept[0] = cv2.Sobel(image, cv2.CV_32F, 1, 0, dst=kept[0], borderType=CLAMP)
        kept[1] = cv2.Sobel(image, cv2.CV_32F, 0, 1, dst=kept[1], borderType=CLAMP)
        kept[2] = cv2.magnitude(kept[0], kept[1], kept[2])
        return cv2.convertScaleAbs(kept[2], out)

    return run


def unsharp(image: Any, out: Any) -> Any:
    blurred = gaussian(1)(image, out)
    return cv2.addWeighted(image, 2, blurred, -1, 0, dst=blurred)


def shrink(factor: float) -> Operation:
    return lambda image, out: cv2.resize(image, None, out, factor, factor, cv2.INTER_AREA)


def operations() -> dict[str, Operation]:
    clahe = cv2.createCLAHE(2, (8, 8))
    return {
        "laplacian": lambda image, out: cv2.filter2D(image, -1, LAPLACIAN, out, borderType=CLAMP),
        "gaussian:2": gaussian(2),
        "gaussian:10": gaussian(10),
        "box:7": lambda image, out: cv2.blur(image, (15, 15), out, borderType=CLAMP),
        "median:1": lambda image, out: cv2.medianBlur(image, 3, out),
        "median:2": lambda image, out: cv2.medianBlur(image, 5, out),
        "dilate:1": lambda image, out: cv2.dilate(image, np.ones((3, 3), np.uint8), out),
        "sobel": sobel(),
        "unsharp": unsharp,
        "bilateral": lambda image, out: cv2.bilateralFilter(image, 9, 50, 3, out, CLAMP),
        "resize:scale=0.25:method=area": shrink(0.25),
        "clahe": clahe.apply,
        "canny": lambda image, out: cv2.Canny(image, 50, 150, out),
    }


def leaves_the_gpu(timer: Callable[[], float]) -> bool:
    """Whether the work is much slower on one thread, as it is when it falls back to the CPU."""
    threads = cv2.getNumThreads()
    together = min(timer() for _ in range(3))
    cv2.setNumThreads(1)
    alone = min(timer() for _ in range(3))
    cv2.setNumThreads(threads)
    return alone > 1.3 * together


def opencl_device() -> str | None:
    """The GPU that OpenCV's OpenCL path will use. It may still fall back for single functions."""
    cv2.ocl.setUseOpenCL(True)
    device = cv2.ocl.Device.getDefault()
    # Khronos's loader cuts this list at its first colon in place, which child processes would see.
    if drivers := os.environ.get("OCL_ICD_FILENAMES"):
        os.environ["OCL_ICD_FILENAMES"] = drivers
    is_gpu = cv2.ocl.useOpenCL() and device.available() and device.type() & 4
    return str(device.name()) if is_gpu else None
