"""Where straight links pass through many balls and boxes, worked out with whole arrays.

Each waypoint is first set against each shape. That table rules out nearly every pair of a link and
a shape at little cost, and only the rest are intersected exactly.
"""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from defilade.base.arrays import Doubles, Flags, Indices, Longs

_BATCH = 128  # This many segments against every shape fit in the processor's cache.
_SLACK = 1.001  # Rounding must not rule out a segment that only grazes a ball.


class Shapes(Protocol):
    """Convex shapes, set against a map's waypoints. A segment is a pair of waypoint indices."""

    contains: Flags
    """A row for each waypoint, and a column for each shape. The surface counts as inside."""

    def may_touch(self, starts: Indices, ends: Indices) -> Flags:
        """Returns a row for each segment, which is false for shapes that it surely misses."""

    def clip(self, starts: Indices, ends: Indices, shapes: Longs) -> tuple[Doubles, Doubles]:
        """Returns where each segment's line enters and leaves its shape, from 0 at its start.

        The pairs must have passed `may_touch`. A line that misses enters after it leaves.
        """


class Crossings(NamedTuple):
    """Each entry is one segment's stretch in one shape, as shares of the segment from 0 to 1."""

    segment: Longs
    enters: Doubles
    leaves: Doubles


def crossings(shapes: Shapes, starts: Indices, ends: Indices) -> Iterator[Crossings]:
    """Yields every stretch of these segments that lies in a shape, in batches."""
    for first in range(0, len(starts), _BATCH):
        batch = slice(first, first + _BATCH)
        near = shapes.may_touch(starts[batch], ends[batch])
        row, shape = np.divmod(np.flatnonzero(near), near.shape[1])
        segment = first + row
        enters, leaves = shapes.clip(starts[segment], ends[segment], shape)
        enters, leaves = np.maximum(enters, 0), np.minimum(leaves, 1)
        is_real = enters <= leaves
        yield Crossings(segment[is_real], enters[is_real], leaves[is_real])


class Balls:
    """Works with a point's power: its squared distance from a centre, less the squared radius."""

    def __init__(self, points: Doubles, centers: Doubles, radii: Doubles) -> None:
        self._axes = points.T.copy()
        self._power = np.tile(-(radii**2), (len(points), 1))
        for along, center in zip(self._axes, centers.T.copy(), strict=True):
            offsets = along[:, None] - center
            self._power += np.square(offsets, out=offsets)
        self.contains: Flags = self._power <= 0
        self._tangent = np.sqrt(np.abs(self._power, dtype=np.float32))
        self._tangent[self.contains] = -np.inf

    def may_touch(self, starts: Indices, ends: Indices) -> Flags:
        # A segment meets a ball if it is as long as the tangents from its two ends together.
        reach = _SLACK * np.sqrt(self._squared_lengths(starts, ends), dtype=np.float32)
        return np.asarray(self._tangent[starts] + self._tangent[ends] <= reach[:, None])

    def clip(self, starts: Indices, ends: Indices, shapes: Longs) -> tuple[Doubles, Doubles]:
        # Along a line the power is a parabola, and its roots are on the surface.
        at_start, at_end = self._power[starts, shapes], self._power[ends, shapes]
        squared_length = np.maximum(self._squared_lengths(starts, ends), 1e-9)
        middle = (at_start - at_end + squared_length) / 2
        discriminant = middle**2 - squared_length * at_start
        half_chord = np.copysign(np.sqrt(np.abs(discriminant)), discriminant)
        return (middle - half_chord) / squared_length, (middle + half_chord) / squared_length

    def _squared_lengths(self, starts: Indices, ends: Indices) -> Doubles:
        return np.asarray(sum((along.take(ends) - along.take(starts)) ** 2 for along in self._axes))


class Boxes:
    """Works with Cohen and Sutherland's outcodes: a bit for each face that a point is beyond."""

    def __init__(self, points: Doubles, centers: Doubles, extents: Doubles) -> None:
        lows, highs = (centers - extents).T.copy(), (centers + extents).T.copy()
        self._axes = list(zip(points.T.copy(), lows, highs, strict=True))
        self._outcode = np.zeros((len(points), len(centers)), np.uint8)
        for along, low, high in self._axes:
            for is_beyond in (along[:, None] < low, along[:, None] > high):
                self._outcode = 2 * self._outcode + is_beyond
        self.contains: Flags = self._outcode == 0

    def may_touch(self, starts: Indices, ends: Indices) -> Flags:
        return np.asarray(self._outcode[starts] & self._outcode[ends] == 0)

    def clip(self, starts: Indices, ends: Indices, shapes: Longs) -> tuple[Doubles, Doubles]:
        enters, leaves = np.full(len(shapes), -np.inf), np.full(len(shapes), np.inf)
        for along, low, high in self._axes:
            origin = along.take(starts)
            way = along.take(ends) - origin
            # A line that runs in a face gives NaN, which `fmax` and `fmin` pass over.
            with np.errstate(divide="ignore", invalid="ignore"):
                at_low = (low.take(shapes) - origin) / way
                at_high = (high.take(shapes) - origin) / way
            enters = np.fmax(enters, np.minimum(at_low, at_high))
            leaves = np.fmin(leaves, np.maximum(at_low, at_high))
        return enters, leaves
