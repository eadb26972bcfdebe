"""Between NumPy's arrays and the library's, with no copy where none is needed."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, Union

import numpy as np
import numpy.typing as npt

from ._errors import UsageError
from ._library import MOST_AXES, CArray, CPicture, c_text, library

Array = npt.NDArray[Any]
Path = Union[str, "os.PathLike[str]"]  # noqa: UP007
Picture = Union[Path, bytes, bytearray, memoryview, npt.ArrayLike]  # noqa: UP007

_TYPES: list[np.dtype[Any]] = [
    np.dtype(code) for code in "u1 i1 u2 i2 u4 i4 u8 i8 f2 f4 f8 ?".split()
]
_CODES = {dtype: code for code, dtype in enumerate(_TYPES)}


def is_shareable(array: Array) -> bool:
    """To the library, strides that are all 0 mean an array without gaps."""
    whole = all(stride % array.itemsize == 0 for stride in array.strides)
    return array.dtype.isnative and whole and (array.size < 2 or any(array.strides))


def shareable(value: object) -> Array:
    if isinstance(value, np.ma.MaskedArray) and value.mask.any():
        raise UsageError("a mask would be lost; give array.filled(N) with nodata=N")
    mode = getattr(value, "mode", "") if hasattr(value, "getbands") else "L"
    if mode.split(";")[0] not in ("1", "L", "LA", "I", "F", "RGB", "RGBA"):
        raise UsageError(
            f"the numbers of Pillow's mode {mode} are neither grey nor RGB; give the file's path, "
            "image.convert('RGB'), or np.asarray(image) for the numbers themselves"
        )
    array = np.asarray(value)
    if array.dtype not in _CODES and array.dtype.newbyteorder("=") not in _CODES:
        kind = f"an array of {array.dtype}" if array.ndim else f"this {type(value).__name__}"
        raise UsageError(f"{kind} is no array of integers, floats of up to 64 bits or bools")
    if not 1 <= array.ndim <= MOST_AXES:
        raise UsageError(f"an array must have from 1 to {MOST_AXES} axes, not {array.ndim}")
    return array if is_shareable(array) else array.astype(array.dtype.newbyteorder("="), order="C")


def c_array(array: Array) -> CArray:
    return CArray(array.ctypes.data, _CODES[array.dtype], array.ndim, array.shape, array.strides)


def c_input(picture: Picture) -> tuple[CPicture, object]:
    """It comes with what must stay for as long as it is used."""
    if isinstance(picture, (str, os.PathLike)):
        path = c_text(picture)
        return CPicture(path), path
    if isinstance(picture, (bytes, bytearray)) or (
        isinstance(picture, memoryview) and picture.ndim == 1
    ):
        content = np.frombuffer(picture, np.uint8)
        return CPicture(None, content.ctypes.data, content.size), content
    array = shareable(picture)
    return CPicture(array=c_array(array)), array


def c_inputs(pictures: Sequence[Picture]) -> tuple[ctypes.Array[CPicture], list[object]]:
    """The same for many. Paths are set all at once, since the work waits for the last of them."""
    shared = (CPicture * len(pictures))()
    kept: list[object] = []
    places, paths = [], []
    for index, picture in enumerate(pictures):
        if isinstance(picture, (str, PurePath)):
            places.append(index)
            paths.append(os.fspath(picture))
        else:
            shared[index], content = c_input(picture)
            kept.append(content)
    if paths:
        text = np.frombuffer(os.fsencode("\0".join(paths) + "\0"), np.uint8)
        ends = np.flatnonzero(text == 0)
        if len(ends) > len(paths):
            c_text(next(path for path in paths if "\0" in path))  # It raises the error.
        words = np.frombuffer(memoryview(shared), np.uintp).reshape(len(pictures), -1)
        words[places, 0] = text.ctypes.data + np.append(0, ends[:-1] + 1)  # Their `path`.
        kept.append(text)
    return shared, kept


def c_output(out: Array | Path | None) -> CPicture:
    if out is None:
        return CPicture()
    if isinstance(out, (str, os.PathLike)):
        return CPicture(c_text(out))
    if not (
        isinstance(out, np.ndarray)
        and out.flags.writeable
        and np.may_share_memory(shareable(out), out)
    ):
        raise UsageError("out must be a path, or an array that can be written in native byte order")
    return CPicture(array=c_array(out))


class _Numbers:
    """The base of an array that the library has made."""

    def __init__(self, made: CArray) -> None:
        self._made, self._free = ctypes.pointer(made), library.clfilter_free
        self.__array_interface__ = {
            "version": 3,
            "data": (made.data, False),
            "typestr": _TYPES[made.type].str,
            "shape": tuple(made.shape[: made.axes]),
        }

    def __del__(self) -> None:
        self._free(self._made)


def taken_over(made: CArray) -> Array:
    return np.asarray(_Numbers(made))


def steady(picture: Picture) -> tuple[Picture, int]:
    """With its bytes. It is a copy, if an iterator could fill it again."""
    if isinstance(picture, (str, os.PathLike)):
        return picture, 0
    if isinstance(picture, (bytes, bytearray)) or (
        isinstance(picture, memoryview) and picture.ndim == 1
    ):
        return (content := bytes(picture)), len(content)
    return (array := shareable(picture).copy()), array.nbytes
