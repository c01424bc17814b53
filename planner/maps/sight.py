"""What can see what, for waypoints and for points along links."""

from dataclasses import dataclass

import numpy as np

from planner.arrays import Bytes, Flags, Floats, Indices
from planner.compiled import inlined

SECOND_RAY_RISE = 50.0
"""Two points see each other if the ray between them is clear, or the ray this much higher."""


@dataclass(frozen=True, eq=False, repr=False)
class Sight:
    points: Floats
    """Positions. The waypoints come first, in their own order."""
    between: Indices
    """The two waypoints that each point lies between. A waypoint names itself twice."""
    bits: Bytes
    """Point `a` sees point `b` if bit `b % 8` of `bits[a, b // 8]` is set. Symmetric."""
    first_sample: Indices
    samples: Indices
    """The points along each usable link, from its start to its end, both included."""

    def sees(self, a: int, b: int) -> bool:
        return bool(self.bits.item(a, b >> 3) >> (b & 7) & 1)

    def seen_from(self, point: int) -> Flags:
        row = np.unpackbits(self.bits[point], count=len(self.points), bitorder="little")
        return row.view(np.bool_)

    def along(self, link: int) -> Indices:
        return self.samples[self.first_sample[link] : self.first_sample[link + 1]]

    def link_means(self, point_values: Floats | Flags) -> Floats:
        """A value's mean along each link. An end stands for half the stretch of an inner point."""
        values = point_values[self.samples].astype(np.float64)
        first, last = self.first_sample[:-1], self.first_sample[1:] - 1
        running = np.cumsum(values)
        sums = running[last] - running[first] + (values[first] - values[last]) / 2
        means: Floats = (np.maximum(sums, 0) / (last - first)).astype(np.float32)
        return means


@inlined
def sees(bits: Bytes, a: int, b: int) -> bool:
    return bool(bits[a, b >> 3] >> (b & 7) & 1)
