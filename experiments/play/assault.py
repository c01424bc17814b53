"""Assault: attackers from scattered starts, with one life each, against stock bots at a post."""

import math
import random
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from defilade.base.errors import DefiladeError
from defilade.bridge.bots.reference_bot import ReferenceBot
from defilade.bridge.gamebots.messages import Player
from defilade.experiments.play.extraction import GUARD_WEAPONS, spaced, usable_waypoints
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import RUN_SPEED, Vector

DEFENDERS_SKILL = 6.0
"""At this skill the defenders hold about half of the posts against attackers with no squad."""
_START_SECONDS = (6.0, 16.0)
_SCATTER = 2.0 * RUN_SPEED
_DEFENCE_RADIUS = 1200.0
_ON_THE_POST = 150.0  # An attacker covers 110 uu between two batches.
_TIME_FACTOR, _FIGHT_SECONDS = 2.0, 30.0
_TRIES = 200
_AT_CLOSE_QUARTERS = 900.0


class Fighter(NamedTuple):
    position: Vector
    weapon: str


class Assault(NamedTuple):
    post: str
    position: Vector
    attackers: list[Fighter]
    defenders: list[Fighter]
    seconds: float

    def is_taken(self, attacker: Vector, living_defenders: Iterable[Vector]) -> bool:
        """Returns whether the attacker is on the post, with no defender left near it."""
        gaps = (math.dist(defender, self.position) for defender in living_defenders)
        is_there = math.dist(attacker, self.position) < _ON_THE_POST
        return is_there and min(gaps, default=math.inf) > 2 * _DEFENCE_RADIUS


def draw_assault(world: TacticalMap, seed: int, size: int) -> Assault:
    """Returns a random post, and `size` fighters a side. The same seed gives the same assault."""
    rng, usable = random.Random(seed), usable_waypoints(world)
    travel, sees, positions = world.travel_table, world.sight_matrix, world.positions
    for post in rng.choices(usable, k=_TRIES) if usable else ():
        spots = rng.sample(usable, len(usable))
        is_near = np.linalg.norm(positions - positions[post], axis=1) < _DEFENCE_RADIUS
        around = (spot for spot in spots if is_near[spot] and sees[post, spot])
        defenders = spaced(world, around, size)
        is_hidden = ~sees[[post, *defenders]].any(axis=0)
        is_start = is_hidden & (travel[:, post] > _START_SECONDS[0])
        is_start &= travel[:, post] < _START_SECONDS[1]
        starts = spaced(world, (spot for spot in spots if is_start[spot]), size, _SCATTER)
        if len(defenders) == len(starts) == size:
            places = [waypoint.position for waypoint in world.graph.waypoints]
            attacking, defending = (
                [Fighter(places[spot], rng.choice(GUARD_WEAPONS)) for spot in side]
                for side in (starts, defenders)
            )
            seconds = _TIME_FACTOR * float(travel[starts, post].max()) + _FIGHT_SECONDS
            return Assault(world.waypoint_ids[post], places[post], attacking, defending, seconds)
    raise DefiladeError("bad_value", f"{world.name} is too small or too open for that assault.")


class Attacker(ReferenceBot):
    """Goes to the post with its squad, and fights as the reference bot does."""

    post: str

    def choose_goal(self, enemy: Player | None) -> None:
        is_close = enemy is not None and self._distance_to(enemy) < _AT_CLOSE_QUARTERS
        is_on_post = self.has_arrived and self.goals == [self.post]
        if is_close or is_on_post or self._is_busy_with("sidestep"):
            self._sidestep()
        else:
            self._task = "assault"
            self.note("assault")
            self.go_to(self.post, intent="fight", squad="attackers")
