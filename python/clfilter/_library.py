"""The types and functions of clfilter.h."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_ssize_t, c_void_p
from os import fsencode
from pathlib import Path
from typing import Any

from ._build import LIBRARY, LIBRARY_FOLDERS
from ._errors import UsageError

MOST_AXES = 8
END = 6


class CArray(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("type", c_int),
        ("axes", c_int),
        ("shape", c_size_t * MOST_AXES),
        ("strides", c_ssize_t * MOST_AXES),
        ("owner", c_void_p),
    )


class CPicture(ctypes.Structure):
    _fields_ = (("path", c_char_p), ("bytes", c_void_p), ("size", c_size_t), ("array", CArray))


def c_text(text: Any) -> bytes:
    encoded: bytes = fsencode(text)
    if b"\0" in encoded:
        raise UsageError(f"{text!r} has a NUL in it")
    return encoded


def c_texts(texts: Iterable[Any]) -> ctypes.Array[c_char_p]:
    """It ends in NULL."""
    encoded = [c_text(text) for text in texts]
    return (c_char_p * (len(encoded) + 1))(*encoded)


def _load() -> ctypes.CDLL:
    paths = [Path(__file__).resolve().parent / folder / LIBRARY for folder in LIBRARY_FOLDERS]
    loaded = ctypes.CDLL(next((str(path) for path in paths if path.exists()), LIBRARY))
    call, texts, picture, array = c_void_p, POINTER(c_char_p), POINTER(CPicture), POINTER(CArray)
    signatures: dict[str, tuple[Any, ...]] = {
        "new": (call,),
        "delete": (None, call),
        "cancel": (None, call),
        "error": (c_char_p, call),
        "warning": (c_char_p, call),
        "report": (c_char_p, call),
        "apply": (c_int, call, texts, picture, picture),
        "files": (c_int, call, texts, texts),
        "batches": (c_int, call, texts, picture, c_size_t, c_size_t),
        "launch": (c_int, call, texts, texts, array, c_size_t),
        "test_pictures": (c_int, call, texts),
        "next": (c_int, call, array, POINTER(c_size_t)),
        "free": (None, array),
        "reach": (c_int, call, texts, POINTER(c_int)),
    }
    for function, (result, *arguments) in signatures.items():
        found = getattr(loaded, f"clfilter_{function}")
        found.restype, found.argtypes = result, arguments
    return loaded


library = _load()
