"""What can see what, for waypoints and for points along links."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Bytes, Flags, Floats, Indices
from defilade.base.compiled import inlined, subroutine
from defilade.planner.maps.graph import Graph

SECOND_RAY_RISE = 50.0
"""Two points see each other if the ray between them is clear, or the ray this much higher."""
WHOLE_VIEW = 240  # Divisible by every small number of samples.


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

    def of_links(self, is_kept: Flags) -> "Sight":
        """Returns the sight for the kept links, without trailing points that they do not use."""
        runs = np.diff(self.first_sample)
        samples = self.samples[np.repeat(is_kept, runs)]
        first = np.append(0, np.cumsum(runs[is_kept])).astype(np.int32)
        waypoint_count = int((self.between[:, 0] == self.between[:, 1]).sum())
        count = max(int(samples.max(initial=0)) + 1, waypoint_count)
        bits = self.bits[:count, : (count + 7) // 8].copy()
        bits[:, -1] &= 0xFF >> (-count % 8)
        return Sight(self.points[:count], self.between[:count], bits, first, samples)

    def link_means(self, point_values: Floats | Flags) -> Floats:
        """Returns a value's mean along each link. An end counts half as much as an inner point."""
        values = point_values[self.samples].astype(np.float64)
        first, last = self.first_sample[:-1], self.first_sample[1:] - 1
        running = np.cumsum(values)
        sums = running[last] - running[first] + (values[first] - values[last]) / 2
        means: Floats = (np.maximum(sums, 0) / (last - first)).astype(np.float32)
        return means


def open_sight(graph: Graph) -> Sight:
    """Returns sight for the waypoints alone, in which everything sees everything."""
    count = len(graph.waypoints)
    return Sight(
        points=np.array([waypoint.position for waypoint in graph.waypoints], np.float32),
        between=np.repeat(np.arange(count, dtype=np.int32)[:, None], 2, axis=1),
        bits=np.packbits(np.ones((count, count), np.bool_), axis=1, bitorder="little"),
        first_sample=np.arange(0, 2 * len(graph.links) + 1, 2, dtype=np.int32),
        samples=np.array([(link.start, link.end) for link in graph.links], np.int32).ravel(),
    )


@inlined
def sees(bits: Bytes, a: int, b: int) -> bool:
    return bool(bits[a, b >> 3] >> (b & 7) & 1)


class LinkViews(NamedTuple):
    """How much of each link can be seen from each sight point.

    The whole table would take hundreds of megabytes on a large map, so a point's row is worked out
    when an enemy first stands there. Until then the system gives that row no memory.
    """

    in_view: Bytes
    """`[point, link]`, from 0 to `WHOLE_VIEW`. Call `look_from` before reading a row."""
    is_known: Flags
    bits: Bytes
    first_sample: Indices
    samples: Indices


def new_link_views(sight: Sight) -> LinkViews:
    return LinkViews(
        in_view=np.zeros((len(sight.points), len(sight.first_sample) - 1), np.uint8),
        is_known=np.zeros(len(sight.points), np.bool_),
        bits=np.ascontiguousarray(sight.bits),
        first_sample=np.ascontiguousarray(sight.first_sample),
        samples=np.ascontiguousarray(sight.samples),
    )


@subroutine
def look_from(views: LinkViews, point: int) -> None:
    """Fills the point's row. Two threads may do so at once, since both write the same values."""
    if views.is_known[point]:
        return
    bits, samples = views.bits, views.samples
    for link in range(len(views.first_sample) - 1):
        first, last = views.first_sample[link], views.first_sample[link + 1] - 1
        # An end stands for half the stretch that an inner sample does.
        halves = sees(bits, point, samples[first]) + sees(bits, point, samples[last])
        for sample in range(first + 1, last):
            halves += 2 * sees(bits, point, samples[sample])
        share = halves * WHOLE_VIEW / (2 * (last - first)) if halves else 0.0
        views.in_view[point, link] = round(share)
    views.is_known[point] = True
