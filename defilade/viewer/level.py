"""The first event of a stream: all that the page shows of a level, and its colours and words."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from defilade.offline_analysis.inspection.plots import palette, words
from defilade.offline_analysis.inspection.plots.floor_outlines import floor_name, floor_outlines
from defilade.offline_analysis.scores.catalog import SCORES
from defilade.planner.maps.graph import LinkKind, WaypointKind
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.viewer.events import ENCODER, FORMAT_VERSION, rounded

_MOST_SPOTS = 2_500


def spots_of(world: TacticalMap) -> slice:
    """Returns the sight points at which the page shades what an enemy sees."""
    count = len(world.without_shortcuts.sight.points)
    return slice(0, count, math.ceil(count / _MOST_SPOTS))


@lru_cache(maxsize=4)
def level_line(world: TacticalMap) -> bytes:
    outlines, links = floor_outlines(world), world.links
    ends = np.stack([links.start, links.end], axis=1)
    is_teleport = links.kind == LinkKind.TELEPORT
    level = {
        "kind": "level",
        "format": FORMAT_VERSION,
        "name": world.name,
        "floors": [
            {
                "name": floor_name(index, len(outlines)),
                "top": outline.top if math.isfinite(outline.top) else None,
                "ground": _whole(outline.ground.reshape(-1, 9)),
                "walls": _whole(outline.walls.reshape(-1, 4)),
            }
            for index, outline in enumerate(outlines)
        ],
        "ids": world.waypoint_ids,
        "waypoints": _whole(world.positions),
        "links": np.unique(np.sort(ends[world.is_own_link & ~is_teleport]), axis=0),
        "teleports": ends[is_teleport],
        "lifts": np.flatnonzero(np.isin(world.waypoint_kinds, [WaypointKind.LIFT_CENTER])),
        "spots": _whole(world.sight.points[spots_of(world)]),
        "pickups": [
            [rounded(pickup.position), pickup.kind, words.in_words(pickup.type)]
            for pickup in world.pickups
        ],
        "layers": [
            {
                "title": score.title,
                "meaning": score.meaning,
                "ends": score.ends,
                "values": world.scores[name].round(3),
            }
            for name, score in SCORES.items()
            if name in world.scores
        ],
        "words": words.TERMS,
        "colors": {name.lower(): color for name, color in vars(palette).items() if name.isupper()},
    }
    return ENCODER.encode(level) + b"\n"


def _whole(values: ArrayLike) -> Any:
    return np.rint(values).astype(int)
