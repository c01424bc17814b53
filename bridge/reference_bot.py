"""The baseline bot, of middling skill. It chooses goals and targets, and never routes."""

import math

import numpy as np

from bridge.bot import Bot
from bridge.gamebots.messages import Player
from planner.game import Vector
from planner.items import ItemKind, item_of, weapon_of
from planner.maps.graph import Pickup, WaypointKind

_HURT = 45
_WELL_ARMED = 0.5
_PURSUIT_SECONDS = 4.0
_CLOSE_ENOUGH = 900.0
_SIDESTEP_SECONDS = (0.5, 1.8)
_GUARD_SECONDS = 5.0
_RETHINK_SECONDS = 2.0
_RETRY_SECONDS = 10.0
_TRAPPED_SECONDS = 3.0
_NO_FOOTING = (WaypointKind.TELEPORTER, WaypointKind.JUMP_PAD, WaypointKind.LIFT_CENTER)


class ReferenceBot(Bot):
    def __init__(self, *, defends: bool = False) -> None:
        self._defends = defends
        self._errand = ""
        self._found_nothing_at: dict[str, float] = {}
        self._tried_at: dict[int, float] = {}
        self._chosen_at = self._free_at = 0.0

    def think(self) -> None:
        enemy = min(self.enemies, key=self._priority, default=None)
        distance = (
            math.dist(enemy.location, self.position) if enemy and enemy.location else _CLOSE_ENOUGH
        )
        self.choose_weapon(distance)
        self.shoot(enemy)
        self._leave_a_trap()
        if flag_goal := self._urgent_flag_goal():
            self._run("flag", flag_goal)
        elif self.health < _HURT and self._fetch("heal", ItemKind.HEALTH):
            return
        elif self._senses.flags and not self._defends and self._is_armed:
            self._run("attack", self._base(1 - self._senses.me.team))
        elif enemy and enemy.location and (self._is_armed or distance < _CLOSE_ENOUGH / 2):
            self._fight(enemy.location, distance)
        elif not (self._is_armed and self._pursue()) and not self._fetch("collect"):
            self._sidestep()

    @property
    def _is_armed(self) -> bool:
        return any(
            weapon_of(n).strength >= _WELL_ARMED and w.ammo > 0
            for n, w in self._senses.weapons.items()
        )

    def _priority(self, enemy: Player) -> float:
        """The enemy's distance, made less for a flag's thief and for the present target."""
        is_thief = any(flag.holder == enemy.id for flag in self._senses.flags.values())
        gap = math.dist(enemy.location or self.position, self.position)
        return gap * (0.2 if is_thief else 0.6 if enemy.id == self._target else 1)

    def _is_busy_with(self, errand: str, seconds: float = _RETHINK_SECONDS) -> bool:
        return (
            errand == self._errand
            and self.is_travelling
            and 0 <= self.time - self._chosen_at < seconds
        )

    def _run(self, errand: str, goal: Vector | Pickup) -> None:
        self._errand, self._chosen_at = errand, self.time
        if isinstance(goal, Pickup) or (errand == "flag" and self._is_lying_at(goal)):
            self.go_to(goal)
        else:  # A waypoint will do, and stays the same while an enemy moves about near it.
            self.go_to(self._senses.graph.ids[self._navigator.plain.nearest(goal)])

    def _is_lying_at(self, spot: Vector) -> bool:
        flags = self._senses.flags.values()
        return any(flag.state.lower() == "dropped" and flag.location == spot for flag in flags)

    def _fight(self, enemy: Vector, distance: float) -> None:
        if distance < _CLOSE_ENOUGH:
            self._sidestep()
        elif not self._is_busy_with("close in"):
            self._run("close in", enemy)

    def _sidestep(self) -> None:
        """Runs to a random waypoint nearby, since a bot that stands still is easy to hit."""
        if self._is_busy_with("sidestep", _SIDESTEP_SECONDS[1]):
            return
        plain, waypoints = self._navigator.plain, self._senses.graph.waypoints
        here = plain.nearest(self.position)
        seconds = np.maximum(plain.travel_table[here], plain.travel_table[:, here])
        near = np.flatnonzero((seconds > _SIDESTEP_SECONDS[0]) & (seconds < _SIDESTEP_SECONDS[1]))
        spots = [waypoints[i] for i in near if waypoints[i].kind not in _NO_FOOTING] or waypoints
        self._run("sidestep", self.random.choice(spots).position)

    def _pursue(self) -> bool:
        known = self._senses.last_known.values()
        position, when = max(known, key=lambda news: news[1], default=(None, -math.inf))
        if self._is_busy_with("pursue"):
            return True
        has_looked = self._errand == "pursue" and not self.is_travelling
        if position is None or self.time - when > _PURSUIT_SECONDS or has_looked or self._defends:
            return False
        self._run("pursue", position)
        return True

    def _fetch(self, errand: str, kind: ItemKind | None = None) -> bool:
        """Head for the pickup with the most value for its distance. False if there is none."""
        if self._is_busy_with(errand):
            return True
        if 0 <= self.time - self._found_nothing_at.get(errand, -math.inf) < _RETHINK_SECONDS:
            return False
        senses, plain = self._senses, self._navigator.plain
        if isinstance(goal := self._navigator.goal, str) and not self.is_travelling:
            self._tried_at[senses.graph.index_of(goal)] = self.time  # It may have been of no use.
        seconds = plain.travel_table[plain.nearest(self.position)].tolist()
        post = plain.nearest(self._base(senses.me.team)) if self._defends and senses.flags else None
        values = {name: self._value(name, kind) for name in {p.type for p in senses.graph.pickups}}
        best, most = None, 0.0
        for pickup in self.pickups:
            spot = pickup.waypoint or 0
            if not (value := values[pickup.type]):
                continue
            is_goal = senses.graph.ids[spot] == self._navigator.goal
            is_far = (
                post is not None
                and self._is_armed
                and plain.travel_table[post, spot] > _GUARD_SECONDS
            )
            if not (
                is_far or 0 <= self.time - self._tried_at.get(spot, -math.inf) < _RETRY_SECONDS
            ):
                merit = value * (1.5 if is_goal else 1) / (seconds[spot] + 2)
                best, most = (pickup, merit) if merit > most else (best, most)
        if best:
            self._run(errand, best)
        elif post is not None and kind is None:
            self._run("guard", self._base(senses.me.team))
        else:
            self._found_nothing_at[errand] = self.time
        return best is not None or (post is not None and kind is None and self.is_travelling)

    def _value(self, pickup_class: str, kind: ItemKind | None) -> float:
        item, senses = item_of(pickup_class), self._senses
        if item is None or kind not in (None, item.kind) or self.time < item.first_seconds:
            return 0.0
        if item.weapon:
            carried = senses.weapons.get(item.weapon.name)
            if item.kind is ItemKind.WEAPON and not carried:
                return item.weapon.strength * (30 if self._is_armed else 200)
            is_barred = item.kind is ItemKind.WEAPON and senses.info.weapon_stay
            return 15.0 if carried and not is_barred and carried.ammo < item.weapon.loaded else 0.0
        if item.kind in (ItemKind.HEALTH, ItemKind.ARMOR):
            has = self.health if item.kind is ItemKind.HEALTH else self.armor
            return max(min(item.amount, item.limit - has), 0) * 0.8
        return 60.0 if item.kind is ItemKind.DOUBLE_DAMAGE else 0.5

    def _urgent_flag_goal(self) -> Vector | None:
        senses = self._senses
        own, other = senses.flags.get(senses.me.team), senses.flags.get(1 - senses.me.team)
        if not own or not other:
            return None
        if senses.has_flag:
            return self._base(own.team)
        if own.state.lower() != "home" and (own.location or self._defends):
            return own.location or self._base(other.team)
        return other.location if other.state.lower() == "dropped" else None

    def _base(self, team: int) -> Vector:
        info = self._senses.info
        return (info.blue_base_location if team else info.red_base_location) or self.position

    def _leave_a_trap(self) -> None:
        plain = self._navigator.plain
        in_dead_end = (
            self._navigator.is_unreachable and not plain.is_connected[plain.nearest(self.position)]
        )
        if not (in_dead_end or self._navigator.is_wedged):
            self._free_at = self.time
        elif self.time > self._free_at + _TRAPPED_SECONDS:
            self.respawn()


def reference_team(size: int) -> list[ReferenceBot]:
    """A team of reference bots, of which every third defends in flag games."""
    return [ReferenceBot(defends=place % 3 == 2) for place in range(size)]
