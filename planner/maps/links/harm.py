"""The health that each link takes from a bot, by a fall or by a volume that hurts."""

import math
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Flags, Floats
from defilade.planner.maps.collision.hazards import Hazards
from defilade.planner.maps.graph import Graph, Link, LinkKind
from defilade.ut2004 import game
from defilade.ut2004.game import Vector

FATAL = 1000.0
_STRIDE = 40.0


class Harm(NamedTuple):
    by_link: Floats
    begins: Floats
    """The share of each walk that a bot can run before it is hurt. It is 0 for other links."""
    is_painful: Flags
    """Whether a bot is being hurt while it stands at each waypoint."""
    most: float


def find_harm(graph: Graph, hazards: Hazards) -> Harm:
    by_link, begins = np.zeros((2, len(graph.links)), np.float32)
    for index, link in enumerate(graph.links):
        start, end = graph.ends_of(link)
        if link.kind not in (LinkKind.WALK, LinkKind.DOOR):
            start = end  # A pawn in the air passes over what lies on the straight line.
        by_link[index] = _landing_damage(graph, link, hazards) + pain_on_run(hazards, start, end)
        if by_link[index] and start != end:
            begins[index] = _painless_share(hazards, start, end)
    is_painful = [pain_on_run(hazards, w.position, w.position) > 0 for w in graph.waypoints]
    return Harm(by_link, begins, np.array(is_painful, np.bool_), float(by_link.max(initial=0)))


def pain_on_run(hazards: Hazards, start: Vector, end: Vector) -> float:
    """Returns the damage of a straight run. A volume hurts on touch, and then every second."""
    if hazards.kill_z_above(end):
        return FATAL
    damage = 0.0
    for volume in hazards.volumes:
        if volume.hurts and _boxes_meet(volume.low, volume.high, start, end):
            strides = math.ceil(math.dist(start, end) / _STRIDE)
            spots = (game.between(start, end, n / max(strides, 1)) for n in range(strides + 1))
            inside = sum(volume.touches(s, game.BODY_RADIUS, game.BODY_HALF_HEIGHT) for s in spots)
            if inside:
                hits = 1 + math.floor((inside - 1) * _STRIDE / game.RUN_SPEED)
                damage += FATAL if volume.kills_on_entry else hits * volume.damage_per_second
    return min(damage, FATAL)


def _painless_share(hazards: Hazards, start: Vector, end: Vector) -> float:
    strides = math.ceil(math.dist(start, end) / _STRIDE)
    spots = (game.between(start, end, n / strides) for n in range(strides + 1))
    return (
        next((n for n, spot in enumerate(spots) if pain_on_run(hazards, spot, spot)), 0) / strides
    )


def _boxes_meet(low: Vector, high: Vector, start: Vector, end: Vector) -> bool:
    margin = game.BODY_HALF_HEIGHT
    return all(
        min(a, b) - margin <= most and max(a, b) + margin >= least
        for least, most, a, b in zip(low, high, start, end, strict=True)
    )


def _landing_damage(graph: Graph, link: Link, hazards: Hazards) -> float:
    start, end = graph.ends_of(link)
    if link.kind is LinkKind.PAD:
        upward = (graph.waypoints[link.start].launch_velocity or (0.0, 0.0, 0.0))[2]
        peak = start[2] + upward**2 / (2 * game.GRAVITY)
    elif link.kind in (LinkKind.JUMP, LinkKind.DROP):
        peak = start[2] + (game.DOUBLE_JUMP_HEIGHT if link.hops else 0.0)
    else:
        return 0.0
    damage = game.fall_damage(math.sqrt(2 * game.GRAVITY * max(peak - end[2], 0.0)))
    return 0.0 if damage and hazards.volume_at(end).is_water else damage
