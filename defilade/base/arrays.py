"""Short names for the array types in use."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Indices = NDArray[np.int32]
Longs = NDArray[np.int64]
Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]


def offsets(owners: Indices, owner_count: int) -> Indices:
    """Returns the index at which each owner's entries start in a sorted list, and then its end."""
    return np.searchsorted(owners, np.arange(owner_count + 1)).astype(np.int32)
