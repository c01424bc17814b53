"""What subroutines use in place of the numpy calls that allocate, or compile badly."""

from typing import Any

import numpy as np

from defilade.base.compiled.decorators import inlined


@inlined
def as_int64(value: Any) -> int:
    """In a kernel, `int` keeps a narrow integer narrow, and tuples of the two then clash."""
    return np.int64(value)  # type: ignore[return-value]


@inlined
def fill(array: Any, value: Any) -> None:
    for index in range(len(array)):
        array[index] = value


@inlined
def copy(source: Any, target: Any, count: int) -> None:
    """Copies from the front, so `source` may be a later part of `target`."""
    for index in range(count):
        target[index] = source[index]
