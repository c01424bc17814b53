"""Terms that depend on the moment. Each gives the share of a link's seconds that it counts."""

import math

import numpy as np

from planner.arrays import Floats
from planner.compiled import inlined, subroutine
from planner.costs.scene import TICKS_A_SECOND, Scene, Terrain
from planner.game import Vector
from planner.maps.network import Network
from planner.maps.sight import WHOLE_VIEW
from planner.records import Record
from planner.vectors import dot, minus, position_of, row

SITUATIONAL_TERMS = ("line_of_fire", "contact", "proximity", "fire_zone", "danger", "crowding")
LINE_OF_FIRE, CONTACT, PROXIMITY, FIRE_ZONE, DANGER, CROWDING = range(len(SITUATIONAL_TERMS))

_NEAR_ENEMY_TICKS = 3 * TICKS_A_SECOND
_NEAR_TEAMMATE_TICKS = 1 * TICKS_A_SECOND
_LEAST_THREAT = 0.2


@inlined
def line_of_fire(threat: Record, middle: Vector) -> float:
    """For the part in view. It is whole within a weapon's reach, and falls off beyond it."""
    gap = minus(middle, position_of(threat))
    return float(threat.presence * _clamp(2 - dot(gap, gap) * threat.falloff, _LEAST_THREAT))


@inlined
def contact(prey: float, prey_in_view: float) -> float:
    """The enemies that the bot would beat share one whole between them."""
    return _clamp(prey - prey_in_view, 0.0)


@inlined
def proximity(threat: Record, ticks_away: int) -> float:
    return float(threat.presence * _clamp(1 - ticks_away * (1 / _NEAR_ENEMY_TICKS), 0.0))


@subroutine
def fire_zone(zone: Record, network: Network, link: np.uint32) -> float:
    start = row(network.position, network.start[link])
    way = minus(row(network.position, network.end[link]), start)
    offset, squared = minus(position_of(zone), start), max(dot(way, way), 1e-9)
    nearest = dot(offset, way) / squared
    half = math.sqrt(max(nearest**2 + (zone.radius**2 - dot(offset, offset)) / squared, 0))
    return _clamp(nearest + half, 0.0) - _clamp(nearest - half, 0.0)


@inlined
def danger(heat: Floats, start: np.uint32, end: np.uint32) -> float:
    return float(heat[start] + heat[end]) / 2


@inlined
def crowding(ticks_away: int) -> float:
    return _clamp(1 - ticks_away * (1 / _NEAR_TEAMMATE_TICKS), 0.0)


@inlined
def situational_share(terrain: Terrain, scene: Scene, weights: Floats, link: np.uint32) -> float:
    """The weighted sum of these terms. `weights` begin with those of `SITUATIONAL_TERMS`."""
    network, tally, ticks = terrain.network, scene.tally[0], terrain.travel_ticks
    start, end = np.uint32(network.start[link]), np.uint32(network.end[link])
    middle, fire, prey_in_view, nearness = row(network.middle, link), 0.0, 0.0, 0.0
    # No branch skips a hidden or far threat: mispredicting it would cost more than the sums.
    for index in range(tally.threats):
        threat = scene.threats[index]
        view = np.float64(terrain.link_views[np.uint32(threat.point), link])
        fire += line_of_fire(threat, middle) * view
        prey_in_view += threat.prey * view
        if weights[PROXIMITY]:
            nearness += proximity(threat, ticks[np.uint32(threat.waypoint), end])
    share: float = weights[LINE_OF_FIRE] * fire * (1 / WHOLE_VIEW)
    share += weights[CONTACT] * contact(tally.prey, prey_in_view * (1 / WHOLE_VIEW))
    share += weights[PROXIMITY] * nearness
    for index in range(tally.zones):
        share += weights[FIRE_ZONE] * fire_zone(scene.zones[index], network, link)
    if tally.has_danger and weights[DANGER]:
        share += weights[DANGER] * danger(scene.danger, start, end)
    for index in range(tally.teammates if weights[CROWDING] else 0):
        share += weights[CROWDING] * crowding(ticks[np.uint32(scene.teammates[index]), end])
    return float(share)


@inlined
def _clamp(value: float, low: float) -> float:
    """To at most 1. Unlike `min` and `max`, which allow for NaN, this is two instructions."""
    value = value if value > low else low
    return value if value < 1.0 else 1.0
