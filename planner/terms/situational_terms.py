"""Terms that depend on the moment.

Each returns the share of a link's seconds that it counts, which is never negative. To add one,
write a function like these and list it in `SITUATIONAL_TERMS`. See docs/contributing.md.
"""

import math
from typing import NamedTuple

import numpy as np

from defilade.base.compiled import inlined
from defilade.planner.maps.network import share_of_link
from defilade.planner.maps.sight.sight import WHOLE_VIEW
from defilade.planner.memory.arrival_times import seconds_until
from defilade.planner.memory.scene import Scene, ThreatRow
from defilade.planner.terms.damage_ahead import rate_on_link
from defilade.ut2004.game import Vector
from defilade.ut2004.vectors import distance, dot, minus, position_of, row

_NEAR_ENEMY_SECONDS = 3.0
_NEAR_TEAMMATE_SECONDS = 1.0
_FULL_HEALTH, _LEAST_VITALITY = 100.0, 10.0
_LEAST_THREAT = 0.2  # What an enemy counts for far beyond its weapon's reach.


class LinkPart(NamedTuple):
    """What is being priced: a whole link, or the part of a link that begins or ends a route."""

    link: int
    start: Vector
    end: Vector


@inlined
def line_of_fire(scene: Scene, part: LinkPart) -> float:
    """Returns the share of the link that each threat can hit, summed over the threats."""
    middle, total = row(scene.world.network.middle, part.link), 0.0
    for threat in scene.threats[: scene.summary.threat_count]:
        gap = minus(middle, position_of(threat))
        in_reach = _clamp(2 - dot(gap, gap) * threat.falloff, _LEAST_THREAT)
        total += threat.presence * in_reach * _view(scene, threat, part.link)
    return total


@inlined
def contact(scene: Scene, part: LinkPart) -> float:
    """Returns the share of the link that is hidden from the enemies that the bot would beat."""
    in_view = 0.0
    for threat in scene.threats[: scene.summary.threat_count]:
        in_view += threat.prey * _view(scene, threat, part.link)
    return _clamp(scene.summary.prey - in_view)


@inlined
def proximity(scene: Scene, part: LinkPart) -> float:
    """Returns how near the link's end is to each threat, from 0 to 1, summed over the threats."""
    end, total = scene.world.network.end[part.link], 0.0
    for threat in scene.threats[: scene.summary.threat_count]:
        if not threat.is_duplicate:
            total += threat.presence * _nearness(scene, threat.waypoint, end, _NEAR_ENEMY_SECONDS)
    return total


@inlined
def fire_zone(scene: Scene, part: LinkPart) -> float:
    """Returns the share of the part that is inside each zone, summed over the zones."""
    start, way, total = part.start, minus(part.end, part.start), 0.0
    for zone in scene.zones[: scene.summary.zone_count]:
        to_center, length_squared = minus(position_of(zone), start), max(dot(way, way), 1e-9)
        # The line through the link cuts the ball at `middle - half` and `middle + half`.
        middle = dot(to_center, way) / length_squared
        half_squared = middle**2 + (zone.radius**2 - dot(to_center, to_center)) / length_squared
        half = math.sqrt(max(half_squared, 0.0))
        total += _clamp(middle + half) - _clamp(middle - half)
    return total


@inlined
def danger(scene: Scene, part: LinkPart) -> float:
    """Returns the harm that the team has lately taken at the link's ends, from 0 to 1."""
    if not scene.summary.has_danger:
        return 0.0
    network, link = scene.world.network, part.link
    return np.float64(scene.danger[network.start[link]] + scene.danger[network.end[link]]) / 2


@inlined
def crowding(scene: Scene, part: LinkPart) -> float:
    """Returns how near the link's end is to each team-mate, from 0 to 1, summed over them."""
    end, total = scene.world.network.end[part.link], 0.0
    for teammate in scene.teammates[: scene.summary.teammate_count]:
        total += _nearness(scene, teammate, end, _NEAR_TEAMMATE_SECONDS)
    return total


@inlined
def expected_damage(scene: Scene, part: LinkPart) -> float:
    """Returns what the bot would lose in a second, as a percentage of its health and armour.

    As in a route's forecast, the rate is that of the moment when the bot is halfway along.
    """
    request, network = scene.request, scene.world.network
    share = min(share_of_link(network, part.link, distance(part.start, part.end)), 1.0)
    ahead = seconds_until(scene, part.link) + share * np.float64(network.seconds[part.link]) / 2
    vitality = max(request.bot.health + request.bot.armor, _LEAST_VITALITY)
    # The lull counts from the trip's start. If it moved along with the bot, the next few seconds
    # would always be the cheapest, and the bot would swing between two ways.
    rate = rate_on_link(scene, part.link, ahead, scene.summary.trip_seconds)
    return rate * _FULL_HEALTH / vitality


SITUATIONAL_TERMS = {
    "line_of_fire": line_of_fire,
    "contact": contact,
    "proximity": proximity,
    "fire_zone": fire_zone,
    "danger": danger,
    "crowding": crowding,
    "expected_damage": expected_damage,
}


@inlined
def _view(scene: Scene, threat: ThreatRow, link: int) -> float:
    """Returns the share of the link that the threat can see."""
    return np.float64(scene.world.views.in_view[threat.point, link]) * (1 / WHOLE_VIEW)


@inlined
def _nearness(scene: Scene, start: int, end: int, far_seconds: float) -> float:
    return _clamp(1 - np.float64(scene.world.seconds_from[start, end]) / far_seconds)


@inlined
def _clamp(value: float, least: float = 0.0) -> float:
    return min(max(value, least), 1.0)
