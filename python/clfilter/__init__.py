"""Image filters on any OpenCL device, for NumPy arrays, files and folders.

    edges = clfilter.apply(array, "gaussian:2", "laplacian")
    chain = clfilter.Chain().gaussian(2).laplacian(output="abs")

Keyword arguments are the command line's options: `max_memory="2G"` is `--max-memory 2G`.
"""

from . import testing
from ._build import VERSION as __version__
from ._chain import Batch, Chain, apply, read, write
from ._errors import DeviceError, Error, FileError, KernelError, UsageError, Warning
from ._launch import launch

__all__ = [
    "Batch",
    "Chain",
    "DeviceError",
    "Error",
    "FileError",
    "KernelError",
    "UsageError",
    "Warning",
    "__version__",
    "apply",
    "launch",
    "read",
    "testing",
    "write",
]

# Tracebacks and pickles then have the public names.
for _type in (Batch, Chain, DeviceError, Error, FileError, KernelError, UsageError, Warning):
    _type.__module__ = __name__
