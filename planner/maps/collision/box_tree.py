"""A bounding-box tree over triangles, which compiled code can query without a stack."""

from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Flags, Floats, Indices
from defilade.base.compiled import kernel, subroutine

_LEAF_SIZE = 4
_BINS = 12
_PADDING = 0.05  # Keeps rounding from dropping a hit on a box's face.


class BoxTree(NamedTuple):
    """Nodes in depth-first order: a node's first child comes right after it."""

    low: Floats
    high: Floats
    after: Indices
    """The first node outside this node's subtree. For a leaf, that is the very next node."""
    first_triangle: Indices
    """Leaf `n` holds the triangles up to `first_triangle[n + 1]`."""
    triangles: Floats
    is_one_sided: Flags
    """Whether each triangle lets through the rays that meet its back."""


def build_tree(triangles: Floats, is_one_sided: Flags | None = None) -> BoxTree:
    if is_one_sided is None:
        is_one_sided = np.zeros(len(triangles), np.bool_)
    order = np.arange(len(triangles), dtype=np.int32)
    if not len(triangles):
        nowhere = np.zeros((0, 3), np.float32)
        return BoxTree(nowhere, nowhere, order, np.zeros(1, np.int32), triangles, is_one_sided)
    bounds = np.stack([triangles.min(axis=1) - _PADDING, triangles.max(axis=1) + _PADDING], axis=1)
    boxes = np.empty((2 * len(triangles), 2, 3), np.float32)
    spans = np.empty((2 * len(triangles), 2), np.int32)
    count = _split_all(bounds, order, boxes, spans)
    first = spans[:count, 0]
    return BoxTree(
        low=boxes[:count, 0].copy(),
        high=boxes[:count, 1].copy(),
        after=np.searchsorted(first, spans[:count, 1]).astype(np.int32),
        first_triangle=np.append(first, len(triangles)).astype(np.int32),
        triangles=np.ascontiguousarray(triangles[order]),
        is_one_sided=is_one_sided[order],
    )


@kernel
def _split_all(bounds: Floats, order: Indices, boxes: Floats, spans: Indices) -> int:
    """Sorts `order` into leaves, fills each node's box and span, and returns the node count."""
    bins = np.empty((_BINS + 1, 2, 3), np.float32)
    tallies = np.empty((2, _BINS), np.float32)
    waiting = [(0, len(order))]
    count = 0
    while waiting:
        first, stop = waiting.pop()
        spans[count, 0], spans[count, 1] = first, stop
        _empty(boxes[count])
        for triangle in order[first:stop]:
            _grow(boxes[count], bounds[triangle])
        if stop - first > _LEAF_SIZE:
            split = first + _partition(bounds, order[first:stop], boxes[count], bins, tallies)
            waiting.append((split, stop))
            waiting.append((first, split))
        count += 1
    return count


@subroutine
def _partition(bounds: Floats, members: Indices, box: Floats, bins: Floats, tallies: Floats) -> int:
    """Moves one side of the cheapest cut to the front of `members`, and returns its size."""
    best_cost, best_axis, best_bin = np.inf, 0, _BINS
    for axis in range(3):
        for slot in range(_BINS):
            _empty(bins[slot])
            tallies[0, slot] = 0
        for triangle in members:
            slot = _bin_of(bounds[triangle], box, axis)
            _grow(bins[slot], bounds[triangle])
            tallies[0, slot] += 1
        cost, last_bin = _cheapest_cut(bins, tallies[0], tallies[1], len(members))
        if cost < best_cost:
            best_cost, best_axis, best_bin = cost, axis, last_bin
    size = 0
    for index in range(len(members)):
        if _bin_of(bounds[members[index]], box, best_axis) <= best_bin:
            members[size], members[index] = members[index], members[size]
            size += 1
    return size if size < len(members) else size // 2


@subroutine
def _cheapest_cut(bins: Floats, counts: Floats, far_areas: Floats, total: int) -> tuple[float, int]:
    """Returns the best cut's surface-area cost, and the last bin on its near side."""
    swept = bins[_BINS]
    _empty(swept)
    for slot in range(_BINS - 1, 0, -1):
        _grow(swept, bins[slot])
        far_areas[slot] = _area(swept)
    _empty(swept)
    best, near = (np.inf, 0), 0.0
    for slot in range(_BINS - 1):
        _grow(swept, bins[slot])
        near += counts[slot]
        if 0 < near < total:
            cost = _area(swept) * near + far_areas[slot + 1] * (total - near)
            best = (cost, slot) if cost < best[0] else best
    return best


@subroutine
def _bin_of(inner: Floats, box: Floats, axis: int) -> int:
    offset = (inner[0, axis] + inner[1, axis]) / 2 - box[0, axis]
    return min(int(_BINS * offset / (box[1, axis] - box[0, axis] + 1e-3)), _BINS - 1)


@subroutine
def _empty(box: Floats) -> None:
    for axis in range(3):
        box[0, axis], box[1, axis] = np.inf, -np.inf


@subroutine
def _grow(box: Floats, other: Floats) -> None:
    for axis in range(3):
        box[0, axis] = min(box[0, axis], other[0, axis])
        box[1, axis] = max(box[1, axis], other[1, axis])


@subroutine
def _area(box: Floats) -> float:
    x, y, z = box[1, 0] - box[0, 0], box[1, 1] - box[0, 1], box[1, 2] - box[0, 2]
    area: float = x * y + y * z + z * x
    return area
