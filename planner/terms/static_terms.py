"""Terms that depend on the map alone. Each gives seconds for every link, or None if it cannot."""

from collections.abc import Callable

import numpy as np

from defilade.base.arrays import Floats
from defilade.planner.maps.graph import LinkKind
from defilade.planner.maps.sight.usual_threat import openness
from defilade.planner.maps.tactical_map import TacticalMap

StaticTerm = Callable[[TacticalMap], Floats | None]

_HEALTH_A_SECOND = 10.0
_HAZARDS = (LinkKind.JUMP, LinkKind.DROP, LinkKind.LIFT, LinkKind.PAD)


def exposure(world: TacticalMap) -> Floats | None:
    """Returns seconds in view, relative to the most open link so that one weight suits all maps."""
    visibility = world.link_scores.get("visibility")
    if visibility is None:
        return None
    return _seconds(world, visibility / visibility.max(initial=np.float32(1e-6)))


def cover(world: TacticalMap) -> Floats | None:
    is_known = "cover_time" in world.scores
    return _seconds(world, openness(world.network, world.scores)) if is_known else None


def traffic(world: TacticalMap) -> Floats | None:
    rarity = world.link_scores.get("rarity")
    return None if rarity is None else _seconds(world, rarity)


def clearance(world: TacticalMap) -> Floats | None:
    tightness = world.link_scores.get("tightness")
    return None if tightness is None else _seconds(world, tightness)


def hazard(world: TacticalMap) -> Floats | None:
    return _seconds(world, np.isin(world.links.kind, _HAZARDS).astype(np.float32))


def map_danger(world: TacticalMap) -> Floats | None:
    danger = _mean_of_ends(world, "danger")
    return None if danger is None else _seconds(world, danger)


def harm(world: TacticalMap) -> Floats | None:
    """Returns a second for every ten points of health that a fall or a hurt volume takes."""
    return world.harm.by_link / np.float32(_HEALTH_A_SECOND)


STATIC_TERMS: dict[str, StaticTerm] = {
    "exposure": exposure,
    "cover": cover,
    "traffic": traffic,
    "clearance": clearance,
    "hazard": hazard,
    "map_danger": map_danger,
    "harm": harm,
}


def _seconds(world: TacticalMap, shares: Floats) -> Floats:
    seconds: Floats = world.network.seconds * np.clip(shares, 0, 1)
    return seconds


def _mean_of_ends(world: TacticalMap, score: str) -> Floats | None:
    values = world.scores.get(score)
    if values is None:
        return None
    means: Floats = (values[world.network.start] + values[world.network.end]) / 2
    return means
