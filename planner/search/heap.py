"""A binary heap of waypoints by priority, each pair packed into one integer."""

import numpy as np

from planner.arrays import Longs
from planner.compiled import inlined


@inlined
def push(heap: Longs, size: int, priority: float, waypoint: int | np.uint32) -> int:
    """Add an entry and return the new size. `priority` must not be negative."""
    # The bits of floats that are not negative sort as the floats do.
    entry = np.int64(np.float32(priority).view(np.int32)) << 32 | np.int64(waypoint)
    hole = np.uint64(size + 1)  # Unsigned, so that numba makes no check for a negative index.
    while hole > 1 and heap[hole >> np.uint64(1)] > entry:
        heap[hole] = heap[hole >> np.uint64(1)]
        hole >>= np.uint64(1)
    heap[hole] = entry
    return size + 1


@inlined
def pop(heap: Longs, size: int) -> tuple[int, int]:
    """Remove the lowest entry. Return its waypoint and the new size."""
    lowest, last = heap[1], heap[size]
    hole, child = np.uint64(1), np.uint64(2)
    while child < np.uint64(size):
        child += np.uint64(heap[child + np.uint64(1)] < heap[child])
        if heap[child] >= last:
            break
        heap[hole] = heap[child]
        hole, child = child, child << np.uint64(1)
    heap[hole] = last
    return lowest & 0xFFFFFFFF, size - 1
