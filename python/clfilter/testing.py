"""Tests of kernels against NumPy, for pytest and unittest."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from ._call import Call
from ._chain import Chain
from ._errors import Error, KernelError, UsageError
from ._library import library
from ._pictures import Array, Path

__all__ = ["assert_matches"]


class _Mismatch(NamedTuple):
    picture: Array
    place: tuple[int, int]  # Its row and its column.
    words: str


class _Comparison(NamedTuple):
    chain: Chain
    reference: Callable[[Array], npt.ArrayLike]
    tolerance: float
    relative_tolerance: float
    border: int
    options: dict[str, object]

    def mismatch(self, picture: Array) -> _Mismatch | None:
        expected = np.asarray(self.reference(picture.copy()))
        if expected.dtype.kind not in "buif" or expected.ndim not in (2, 3):
            raise UsageError(f"the reference must return a picture, not {expected!r}")
        depth = None if picture.dtype.kind == "f" else 8 * picture.itemsize
        try:
            options: dict[str, object] = {
                "depth": depth,
                "axes": "yxs"[: picture.ndim],
                **self.options,
            }
            actual = self.chain(picture, out=None, **options)
        except KernelError as error:
            return _Mismatch(picture, (0, 0), str(error))
        if actual.shape[:2] != expected.shape[:2] or actual.size != expected.size:
            return _Mismatch(
                picture, (0, 0), f"its result has the shape {actual.shape}, not {expected.shape}"
            )
        actual, expected = np.atleast_3d(actual, expected)
        allowed, exact = self.tolerance, expected.astype(float)
        if actual.dtype.kind == "f":
            sizes = np.abs(np.concatenate([exact.ravel(), picture.ravel()]))
            allowed += self.relative_tolerance * sizes[np.isfinite(sizes)].max()
        elif expected.dtype.kind == "f":
            allowed, exact = allowed + 0.501, exact.clip(0, np.iinfo(actual.dtype).max)
        wrong = ~np.isclose(actual, exact, rtol=0, atol=allowed, equal_nan=True)
        inner = np.zeros_like(wrong)
        inner[self.border : -self.border or None, self.border : -self.border or None] = True
        places = np.argwhere(wrong & inner)
        if len(places) == 0:
            return None
        y, x, channel = places[0]
        words = (
            f"the first bad pixel is x={x}, y={y}: channel {channel} is {actual[y, x, channel]}, "
            f"not {expected[y, x, channel]}; {len(places)} of {inner.sum()} samples differ"
        )
        return _Mismatch(picture, (y, x), words)

    def smaller(self, found: _Mismatch, axis: int) -> _Mismatch | None:
        """In the shortest part along an axis that has one: at its start, or around the pixel."""
        whole, bad = found.picture.shape[axis], found.place[axis]
        sides = [*range(1, 41), *(2**power + more for power in range(6, 20) for more in (0, 1))]
        for side in (each for each in sides if each < whole):
            for start in sorted({0, max(min(bad - side // 2, whole - side), 0)}):
                try:
                    if again := self.mismatch(found.picture.take(range(start, start + side), axis)):
                        return again
                except (Error, ValueError, IndexError):
                    continue  # The kernel or the reference takes no picture so small.
        return None


def assert_matches(
    kernel: Path | Chain,
    reference: Callable[[Array], npt.ArrayLike],
    *,
    tolerance: float = 0,
    relative_tolerance: float = 1e-5,
    ignore_border: int = 0,
    pixels: str | None = None,
    full: bool = False,
    **options: object,
) -> None:
    """Runs a kernel and `reference` on the awkward pictures of `clfilter verify`.

    It raises AssertionError, with the first bad pixel of the smallest picture that shows one, if a
    sample is further than `tolerance` from the reference's. Floats may be further by
    `relative_tolerance` times the largest number of the input or the reference's result.

    `reference` gets an array in the format that suits the kernel, or in `pixels`, such as "gray8"
    or "rgb32f". `full` takes 400 pictures, not 40. The other options are a chain's.
    """
    __tracebackhide__ = True
    chain = kernel if isinstance(kernel, Chain) else Chain(kernel)
    sweep = {"ignore_border": ignore_border, "pixels": pixels, "full": full}
    with Call() as call:
        try:
            call.run(library.clfilter_test_pictures, chain._words({**options, **sweep}))
        except KernelError as error:
            raise AssertionError(error) from None
        pictures = sorted(call.results(), key=lambda picture: picture.size)
    comparison = _Comparison(
        chain, reference, tolerance, relative_tolerance, ignore_border, options
    )
    found = next(filter(None, map(comparison.mismatch, pictures)), None)
    if found is None:
        return
    while smaller := comparison.smaller(found, 0) or comparison.smaller(found, 1):
        found = smaller
    height, width = found.picture.shape[:2]
    shown = f"\nThat picture is {found.picture.tolist()}" if found.picture.size <= 100 else ""
    raise AssertionError(
        f"{kernel} differs from the reference. The smallest picture that shows it is "
        f"{width}x{height}, and there {found.words}{shown}"
    )
