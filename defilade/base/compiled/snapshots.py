"""Undoes what a kernel does to pinned tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from defilade.base.compiled.records import array_of


@contextmanager
def restoring(*pinned: object) -> Iterator[None]:
    """Puts every array and record of the tables back as it was when the block began."""
    saved = [(array, array.copy()) for tables in pinned for array in _arrays_in(tables)]
    try:
        yield
    finally:
        for array, contents in saved:
            array[:] = contents


def _arrays_in(pinned: object) -> Iterator[NDArray[Any]]:
    for name, value in vars(pinned).items():
        if name.startswith("_") or isinstance(value, int | float):
            continue
        if isinstance(value, np.ndarray | np.record):
            yield np.asarray(array_of(value)).view(np.uint8)  # Bytes copy faster than fields.
        else:
            yield from _arrays_in(value)
