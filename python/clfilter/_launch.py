"""One launch of any kernel."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from ._call import Call
from ._library import CArray, c_texts, library
from ._pictures import Array, Path, c_array, shareable
from ._words import option_words, text_of


def launch(
    kernel: Path,
    /,
    *,
    global_size: int | Sequence[int],
    local_size: int | Sequence[int] | None = None,
    options: Mapping[str, object] | None = None,
    **arguments: object,
) -> dict[str, Array]:
    """Runs a kernel once, between guard bands, and returns each buffer that it may write.

    `arguments` go by the names of the kernel's parameters. An array must have the parameter's own
    type, and stays as it is. A text or bytes fill a buffer of char, with a NUL behind them. Numbers
    and lists of them suit any type. `options` are those of the command line: {"device": "gpu"}.
    """
    words = option_words({**(options or {}), "global": global_size, "local": local_size})
    words.append(text_of(kernel))
    arrays = {}
    for name, value in arguments.items():
        if isinstance(value, (str, bytes, bytearray)):
            content = value.encode() if isinstance(value, str) else bytes(value)
            if b"\0" in content:
                arrays[name] = np.frombuffer(content + b"\0", np.uint8)
            else:
                words.append(f"{name}=text:{text_of(content)}")
        elif hasattr(value, "__array__") and np.asarray(value).ndim > 0:
            arrays[name] = shareable(value)
        else:
            words.append(
                f"{name}={text_of(int(value) if isinstance(value, (bool, np.bool_)) else value)}"
            )
    shared = (CArray * len(arrays))(*map(c_array, arrays.values()))
    with Call(arrays) as call:
        call.run(library.clfilter_launch, c_texts(words), c_texts(arrays), shared, len(arrays))
        return dict(zip(call.report()["outputs"], call.results()))  # noqa: B905
