"""A binary heap of waypoints by priority, each pair packed into one integer."""

import numpy as np

from defilade.base.arrays import Longs
from defilade.base.compiled import inlined


@inlined
def push(heap: Longs, size: int, priority: np.float32, waypoint: int) -> int:
    """Adds an entry, and returns the new size. `priority` must not be negative."""
    # The bits of floats that are not negative sort as the floats do.
    entry = np.int64(np.float32(priority).view(np.int32)) << 32 | np.int64(waypoint)
    hole = size + 1
    if hole == len(heap):
        raise MemoryError("The search has outgrown its heap.")
    while hole > 1 and heap[hole >> 1] > entry:
        heap[hole] = heap[hole >> 1]
        hole >>= 1
    heap[hole] = entry
    return size + 1


@inlined
def pop(heap: Longs, size: int) -> tuple[int, int]:
    """Removes the lowest entry. Returns its waypoint and the new size."""
    lowest, last = heap[1], heap[size]
    hole, child = 1, 2
    while child < size:
        child += 1 if heap[child + 1] < heap[child] else 0
        if heap[child] >= last:
            break
        heap[hole] = heap[child]
        hole, child = child, 2 * child
    heap[hole] = last
    return lowest & 0xFFFFFFFF, size - 1
