"""How much of each link can be seen from each sight point.

The whole table would take hundreds of megabytes on a large map, so a point's row is worked out
when an enemy first stands there. Until then the system gives that row no memory.
"""

from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Bytes, Flags, Indices
from defilade.base.compiled import subroutine
from defilade.planner.maps.sight.sight import Sight, sees

WHOLE_VIEW = 240  # Divisible by every small number of samples.


class LinkViews(NamedTuple):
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
