"""What makes a place good. Each criterion gives 0 to 1 for every waypoint, or None if it cannot."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from defilade.base.arrays import Doubles
from defilade.base.errors import DefiladeError
from defilade.planner.places.facts import PlaceFacts
from defilade.ut2004.game import BODY_HALF_HEIGHT, Vector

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


def sees_target(facts: PlaceFacts) -> ArrayLike:
    return facts.seen_from(facts.world.locate(_target(facts))[0])


def near_target(facts: PlaceFacts) -> ArrayLike:
    return np.maximum(1 - _gaps_to_target(facts) / _NEAR_TARGET, 0)


def in_reach(facts: PlaceFacts) -> ArrayLike:
    """Returns 1 where the bot's weapon reaches the target."""
    return _gaps_to_target(facts) <= facts.weapon_reach


def can_stay(facts: PlaceFacts) -> ArrayLike:
    return facts.can_stay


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


def _score(name: str) -> Criterion:
    return lambda facts: facts.world.scores.get(name)


CRITERIA: dict[str, Criterion] = {
    "hidden": hidden,
    "sees_target": sees_target,
    "near_target": near_target,
    "in_reach": in_reach,
    "can_stay": can_stay,
    "near": near,
    "safe_way": safe_way,
    "clear_way": clear_way,
    "vacant": vacant,
    "far_from_enemies": far_from_enemies,
    "room": room,
    "quick_cover": quick_cover,
    **{
        name: _score(name) for name in ("open_sky", "visibility", "sniping", "ambush", "chokepoint")
    },
}
NEED_A_TARGET = frozenset({"sees_target", "near_target", "in_reach"})


def _gaps_to_target(facts: PlaceFacts) -> Doubles:
    return np.asarray(np.linalg.norm(facts.world.network.position - _target(facts), axis=1))


def _target(facts: PlaceFacts) -> Vector:
    if facts.target is None:
        raise no_target()
    return facts.target


def no_target() -> DefiladeError:
    return DefiladeError("no_target", "This query needs a `target`.")
