"""A level's outline, floor by floor, as an architect would draw it."""

from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from defilade.base.arrays import Floats
from defilade.planner.maps.collision.geometry import Blocks
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, STEEPEST_FLOOR_NORMAL

_TALLEST_FLOOR = 280.0
_MOST_FLOORS = 6
_REACH = 720.0  # Farther than this from every path, geometry is scenery.
_HEIGHT_COUNTS = np.array([1, 1, 7])  # Ground must be within 100 uu of a path's height.
_MOST_TRIANGLES, _MOST_WALLS = 30_000, 8_000
_LEAST_AREA, _SHORTEST_WALL = 100.0, 6.0
_SAMPLES = np.array([mix for mix in product(range(5), repeat=3) if sum(mix) == 4]) / 4
"""Points all over a triangle, as mixes of its corners."""


class FloorOutline(NamedTuple):
    bottom: float
    top: float
    """A pawn is on this floor if its centre is from `bottom` to `top`, which may be infinite."""
    ground: Floats
    """`[triangle, corner, axis]`, from the lowest up."""
    walls: Floats
    """`[wall, end, axis]`, in x and y, as cut at a pawn's middle."""


@lru_cache(maxsize=4)
def floor_outlines(world: TacticalMap) -> list[FloorOutline]:
    """Returns the floors from the lowest up. With no geometry they have no ground or walls."""
    bounds = floor_bounds(world.positions[:, 2])
    paths = world.without_shortcuts.sight.points
    triangles = np.zeros((0, 3, 3), np.float32)
    if world.geometry:
        triangles = world.geometry.blocking(Blocks.SIGHT)
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1) / 2
    is_level = np.abs(normals[:, 2]) / 2 > STEEPEST_FLOOR_NORMAL * areas
    by_size = np.argsort(-areas)[: np.count_nonzero(areas > _LEAST_AREA)]
    ground = _underfoot(triangles[by_size[is_level[by_size]][:_MOST_TRIANGLES]], paths)
    steep = triangles[by_size[~is_level[by_size]]]
    heights = ground[:, :, 2].mean(axis=1) + BODY_HALF_HEIGHT
    return [
        FloorOutline(
            bottom,
            top,
            ground[(heights >= bottom) & (heights < top)],
            _walls(steep, paths[(paths[:, 2] >= bottom) & (paths[:, 2] < top)]),
        )
        for bottom, top in pairwise(bounds)
    ]


def floor_name(index: int, count: int) -> str:
    names = {1: ["The one floor"], 2: ["Lower floor", "Upper floor"]}
    return names[count][index] if count in names else f"Floor {index + 1}"


def floor_bounds(heights: Floats) -> list[float]:
    """Returns the heights that divide floors, by splitting until none is taller than a storey."""
    floors = [np.sort(heights.astype(np.float64))]
    while len(floors) < _MOST_FLOORS:
        tall = [i for i, floor in enumerate(floors) if np.ptp(floor) > _TALLEST_FLOOR]
        if not tall:
            break
        index = max(tall, key=lambda i: floors[i].var() * len(floors[i]))
        floor = floors[index]
        cuts = [cut for cut, (a, b) in enumerate(pairwise(floor), start=1) if a < b]
        best = min(cuts, key=lambda c: floor[:c].var() * c + floor[c:].var() * (len(floor) - c))
        floors[index : index + 1] = floor[:best], floor[best:]
    between = (float(below[-1] + above[0]) / 2 for below, above in pairwise(floors))
    return [-np.inf, *between, np.inf]


def _underfoot(triangles: Floats, paths: Floats) -> Floats:
    feet = KDTree((paths - [0, 0, BODY_HALF_HEIGHT]) * _HEIGHT_COUNTS)
    gaps, _ = feet.query(_SAMPLES @ triangles * _HEIGHT_COUNTS, distance_upper_bound=_REACH)
    ground: Floats = triangles[np.isfinite(gaps).any(axis=1)]
    return ground[np.argsort(ground[:, :, 2].mean(axis=1))]


def _walls(triangles: Floats, paths: Floats) -> Floats:
    """Cuts each triangle at the height of the nearest path, so that the cut follows a ramp."""
    low, high = triangles[:, :, 2].min(axis=1), triangles[:, :, 2].max(axis=1)
    triangles = triangles[(high > paths[:, 2].min()) & (low < paths[:, 2].max() + 1)]
    gaps, nearest = KDTree(paths[:, :2]).query(triangles[:, :, :2].mean(axis=1))
    sizes = np.ptp(triangles[:, :, :2], axis=1).max(axis=1, initial=0)
    is_near = gaps < _REACH + sizes / 2
    # Cut a little above the path's height, since mappers often put corners exactly there.
    triangles, heights = triangles[is_near], paths[nearest[is_near], 2:] + 0.37
    following = np.roll(triangles, 1, axis=1)
    crosses = (triangles[:, :, 2] > heights) != (following[:, :, 2] > heights)
    start, end = triangles[crosses], following[crosses]
    height = np.broadcast_to(heights, crosses.shape)[crosses, None]
    share = (height - start[:, 2:]) / (end[:, 2:] - start[:, 2:])
    cuts: Floats = (start + share * (end - start))[:, :2].reshape(-1, 2, 2)
    lengths = np.linalg.norm(cuts[:, 1] - cuts[:, 0], axis=1)
    return cuts[np.argsort(-lengths)[: min((lengths > _SHORTEST_WALL).sum(), _MOST_WALLS)]]
