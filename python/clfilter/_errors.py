"""An error for each of the command line's exit codes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


class Error(Exception):
    """Any failure of clfilter."""


class FileError(Error):
    """A picture could not be read or written, or does not suit the chain."""

    reports: Sequence[dict[str, Any]] = ()
    """After `Chain.files`: one for each file, whether it failed or not."""


class UsageError(Error):
    """A filter, an option or an argument is wrong."""


class KernelError(Error):
    """Your kernel could not be built or bound, or it crashed or ran too long."""


class DeviceError(Error):
    """There is no such OpenCL device."""


class Warning(UserWarning):
    """What the command line would print as a warning."""
