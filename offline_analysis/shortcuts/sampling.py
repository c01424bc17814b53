"""Gives shortcuts their sight samples.

The number of rays grows with the square of the sight points, and shortcuts often cross other links.
So a sample reuses a point nearby, and new points go to the samples that are farthest from any.
"""

import math

import numpy as np

from defilade.base.arrays import Doubles, Floats, Indices
from defilade.base.compiled import kernel, subroutine
from defilade.offline_analysis.sight.sight_points import SPACING
from defilade.planner.maps.collision.box_tree import BoxTree
from defilade.planner.maps.collision.rays import is_clear
from defilade.ut2004.vectors import row

NO_POINT = -1
_NEAR_ENOUGH = SPACING / 2
_FARTHEST = 2 * SPACING


def inner_samples(track: Doubles) -> Doubles:
    """Returns positions on the track about every 100 uu, without its ends."""
    pieces = round(math.dist(track[0], track[-1]) / SPACING)
    places = np.arange(1, pieces) * (len(track) - 1) / max(pieces, 1)
    columns = [np.interp(places, np.arange(len(track)), column) for column in track.T]
    return np.stack(columns, axis=1).round()


@kernel
def match_points(
    solids: BoxTree, points: Floats, samples: Floats, most_new: int
) -> tuple[Indices, Indices]:
    """Returns each sample's sight point or `NO_POINT`, and the samples that become new points."""
    point_of = np.full(len(samples), NO_POINT, np.int32)
    gaps = np.full(len(samples), _FARTHEST)
    for point in range(len(points)):
        _offer(solids, points, point, point, samples, point_of, gaps)
    new_points, count = np.empty(most_new, np.int32), 0
    while count < most_new and len(samples) and gaps.max() > _NEAR_ENOUGH:
        worst = int(gaps.argmax())
        _offer(solids, samples, worst, len(points) + count, samples, point_of, gaps)
        new_points[count] = worst
        count += 1
    return point_of, new_points[:count]


@subroutine
def _offer(
    solids: BoxTree,
    positions: Floats,
    index: int,
    point: int,
    samples: Floats,
    point_of: Indices,
    gaps: Doubles,
) -> None:
    """Gives `point`, at `positions[index]`, to each sample that sees it and has no nearer point."""
    at = row(positions, index)
    for sample in range(len(samples)):
        if abs(samples[sample, 0] - at[0]) < gaps[sample]:
            x, y, z = row(samples, sample)
            gap = math.sqrt((x - at[0]) ** 2 + (y - at[1]) ** 2 + (z - at[2]) ** 2)
            if gap < gaps[sample] and (gap == 0 or is_clear(solids, at, (x, y, z))):
                point_of[sample], gaps[sample] = point, gap
