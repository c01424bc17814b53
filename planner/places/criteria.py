"""What makes a place good. Each criterion gives 0 to 1 for every waypoint, or None if it cannot."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from defilade.base.arrays import Doubles
from defilade.base.errors import DefiladeError
from defilade.planner.places.survey import Survey
from defilade.ut2004.game import BODY_HALF_HEIGHT, Vector

Criterion = Callable[[Survey], ArrayLike | None]

_NEAR_SECONDS = 3.0
_SAFE_SECONDS = 6.0
_NEAR_TARGET = 1500.0
_ROOMY = 300.0
_ELBOW_ROOM = 150.0


def hidden(survey: Survey) -> ArrayLike:
    """The chance that no enemy but the target sees it."""
    seen = np.zeros(len(survey.seconds))
    for threat in survey.threats[~survey.is_target]:
        seen += threat["presence"] * survey.seen_from(threat["point"])
    return 1 - np.minimum(seen, 1)


def sees_target(survey: Survey) -> ArrayLike:
    return survey.seen_from(survey.world.locate(_target(survey))[0])


def near_target(survey: Survey) -> ArrayLike:
    return np.maximum(1 - _gaps_to_target(survey) / _NEAR_TARGET, 0)


def in_reach(survey: Survey) -> ArrayLike:
    """It is 1 where the bot's weapon reaches the target."""
    return _gaps_to_target(survey) <= survey.weapon_reach


def can_stay(survey: Survey) -> ArrayLike:
    return survey.can_stay


def near(survey: Survey) -> ArrayLike:
    return 1 / (1 + survey.seconds / _NEAR_SECONDS)


def safe_way(survey: Survey) -> ArrayLike:
    return 1 / (1 + survey.cost / _NEAR_SECONDS)


def clear_way(survey: Survey) -> ArrayLike:
    """It is 1 for a way that keeps well clear of the enemies, and 0 for one through an enemy."""
    return survey.ways.clearness


def vacant(survey: Survey) -> ArrayLike:
    """It is 0 where a team-mate stands or is heading, unless the bot has got there first."""
    positions = survey.world.network.position
    stands, places = np.array(survey.teammates, np.float32).reshape(-1, 2, 3).transpose(1, 0, 2)
    near, mate = np.nonzero(np.abs(positions[:, :1] - places[:, 0]) < _ELBOW_ROOM)
    x, y, z = (positions[near] - places[mate]).T
    is_wanted = (np.hypot(x, y) < _ELBOW_ROOM) & (np.abs(z) < 2 * BODY_HALF_HEIGHT)
    near, mate = near[is_wanted], mate[is_wanted]
    own_gaps = np.linalg.norm(positions[near] - survey.ways.position, axis=1)
    gaps = np.linalg.norm(positions[near] - stands[mate], axis=1)
    is_vacant = np.ones(len(positions), np.bool_)
    is_vacant[near[own_gaps >= np.minimum(gaps, _ELBOW_ROOM)]] = False
    return is_vacant


def far_from_enemies(survey: Survey) -> ArrayLike:
    seconds = survey.world.travel_table[survey.threats["waypoint"]]
    return np.asarray(seconds.min(axis=0, initial=_SAFE_SECONDS) / _SAFE_SECONDS)


def room(survey: Survey) -> ArrayLike | None:
    scores = survey.world.scores
    if "wall_distance" not in scores:
        return None
    return np.minimum(np.minimum(scores["wall_distance"], scores["headroom"]) / _ROOMY, 1)


def quick_cover(survey: Survey) -> ArrayLike | None:
    seconds = survey.world.scores.get("cover_time")
    return None if seconds is None else 1 / (1 + seconds)


def _score(name: str) -> Criterion:
    return lambda survey: survey.world.scores.get(name)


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


def _gaps_to_target(survey: Survey) -> Doubles:
    return np.asarray(np.linalg.norm(survey.world.network.position - _target(survey), axis=1))


def _target(survey: Survey) -> Vector:
    if survey.target is None:
        raise no_target()
    return survey.target


def no_target() -> DefiladeError:
    return DefiladeError("no_target", "This query needs a `target`.")
