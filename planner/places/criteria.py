"""What makes a place good. A criterion gives a value for every waypoint, or None if it cannot."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from defilade.base.arrays import Doubles, Flags
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.places import fighting
from defilade.planner.places.facts import PlaceFacts
from defilade.ut2004.game import BODY_HALF_HEIGHT

Criterion = Callable[[PlaceFacts], ArrayLike | None]

_NEAR_SECONDS = 3.0
_SAFE_SECONDS = 6.0
_NEAR_TARGET = 1500.0
_ROOMY = 300.0
_ELBOW_ROOM = 150.0


def hidden(facts: PlaceFacts) -> ArrayLike:
    """Returns the chance that no enemy but the target sees each waypoint."""
    seen = np.zeros(len(facts.seconds))
    for threat in facts.threats[~facts.is_target]:
        seen += threat["presence"] * facts.seen_from(threat["point"])
    return 1 - np.minimum(seen, 1)


def near_target(facts: PlaceFacts) -> ArrayLike:
    return np.maximum(1 - facts.ranges / _NEAR_TARGET, 0)


def in_reach(facts: PlaceFacts) -> ArrayLike:
    """Returns 1 where the bot's weapon reaches the target."""
    return facts.ranges <= facts.weapon_reach


def near(facts: PlaceFacts) -> ArrayLike:
    return 1 / (1 + facts.seconds / _NEAR_SECONDS)


def safe_way(facts: PlaceFacts) -> ArrayLike:
    return 1 / (1 + facts.cost / _NEAR_SECONDS)


def clear_way(facts: PlaceFacts) -> ArrayLike:
    """Returns 1 if the way there keeps well clear of the enemies, and 0 if it runs through one."""
    return facts.ways.clearness


def vacant(facts: PlaceFacts) -> ArrayLike:
    """Returns 0 where a team-mate stands or is heading, unless the bot has got there first."""
    positions = facts.world.network.position
    if not facts.teammates:
        return np.ones(len(positions), np.bool_)
    stands, places = np.array(facts.teammates, np.float32).reshape(-1, 2, 3).transpose(1, 0, 2)
    near, mate = np.nonzero(np.abs(positions[:, :1] - places[:, 0]) < _ELBOW_ROOM)
    x, y, z = (positions[near] - places[mate]).T
    is_wanted = (np.hypot(x, y) < _ELBOW_ROOM) & (np.abs(z) < 2 * BODY_HALF_HEIGHT)
    near, mate = near[is_wanted], mate[is_wanted]
    own_gaps = np.linalg.norm(positions[near] - facts.ways.position, axis=1)
    gaps = np.linalg.norm(positions[near] - stands[mate], axis=1)
    is_vacant = np.ones(len(positions), np.bool_)
    is_vacant[near[own_gaps >= np.minimum(gaps, _ELBOW_ROOM)]] = False
    return is_vacant


def far_from_enemies(facts: PlaceFacts) -> ArrayLike:
    seconds = facts.world.travel_table[facts.threats["waypoint"]]
    return np.asarray(seconds.min(axis=0, initial=_SAFE_SECONDS) / _SAFE_SECONDS)


def room(facts: PlaceFacts) -> ArrayLike | None:
    scores = facts.world.scores
    if "wall_distance" not in scores:
        return None
    return np.minimum(np.minimum(scores["wall_distance"], scores["headroom"]) / _ROOMY, 1)


def quick_cover(facts: PlaceFacts) -> ArrayLike | None:
    seconds = facts.world.scores.get("cover_time")
    return None if seconds is None else 1 / (1 + seconds)


def height(facts: PlaceFacts) -> ArrayLike:
    """Returns the uu above the target, or with no target above the bot."""
    return facts.world.positions[:, 2] - (facts.target or facts.ways.position)[2]


_COMPUTED: dict[str, Criterion] = {
    "hidden": hidden,
    "sees_target": lambda facts: facts.sees_target,
    "near_target": near_target,
    "in_reach": in_reach,
    "can_stay": lambda facts: facts.can_stay,
    "near": near,
    "safe_way": safe_way,
    "clear_way": clear_way,
    "vacant": vacant,
    "far_from_enemies": far_from_enemies,
    "room": room,
    "quick_cover": quick_cover,
    "behind_target": fighting.behind_target,
    "own_side": fighting.own_side,
    "peek": fighting.peek,
    "watches_ways_in": fighting.watches_ways_in,
    "room_to_move": fighting.room_to_move,
    "height": height,
    "range": lambda facts: facts.ranges,
}
_USUAL_SCORES = ("open_sky", "visibility", "sniping", "ambush", "chokepoint")
"""The presets name these, so they are criteria even on a map that lacks them."""
NEED_A_TARGET = frozenset(
    {"sees_target", "near_target", "in_reach", "range"}
    | {"behind_target", "own_side", "peek", "watches_ways_in"}
)
_IN_UNITS = frozenset(
    {"height", "range", "cover_time", "traffic"}
    | {"cover_distance", "headroom", "wall_distance", "ledge_distance"}
)


def criteria_of(world: TacticalMap) -> set[str]:
    return {*_COMPUTED, *_USUAL_SCORES, *world.scores}


def values_of(name: str, facts: PlaceFacts) -> Doubles | None:
    values = _COMPUTED[name](facts) if name in _COMPUTED else facts.world.scores.get(name)
    return None if values is None else np.asarray(values, np.float64)


def as_merits(name: str, values: Doubles, qualifies: Flags) -> Doubles:
    """Returns 0 to 1. Uu and seconds are scaled from the least that qualifies to the greatest."""
    if name not in _IN_UNITS:
        return values
    finite = values[qualifies & np.isfinite(values)]
    least, greatest = (finite.min(), finite.max()) if len(finite) else (0.0, 1.0)
    return np.asarray(np.clip((values - least) / (greatest - least or 1.0), 0, 1))
