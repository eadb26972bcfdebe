"""Calls into the library: without the GIL, and stopped by Ctrl-C."""

from __future__ import annotations

import json
import os
import sys
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator
from typing import Any

from ._errors import DeviceError, Error, FileError, KernelError, UsageError, Warning
from ._library import END, CArray, library
from ._pictures import Array, taken_over

_ERRORS = {1: FileError, 2: UsageError, 3: KernelError, 4: DeviceError}


def _warn(text: str) -> None:
    """At the line that has called the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, Warning, stacklevel=level)


def _end(handle: int, busy: threading.Lock, process: int, kept: list[object]) -> None:
    if process != os.getpid():
        return
    library.clfilter_cancel(handle)
    with busy:
        library.clfilter_delete(handle)
    kept.clear()


class Call:
    """A clfilter_call. `kept` stays until its work has ended."""

    def __init__(self, *kept: object) -> None:
        self._handle = library.clfilter_new()
        self._busy = threading.Lock()
        self._end = weakref.finalize(self, _end, self._handle, self._busy, os.getpid(), list(kept))

    def __enter__(self) -> Call:
        return self

    def __exit__(self, *_: object) -> None:
        self._end()

    def run(self, function: Callable[..., int], *arguments: object, quick: bool = False) -> bool:
        """False if there are no more results. Only a call that is not `quick` can be stopped."""
        outcome: list[int] = []

        def work() -> None:
            with self._busy:
                if self._end.alive:
                    outcome.append(function(self._handle, *arguments))

        if quick or threading.current_thread() is not threading.main_thread():
            work()
        else:
            self._await(work)
        if not self._end.alive:
            raise SystemExit  # Python is ending, and this is a daemon thread.
        while warning := library.clfilter_warning(self._handle):
            _warn(os.fsdecode(warning))
        if outcome[0] not in (0, END):
            raise _ERRORS.get(outcome[0], Error)(os.fsdecode(library.clfilter_error(self._handle)))
        return outcome[0] != END

    def _await(self, work: Callable[[], None]) -> None:
        """Python handles a signal only in the main thread, and only outside C."""
        done = threading.Event()

        def work_and_tell() -> None:
            try:
                work()
            finally:
                done.set()

        try:
            threading.Thread(target=work_and_tell, daemon=True).start()
            # The signal may have come to another thread, which does not wake this one.
            while not done.wait(0.1):
                pass
        except BaseException:
            self._end()
            raise

    def report(self) -> Any:
        return json.loads(library.clfilter_report(self._handle) or "[]")

    def results(self, indices: object = None) -> Iterator[Array]:
        made = CArray()
        while self.run(library.clfilter_next, made, indices, quick=indices is None):
            yield taken_over(made)
            made = CArray()
