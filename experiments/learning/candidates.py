"""The places among which a learner chooses. Each slot always means the same kind of place."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from defilade.base.arrays import Flags, Floats, Indices
from defilade.base.errors import DefiladeError
from defilade.bridge.bots.bot import Bot
from defilade.planner.maps.network import regions
from defilade.planner.maps.places import Place
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.places.staying import has_footing

ENEMY_SLOTS = 3
SLOTS = (
    *("health", "armor", "new_weapon", "ammo", "double_damage"),
    *(f"enemy_{number}" for number in range(1, ENEMY_SLOTS + 1)),
    *("teammate", "cover", "firing", "left", "right", "far"),
    *("own_flag", "enemy_flag", "home", "objective"),
)
SCORES = ("visibility", "cover_time", "sniping", "ambush", "chokepoint", "cover_standing")
"""The analysis's scores that a learner sees of each candidate."""
_SIDESTEP_SECONDS = (0.5, 1.8)
_FAR_SECONDS, _REACHED_SECONDS = 5.0, 1.0
_LONG_TIME_TO_COVER = 5.0


class Candidate(NamedTuple):
    waypoint: int
    goal: Place


class Ground(NamedTuple):
    """What candidates are chosen from, for one map."""

    can_stay: Flags
    scores: Floats
    """`[waypoint, score]`, each from 0 to 1. A score that the map lacks is 0."""
    sidesteps: list[Indices]


@lru_cache(maxsize=32)
def ground_of(world: TacticalMap) -> Ground:
    can_stay = has_footing(world) & (regions(world.network) == 0)
    missing = np.zeros(len(can_stay), np.float32)
    scores = np.stack([world.scores.get(name, missing) for name in SCORES], axis=1)
    scores[:, SCORES.index("cover_time")] /= _LONG_TIME_TO_COVER
    both_ways = np.maximum(world.travel_table, world.travel_table.T)
    is_near = (both_ways > _SIDESTEP_SECONDS[0]) & (both_ways < _SIDESTEP_SECONDS[1]) & can_stay
    sidesteps = [np.flatnonzero(row).astype(np.int32) for row in is_near]
    return Ground(can_stay, np.clip(scores, 0, 1), sidesteps)


def locate(world: TacticalMap, position: Place | None) -> int | None:
    """Returns the position's waypoint, or None if it is unknown or off the map."""
    try:
        return None if position is None else world.locate(position)[1]
    except DefiladeError:
        return None


def objectives_of(bot: Bot) -> list[Place]:
    """Returns the exits or the post that a one-sided mode has given the bot, if any."""
    post = getattr(bot, "post", None)
    return [post] if post else list(getattr(bot, "exits", ()))


class Candidates:
    """Finds one bot's candidates, from what the bot itself knows."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._far: str | None = None

    def find(self, here: int, enemy_waypoints: list[int | None]) -> list[Candidate | None]:
        """Returns a candidate for each of `SLOTS`, or None where no such place can be reached."""
        bot, world = self._bot, self._bot.world
        ground, seconds = ground_of(world), world.travel_table[here]
        found: dict[str, int | None] = self._pickups(seconds.tolist())
        found |= zip(SLOTS[SLOTS.index("enemy_1") :], enemy_waypoints, strict=False)
        mates = (locate(world, mate.position) for mate in bot.teammates)
        found["teammate"] = _nearest([mate for mate in mates if mate is not None], seconds)
        if known := [each for each in enemy_waypoints if each is not None]:
            seen = world.sight_matrix[known]
            found["cover"] = _nearest_of(ground.can_stay & ~seen.any(axis=0), seconds)
            found["firing"] = _nearest_of(ground.can_stay & seen[0], seconds)
        found["left"], found["right"] = self._sidesteps(ground.sidesteps[here])
        found["far"] = self._far_waypoint(ground, seconds)
        goals = self._objectives(seconds)
        found |= {slot: locate(world, goal) for slot, goal in goals.items()}
        return [
            None
            if (waypoint := found.get(slot)) is None or seconds[waypoint] == np.inf
            else Candidate(waypoint, goals.get(slot) or world.waypoint_ids[waypoint])
            for slot in SLOTS
        ]

    def _pickups(self, seconds: list[float]) -> dict[str, int | None]:
        """Returns the nearest pickup of each kind that would give the bot something."""
        bot, nearest = self._bot, dict[str, int]()
        weapons, points = bot.weapons, {"health": bot.health, "armor": bot.armor}
        for pickup in bot.pickups:
            if (waypoint := pickup.waypoint) is None or (item := pickup.item) is None:
                continue
            slot: str = item.kind.value
            if item.weapon:
                rounds = weapons.get(item.weapon.name)
                slot = "new_weapon" if slot == "weapon" else slot
                is_useful = (
                    rounds is None
                    if slot == "new_weapon"
                    else rounds is not None and rounds < item.weapon.most_ammo
                )
            else:
                is_useful = points.get(slot, -1) < item.limit
            if is_useful and (slot not in nearest or seconds[waypoint] < seconds[nearest[slot]]):
                nearest[slot] = waypoint
        return dict(nearest)

    def _sidesteps(self, near: Indices) -> tuple[int | None, int | None]:
        """Returns the waypoints nearby that lie farthest to the bot's left and to its right."""
        if not len(near):
            return None, None
        (x, y, _), (ahead_x, ahead_y, _) = self._bot.position, self._bot.facing
        to_right = self._bot.world.positions[near, :2] @ (-ahead_y, ahead_x)
        own, left, right = y * ahead_x - x * ahead_y, to_right.argmin(), to_right.argmax()
        return (
            int(near[left]) if to_right[left] < own else None,
            int(near[right]) if to_right[right] > own else None,
        )

    def _far_waypoint(self, ground: Ground, seconds: Floats) -> int | None:
        """Returns a random far waypoint, which stays the same until the bot has come to it."""
        world = self._bot.world
        far = world.graph.find(self._far) if self._far else None
        if far is None or not _REACHED_SECONDS < seconds[far] < np.inf:
            choices = np.flatnonzero(
                ground.can_stay & (seconds > _FAR_SECONDS) & (seconds < np.inf)
            )
            far = int(self._bot.random.choice(choices.tolist())) if len(choices) else None
            self._far = None if far is None else world.waypoint_ids[far]
        return far

    def _objectives(self, seconds: Floats) -> dict[str, Place | None]:
        bot, goals = self._bot, dict[str, Place | None]()
        if (flags := bot.flags) and bot.team is not None and len(flags) == 2:
            own, other = flags[bot.team], flags[1 - bot.team]
            goals["own_flag"] = None if own.state == "home" else own.position
            goals["enemy_flag"] = None if bot.has_flag else other.position or other.home
            goals["home"] = own.home
        if places := objectives_of(bot):
            goals["objective"] = min(places, key=lambda place: seconds[bot.world.locate(place)[1]])
        return goals


def _nearest(waypoints: list[int], seconds: Floats) -> int | None:
    return min(waypoints, key=seconds.__getitem__, default=None)


def _nearest_of(fits: Flags, seconds: Floats) -> int | None:
    best = int(np.where(fits, seconds, np.inf).argmin())
    return best if fits[best] else None
