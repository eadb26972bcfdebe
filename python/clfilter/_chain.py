"""Chains of filters, over arrays, files and batches."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, overload

import numpy as np

from ._call import Call
from ._errors import FileError, UsageError
from ._filters import Filters
from ._library import c_texts, library
from ._pictures import Array, Path, Picture, c_input, c_inputs, c_output, steady, taken_over
from ._words import option_words, text_of

# A thread for Ctrl-C would take much of the time for an array that is no larger.
_QUICK_BYTES = 1 << 20
# What is taken at once from an iterator, which may make each picture as it is asked.
_INPUTS_AT_ONCE, _BYTES_AT_ONCE = 2048, 256 << 20


class Batch(NamedTuple):
    array: Array
    """The pictures, along the first axis."""
    indices: list[int]
    """The place of each among the inputs."""


def _expect_errors(errors: str) -> None:
    if errors not in ("raise", "skip"):
        raise UsageError(f"errors must be 'raise' or 'skip', not {errors!r}")


def _parts(inputs: Iterable[Picture], size: int) -> Iterator[list[Picture]]:
    """Each but the last is whole batches."""
    if isinstance(inputs, (Sequence, np.ndarray)):
        yield list(inputs)
        return
    part, taken = [], 0
    for picture, its_bytes in map(steady, inputs):
        part.append(picture)
        taken += its_bytes
        if len(part) % size == 0 and (len(part) >= _INPUTS_AT_ONCE or taken >= _BYTES_AT_ONCE):
            yield part
            part, taken = [], 0
    yield part


class Chain(Filters):
    """Filters to run one after another, and options for them. It never changes, and it pickles.

    Each of `filters` is the command line's text, such as "gaussian:2" or "mine.cl:gain=3". The
    options of a call replace those that are given here.
    """

    def __init__(self, *filters: Path, **options: object) -> None:
        for each in filters:
            if not isinstance(each, (str, os.PathLike)):
                raise UsageError(
                    f"a filter is a text such as 'gaussian:2', not {type(each).__name__}"
                )
        self._filters = tuple(map(text_of, filters))
        self._options = {
            name: tuple(v) if isinstance(v, list) else v for name, v in options.items()
        }

    def then(self, *filters: Path) -> Chain:
        """This chain with more filters, given as text. That is the way to add a kernel."""
        return Chain(*self._filters, *filters, **self._options)

    def __repr__(self) -> str:
        options = (f"{name}={value!r}" for name, value in self._options.items())
        return f"Chain({', '.join([*map(repr, self._filters), *options])})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chain) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self._filters)

    def _words(self, options: Mapping[str, object]) -> ctypes.Array[ctypes.c_char_p]:
        return c_texts([*option_words({**self._options, **options}), *self._filters])

    def _may_have_a_kernel(self, options: Mapping[str, object]) -> bool:
        words = " ".join([*self._filters, *self._options, *options]).lower()
        return any(sign in words for sign in (".cl", ".cu", "recipe"))

    @overload
    def __call__(self, picture: Picture, *, out: Path, **options: object) -> None: ...
    @overload
    def __call__(
        self, picture: Picture, *, out: Array | None = None, **options: object
    ) -> Array: ...
    def __call__(
        self, picture: Picture, *, out: Array | Path | None = None, **options: object
    ) -> Array | None:
        """Filters an array, a path or a file's bytes, into a new array or into `out`.

        `out` is an array of the result's shape and type, which may be the input, or a path.
        `axes="zyx"` says what the input's axes are, and `out_axes="cyx"` orders the result's.
        """
        (source, kept), target = c_input(picture), c_output(out)
        is_small = source.array.axes > 0 and getattr(kept, "nbytes", 0) <= _QUICK_BYTES
        quick = is_small and not target.path and not self._may_have_a_kernel(options)
        with Call(kept, out) as call:
            try:
                call.run(library.clfilter_apply, self._words(options), source, target, quick=quick)
            finally:
                made = taken_over(target.array) if target.array.owner else None
        return out if isinstance(out, np.ndarray) else made

    def files(
        self,
        inputs: Path | Iterable[Path],
        output: Path | None = None,
        *,
        errors: Literal["raise", "skip"] = "raise",
        **options: object,
    ) -> list[dict[str, Any]]:
        """Filters files and folders, as `clfilter apply INPUTS -o OUTPUT` does.

        It returns the fields of --json for each file. One that fails does not stop the others, but
        then a FileError is raised, which has those `reports`, unless `errors` is "skip".
        """
        _expect_errors(errors)
        paths = [inputs] if isinstance(inputs, (str, bytes, os.PathLike)) else list(inputs)
        options = {**self._options, **options}
        if not paths and not options.get("files_from"):
            return []
        # A Path drops the slash that marks a folder.
        if (
            isinstance(output, os.PathLike)
            and not os.path.splitext(output)[1]
            and not options.get("join")
        ):
            output = os.path.join(output, "")
        with Call() as call:
            try:
                words = self._words({**options, "output": output})
                call.run(library.clfilter_files, words, c_texts(paths))
            except FileError as error:
                error.reports = call.report()
                has_failed_file = any(report["error"] for report in error.reports)
                if errors == "raise" or not has_failed_file or options.get("join"):
                    raise
            reports: list[dict[str, Any]] = call.report()
            return reports

    def batches(
        self,
        inputs: Iterable[Picture],
        size: int,
        *,
        errors: Literal["raise", "skip"] = "raise",
        **options: object,
    ) -> Iterator[Batch]:
        """Filters paths, files' bytes or arrays, `size` at a time and in their order.

        The next batches are at work while you use one. With errors="skip", a bad file is left out
        with a warning, and its batch is smaller. `out_axes="ncyx"` puts the channels first.
        """
        _expect_errors(errors)
        if isinstance(inputs, (str, bytes, os.PathLike)):
            raise UsageError("batches takes a list of inputs, such as sorted(folder.glob('*.jpg'))")
        if size < 1:
            raise UsageError("a batch must have at least one picture")
        shape: tuple[int, ...] = getattr(inputs, "shape", ())
        if len(shape) == 2 or (len(shape) == 3 and shape[2] <= 4):
            raise UsageError(f"batches takes a list of inputs, and {shape} is one picture")
        return self._batches(inputs, size, {**options, "errors": errors})

    def _batches(
        self, inputs: Iterable[Picture], size: int, options: dict[str, object]
    ) -> Iterator[Batch]:
        done = 0
        for part in filter(None, _parts(inputs, size)):
            pictures, kept = c_inputs(part)
            indices = (ctypes.c_size_t * min(size, len(part)))()
            words = self._words({**options, "earlier": done})
            with Call(kept) as call:
                call.run(library.clfilter_batches, words, pictures, len(part), size, quick=True)
                for array in call.results(indices):
                    yield Batch(array, [done + index for index in indices[: len(array)]])
            done += len(part)

    def reach(self) -> int:
        """By how many pixels parts of a picture must overlap to give the same result as the whole.

        It raises UsageError if no overlap is enough.
        """
        pixels = ctypes.c_int()
        with Call() as call:
            call.run(library.clfilter_reach, self._words({}), pixels, quick=True)
        if pixels.value < 0:
            raise UsageError(
                f"{self!r} needs the whole picture: it moves pixels, takes statistics, or has "
                "code of yours that may know a pixel's place"
            )
        return pixels.value


def apply(picture: Picture, *filters: Path, out: Array | None = None, **options: object) -> Array:
    """`Chain(*filters)(picture)`, as in `apply(array, "gaussian:2", "laplacian")`."""
    return Chain(*filters)(picture, out=out, **options)


def read(file: Path | bytes, **options: object) -> Array:
    """The picture or the stack in a file, or in a file's bytes: upright, and in RGB order."""
    return Chain()(file, out=None, **options)


def write(path: Path, array: Picture, **options: object) -> None:
    """Writes the whole file or nothing, in the format that its extension names."""
    if not isinstance(path, (str, os.PathLike)):
        raise UsageError("write takes the path first, and then the array")
    Chain()(array, out=path, **options)
