"""A method for each filter. The build makes them from the filters' descriptors."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Literal, TypeVar, Union  # noqa: F401

import numpy as np
from numpy.typing import ArrayLike  # noqa: F401

from ._errors import UsageError
from ._words import text_of

Path = Union[str, "os.PathLike[str]"]  # noqa: UP007
_Chain = TypeVar("_Chain", bound="Filters")


def _size(size: Sequence[int] | str | None) -> str | None:
    return None if size is None else text_of(size).replace(",", "x")


def _prose(words: str | None) -> str | None:
    # A backslash at its end would take the colon that follows.
    return words and "words=" + words.replace(":", "\\:") + (" " if words.endswith("\\") else "")


class Filters:
    """Each method gives a new chain that has one more filter."""

    def then(self: _Chain, *filters: Path) -> _Chain:
        raise NotImplementedError

    def _with_filter(self: _Chain, name: str, *values: tuple[str, object]) -> _Chain:
        parts = [name]
        given = dict(values)
        if np.ndim(mask := np.asarray(given.get("mask"))) == 2 and given["rows"] in (
            None,
            len(mask),
        ):
            given |= {"mask": mask.ravel(), "rows": len(mask)}
        for key, value in given.items():
            if value is None:
                continue
            text = text_of(value)
            if key and ":" in text:
                raise UsageError(f"{name}: {key} cannot have a colon, as {text!r} does")
            parts.append(f"{key}={text}" if key else text)
        return self.then(":".join(parts))


# @PYTHON@
