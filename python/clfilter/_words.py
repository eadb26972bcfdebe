"""Python's values as the command line's words."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

import numpy as np

from ._errors import UsageError

_REPEATED = {"D", "I", "build_option", "include", "recipe", "redefine", "select"}


def text_of(value: object) -> str:
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, (bool, np.bool_)):
        return "yes" if value else "no"
    if isinstance(value, Iterable) and getattr(value, "ndim", 1) > 0:
        items = list(value)
        if any(np.ndim(item) > 0 for item in items):
            raise UsageError("a value cannot have rows; give a further picture by its path")
        return ",".join(map(text_of, items))
    return str(value)


def option_words(options: Mapping[str, object]) -> list[str]:
    """False and None leave an option out."""
    words = []
    for name, value in options.items():
        flag = ("-" if len(name) == 1 else "--") + name.replace("_", "-")
        if value is None or isinstance(value, (bool, np.bool_)):
            words += [flag] if value else []
        elif name in _REPEATED and isinstance(value, (list, tuple)):
            words += [f"{flag}={text_of(each)}" for each in value]
        else:
            words.append(f"{flag}={text_of(value)}")
    return words
