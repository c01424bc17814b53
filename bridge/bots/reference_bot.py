"""The baseline bot, of middling skill. It chooses goals and targets, but not routes.

It uses only the public names of `Bot`, so it can be copied and changed.
"""

import math
from contextlib import suppress

import numpy as np

from defilade.base.errors import DefiladeError
from defilade.bridge.bots.bot import Bot
from defilade.bridge.gamebots.messages import Player
from defilade.planner.maps.graph import Pickup
from defilade.planner.maps.places import Place
from defilade.ut2004.items import Weapon

_HURT = 45
_WELL_ARMED = 0.5
_PURSUIT_SECONDS = 4.0
_CLOSE_ENOUGH = 900.0
_SIDESTEP_SECONDS = (0.5, 1.8)
_GUARD_SECONDS = 5.0
_RETHINK_SECONDS = 2.0
_RETRY_SECONDS = 10.0
_TRAPPED_SECONDS = 3.0
_CANNOT_STAND_ON = ("teleporter", "jump_pad", "lift_center")
_INTENTS = {
    "bring the flag home": "escape",
    "return the flag": "arrive",
    "take the flag": "arrive",
    "heal": "arrive",
    "guard": "arrive",
    "chase the thief": "fight",
    "attack": "fight",
    "close in": "fight",
    "pursue": "fight",
    "sidestep": "fight",
    "collect": "roam",
}
"""The intent that the bot gives the planner for each task."""


class ReferenceBot(Bot):
    """A subclass may override `choose_target`, `choose_goal` or `pickup_value`."""

    defends = False
    """Whether it stays near its own flag."""

    def __init__(self, *, defends: bool | None = None) -> None:
        if defends is not None:
            self.defends = defends
        self._task = ""
        self._target_id: str | None = None
        self._found_nothing_at: dict[str, float] = {}
        self._goal: Place | Pickup | None = None
        self._given_up_at: dict[Place | Pickup | None, float] = {}
        self._chosen_at = self._free_at = 0.0

    def think(self) -> None:
        enemy = self.choose_target()
        self._target_id = enemy.id if enemy else None
        self.choose_weapon(self._distance_to(enemy))
        self.shoot(enemy)
        self._leave_a_trap()
        self._give_up_failed_trip()
        self.choose_goal(enemy)

    def choose_target(self) -> Player | None:
        """Returns the nearest enemy, favouring a flag's thief and the present target."""
        thieves = [flag.holder for flag in self.flags.values()]

        def priority(enemy: Player) -> float:
            favour = 0.2 if enemy.id in thieves else 0.6 if enemy.id == self._target_id else 1
            return self._distance_to(enemy) * favour

        return min(self.enemies, key=priority, default=None)

    def choose_goal(self, enemy: Player | None) -> None:
        """Sends the bot on the first task that applies."""
        if self._run_for_a_flag() or (self.health < _HURT and self._fetch("heal", "health")):
            return
        is_armed, distance = self._is_armed(), self._distance_to(enemy)
        is_attacker = bool(self.flags) and not self.defends and is_armed
        if is_attacker and self._run_near("attack", self._base(is_own=False)):
            return
        if enemy and enemy.position and (is_armed or distance < _CLOSE_ENOUGH / 2):
            is_closing_in = distance >= _CLOSE_ENOUGH and (
                self._is_busy_with("close in") or self._run_near("close in", enemy.position)
            )
            if not is_closing_in:
                self._sidestep()
        elif not (is_armed and self._pursue()) and not self._fetch("collect"):
            self._sidestep()

    def pickup_value(self, pickup: Pickup) -> float:
        """Returns what a pickup of this type is worth now, roughly in points of health."""
        if (item := pickup.item) is None:
            return 0.0
        if item.weapon:
            rounds = self.weapons.get(item.weapon.name)
            if rounds is None:
                need = 30 if self._is_armed() else 200
                return item.weapon.strength * need if item.kind == "weapon" else 0.0
            gives_rounds = item.kind == "ammo" or not self.weapon_stay
            return 15.0 if gives_rounds and rounds < item.weapon.loaded else 0.0
        if item.kind in ("health", "armor"):
            has = self.health if item.kind == "health" else self.armor
            return max(min(item.amount, item.limit - has), 0) * 0.8
        return 60.0 if item.kind == "double_damage" else 0.5

    def _run_for_a_flag(self) -> bool:
        """Runs home with the flag, or to a flag away from its base. Returns whether it did."""
        if self.team is None or len(self.flags) < 2:
            return False
        own, other = self.flags[self.team], self.flags[1 - self.team]
        if self.has_flag:
            return self._run_near("bring the flag home", own.home)
        if own.state == "dropped" and own.position:
            return self._run("return the flag", own.position)
        if own.state != "home" and (own.position or self.defends):
            return self._run_near("chase the thief", own.position or other.home)
        if other.state == "dropped" and other.position:
            return self._run("take the flag", other.position)
        return False

    def _sidestep(self) -> None:
        """Runs to a random waypoint nearby, since a bot that stands still is easy to hit."""
        if self._is_busy_with("sidestep", _SIDESTEP_SECONDS[1]):
            return
        world, here = self.world, self.waypoint
        seconds = np.maximum(world.seconds_from(here), world.seconds_to(here))
        near = np.flatnonzero((seconds > _SIDESTEP_SECONDS[0]) & (seconds < _SIDESTEP_SECONDS[1]))
        spots = [
            world.waypoint_ids[i] for i in near if world.waypoint_kinds[i] not in _CANNOT_STAND_ON
        ]
        self._run("sidestep", self.random.choice(spots or world.waypoint_ids))

    def _pursue(self) -> bool:
        """Heads for an enemy that it has just lost. Returns whether it did."""
        if self._is_busy_with("pursue"):
            return True
        has_looked = self._task == "pursue" and not self.is_travelling
        if has_looked or self.defends or not (known := self.last_known):
            return False
        if self.time - (known[0].time or 0) > _PURSUIT_SECONDS:
            return False
        return self._run_near("pursue", known[0].position)

    def _fetch(self, task: str, kind: str | None = None) -> bool:
        """Heads for the best pickup or, if it defends, for its base. Returns whether it did."""
        if self._is_busy_with(task):
            return True
        if self._is_recent(self._found_nothing_at.get(task), _RETHINK_SECONDS):
            return False
        if (best := self._best_pickup(kind)) and self._run(task, best):
            return True
        if self.defends and self.flags and kind is None:
            return self._run_near("guard", self._base(is_own=True)) and self.is_travelling
        self._found_nothing_at[task] = self.time
        return False

    def _best_pickup(self, kind: str | None) -> Pickup | None:
        """Returns the pickup with the most value for its distance, favouring the present goal."""
        world, pickups = self.world, self.pickups
        seconds = world.seconds_from(self.waypoint).tolist()
        is_far = np.zeros(len(seconds), np.bool_)
        if self.defends and self.flags and self._is_armed():
            is_far = world.seconds_from(self._base(is_own=True)) > _GUARD_SECONDS
        samples = {pickup.type: pickup for pickup in pickups if kind in (None, pickup.kind)}
        values = {name: self.pickup_value(sample) for name, sample in samples.items()}
        best, most = None, 0.0
        for pickup in pickups:
            if not values.get(pickup.type):
                continue
            if (waypoint := pickup.waypoint) is None:
                waypoint = world.waypoint_ids.index(world.nearest_waypoint(pickup.position))
            merit = values[pickup.type] * (1.5 if pickup == self._goal else 1)
            merit /= seconds[waypoint] + 2
            if merit > most and not is_far[waypoint] and not self._has_given_up(pickup):
                best, most = pickup, merit
        return best

    def _leave_a_trap(self) -> None:
        if not self.is_trapped:
            self._free_at = self.time
        elif self.time > self._free_at + _TRAPPED_SECONDS:
            self.respawn()

    def _give_up_failed_trip(self) -> None:
        """Marks a goal that the bot could not reach, so that it is skipped for a while."""
        if self._goal is None or self.is_travelling or self.is_trapped:
            return
        # A pickup or a flag that is still there when the bot has come to it cannot be taken.
        dropped = [flag.position for flag in self.flags.values() if flag.state == "dropped"]
        if not self.has_arrived or isinstance(self._goal, Pickup) or self._goal in dropped:
            self._given_up_at[self._goal], self._goal = self.time, None
            self.stop()  # The next trip starts afresh, even if it has the same goal.

    def _has_given_up(self, goal: Place | Pickup) -> bool:
        return self._is_recent(self._given_up_at.get(goal), _RETRY_SECONDS)

    def _run(self, task: str, goal: Place | Pickup) -> bool:
        """Sets off on the task. Returns False if the bot has lately given up that goal."""
        if self._has_given_up(goal):
            return False
        self._task, self._goal, self._chosen_at = task, goal, self.time
        self.note(task)
        self.go_to(goal, intent=_INTENTS[task])
        return True

    def _run_near(self, task: str, position: Place) -> bool:
        """Runs to the nearest waypoint, so that the goal holds still while an enemy moves a bit."""
        with suppress(DefiladeError):  # The enemy is falling out of the level.
            position = self.world.nearest_waypoint(position)
        return self._run(task, position)

    def _is_busy_with(self, task: str, seconds: float = _RETHINK_SECONDS) -> bool:
        is_under_way = task == self._task and self.is_travelling
        return is_under_way and self._is_recent(self._chosen_at, seconds)

    def _is_recent(self, time: float | None, seconds: float) -> bool:
        """Returns whether `time` is under `seconds` ago. A future time is from an earlier match."""
        return time is not None and 0 <= self.time - time < seconds

    def _is_armed(self) -> bool:
        """Returns whether it has a strong weapon that it will draw. A mod's has no `name`."""
        loaded = (Weapon.named(name) for name, rounds in self.weapons.items() if rounds > 0)
        return any(w.name not in ("", "Redeemer") and w.strength >= _WELL_ARMED for w in loaded)

    def _distance_to(self, enemy: Player | None) -> float:
        is_placed = enemy and enemy.position
        return math.dist(is_placed, self.position) if is_placed else _CLOSE_ENOUGH

    def _base(self, *, is_own: bool) -> Place:
        return next(flag.home for flag in self.flags.values() if (flag.team == self.team) == is_own)


def reference_team(size: int) -> list[ReferenceBot]:
    """Returns a team of reference bots, of which every third defends in flag games."""
    return [ReferenceBot(defends=place % 3 == 2) for place in range(size)]
