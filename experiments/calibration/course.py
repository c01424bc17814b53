"""The spots at which the trials are held: found on a server's level, or laid out in the arena."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from defilade.bridge.gamebots.commands import Trace
from defilade.bridge.gamebots.messages import TraceResult
from defilade.experiments.calibration.lab import Lab, Subject
from defilade.planner.maps.collision.geometry import Geometry
from defilade.planner.maps.graph import Link, LinkKind, Pickup, Waypoint, WaypointKind
from defilade.planner.maps.links.link_rules import build_graph
from defilade.planner.maps.sight.sight import open_sight
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT, Vector
from defilade.ut2004.items import ItemKind
from defilade.ut2004.vectors import raised

Ends = tuple[Vector, Vector]

FARTHEST_SOUND = 6000.0
_RANGES = (500.0, 1500.0)
_HIGHEST_FALL, _LOWEST_FALL, _JUMP_HEADROOM = 1500.0, 1100.0, 250.0
_SHORTEST_RUN = 400.0
_LEVEL_SLOPE = 0.1
_MOST_RAYS, _RAYS_AT_ONCE, _MOST_SPOTS = 120, 10, 300
_ALWAYS_TAKEN = (ItemKind.WEAPON, ItemKind.AMMO, ItemKind.ADRENALINE)
_GROUND_SPACING = 50.0


class Course(NamedTuple):
    """A field is None or empty if the level has no spot for that trial."""

    spots: list[Vector]
    """Places to stand, with nothing to pick up or set off."""
    pickups: list[Vector]
    run: Ends | None
    jump: Vector | None
    fall: Ends | None
    """The top of a fall, and its foot."""
    shots: list[Ends]


def survey(lab: Lab, subject: Subject) -> Course:
    """Finds the course on the level that the bot is in, by the server's rays."""
    graph = subject.entered.graph
    plain = {
        index
        for index, waypoint in enumerate(graph.waypoints)
        if waypoint.kind in (WaypointKind.PATH, WaypointKind.START) and graph.links_from[index]
    }
    spots = [graph.waypoints[index].position for index in sorted(plain)]
    walks = (k for k in graph.links if k.kind is LinkKind.WALK and not k.needs_crouch)
    runs = [ends for ends in map(graph.ends_of, walks) if _is_level(*ends, _SHORTEST_RUN)]
    sample = spots[:: len(spots) // _MOST_RAYS + 1]
    tops = _ends_of_rays(lab, subject, [(spot, raised(spot, 2 * _HIGHEST_FALL)) for spot in sample])
    headroom, foot = max(
        (
            (top[2] - spot[2] - 2 * BODY_HALF_HEIGHT, spot)
            for spot, top in zip(sample, tops, strict=True)
        ),
        default=(0.0, (0.0, 0.0, 0.0)),
    )
    return Course(
        spots=spots,
        pickups=[
            pickup.position
            for pickup in graph.pickups
            if pickup.item and pickup.kind in _ALWAYS_TAKEN and not pickup.item.first_seconds
        ],
        run=max(runs, key=lambda ends: math.dist(*ends), default=None),
        jump=foot if headroom > _JUMP_HEADROOM else None,
        fall=(raised(foot, min(headroom, _HIGHEST_FALL)), foot)
        if headroom > _LOWEST_FALL
        else None,
        shots=[ends for each in _RANGES if (ends := _line_of_fire(lab, subject, spots, each))],
    )


def arena_course(like: Course) -> tuple[TacticalMap, Course]:
    """Returns open, flat ground, and a course on it with the other's ranges and height of fall."""

    def at(x: float, y: float = 0.0) -> Vector:
        return float(x), y, BODY_HALF_HEIGHT

    spots = [at(x) for x in np.arange(0, FARTHEST_SOUND + 1, _GROUND_SPACING).tolist()]
    pickups = [at(-200.0 * (1 + index // 4), 200.0 * (index % 4)) for index in range(16)]
    waypoints = [
        Waypoint(f"P{index}", spot, WaypointKind.START) for index, spot in enumerate(spots)
    ]
    walks = [Link(*ends) for a, b in pairwise(range(len(spots))) for ends in ((a, b), (b, a))]
    items = [Pickup(f"I{n}", "XPickups.AdrenalinePickup", spot) for n, spot in enumerate(pickups)]
    graph = build_graph("DM-Ground", waypoints, walks, items)
    far = 4 * FARTHEST_SOUND
    floor = Geometry.of(np.array([[[-far, -far, 0], [far, -far, 0], [0, far, 0]]]))
    course = Course(
        spots=spots,
        pickups=pickups,
        run=(at(0), at(1500)),
        jump=at(0),
        fall=like.fall and (raised(at(0), math.dist(*like.fall)), at(0)),
        shots=[(at(0), at(math.dist(*ends))) for ends in like.shots],
    )
    return TacticalMap(graph, open_sight(graph), geometry=floor), course


def _is_level(start: Vector, end: Vector, least_length: float) -> bool:
    length = math.dist(start, end)
    return length >= least_length and abs(start[2] - end[2]) < _LEVEL_SLOPE * length


def _line_of_fire(lab: Lab, subject: Subject, spots: list[Vector], distance: float) -> Ends | None:
    """Returns two spots about so far apart, of which one sees the other from head to knee."""
    sample = spots[:: len(spots) // _MOST_SPOTS + 1]
    pairs = (ends for ends in combinations(sample, 2) if _is_level(*ends, 0.7 * distance))
    near = sorted(pairs, key=lambda ends: abs(math.dist(*ends) - distance))[:_MOST_RAYS]
    for start, end in (ends for ends in near if math.dist(*ends) < 1.4 * distance):
        rays = [(raised(start, 38.0), raised(end, rise)) for rise in (-30.0, 0.0, 40.0)]
        if _ends_of_rays(lab, subject, rays) == [end for _, end in rays]:
            return start, end
    return None


def _ends_of_rays(lab: Lab, subject: Subject, rays: Sequence[Ends]) -> list[Vector]:
    """Returns where each ray stops. One that gets no answer stops where it starts."""
    subject.forget()
    for first in range(0, len(rays), _RAYS_AT_ONCE):
        sent = min(first + _RAYS_AT_ONCE, len(rays))
        subject.send(*(Trace(str(index), *rays[index]) for index in range(first, sent)))
        lab.wait(2.0, until=partial(_has_answers, subject, sent))
    answers = {answer.id: answer for answer in subject.all(TraceResult)}
    return [
        start
        if (told := answers.get(str(n))) is None
        else told.hit_location
        if told.blocked
        else end
        for n, (start, end) in enumerate(rays)
    ]


def _has_answers(subject: Subject, count: int) -> bool:
    return len(subject.all(TraceResult)) >= count
