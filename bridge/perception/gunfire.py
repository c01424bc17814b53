"""Works out who fired a shot that the bot heard.

The server gives a shot's place and its weapon, and not its shooter. So the shot is put down to a
player who was lately near enough to have run there. If there is none, an unknown enemy is taken to
be there for a few seconds.

Such an enemy is given no id, so the planner forgets it at the next request and never counts it
beside the same player seen later. It is repeated in each request until it expires.
"""

import math
from typing import NamedTuple

from defilade.planner.state import Enemy
from defilade.ut2004.game import RUN_SPEED, Vector, between, share_along
from defilade.ut2004.items import class_key

MOST_UNKNOWN_SHOOTERS = 4
_MEMORY_SECONDS = 3.0
_SLACK = 100.0  # For dodges, knock-back and the rounding of a sound's direction.
_SWITCH_SECONDS = 0.66
_USUAL_BATCH_SECONDS, _LONGEST_BATCH_SECONDS = 0.25, 2.0


class _Sighting(NamedTuple):
    """Where somebody was, when, and with what in hand if that is known."""

    position: Vector
    time: float
    weapon: str | None


class Gunfire:
    def __init__(self) -> None:
        self._players: dict[str, _Sighting] = {}
        self._unknown: list[_Sighting] = []
        """Oldest first."""
        self._now = -math.inf
        self._batch_seconds = _USUAL_BATCH_SECONDS
        """A batch's sounds were made at any time since the batch before."""
        self._own_path: tuple[Vector, Vector] | None = None

    def begin_batch(self, time: float, own_position: Vector) -> None:
        elapsed = time - self._now
        is_in_step = 0 < elapsed <= _LONGEST_BATCH_SECONDS
        self._now = time
        self._batch_seconds = elapsed if is_in_step else _USUAL_BATCH_SECONDS
        came_from = self._own_path[1] if self._own_path and is_in_step else own_position
        self._own_path = (came_from, own_position)
        self._unknown = [seen for seen in self._unknown if self._is_fresh(seen)]

    def place(self, player: str, position: Vector, weapon: str | None) -> None:
        """Notes where any player is now, and drops the unknown shooters that it explains."""
        last = self._players.get(player)
        missing_since = last.time if last else -math.inf
        self._players[player] = _Sighting(position, self._now, weapon)
        self._unknown = [
            seen
            for seen in self._unknown
            if seen.time <= missing_since or not self._fits(seen, position, weapon)
        ]

    def forget(self, player: str) -> None:
        self._players.pop(player, None)

    def is_own(self, position: Vector) -> bool:
        """Returns whether a shot came from the path that the bot has run since the last batch."""
        if self._own_path is None:
            return False
        start, end = self._own_path
        nearest = between(start, end, share_along(start, end, position))
        return math.dist(position, nearest) <= RUN_SPEED * self._batch_seconds / 2

    def likely_shooter(self, position: Vector, weapon: str) -> str | None:
        """Returns the nearest known player who could have fired the shot."""
        gaps = {
            player: math.dist(seen.position, position)
            for player, seen in self._players.items()
            if self._is_fresh(seen) and self._fits(seen, position, weapon)
        }
        return min(gaps, key=gaps.__getitem__, default=None)

    def note_unknown_shooter(self, position: Vector, weapon: str) -> None:
        """Notes a shot by nobody known. An unknown shooter who could be there is moved."""
        same = [seen for seen in self._unknown if self._fits(seen, position, weapon)]
        if same:
            self._unknown.remove(min(same, key=lambda seen: math.dist(seen.position, position)))
        self._unknown.append(_Sighting(position, self._now, weapon))
        del self._unknown[:-MOST_UNKNOWN_SHOOTERS]

    def unknown_shooters(self) -> list[Enemy]:
        return [
            Enemy(seen.position, weapon=seen.weapon, time=max(seen.time, 0))
            for seen in self._unknown
        ]

    def _is_fresh(self, seen: _Sighting) -> bool:
        return 0 <= self._now - seen.time <= _MEMORY_SECONDS

    def _fits(self, seen: _Sighting, position: Vector, weapon: str | None) -> bool:
        """Returns whether the player who was `seen` could be there now, with that weapon."""
        age = self._now - seen.time
        has_other_weapon = weapon and seen.weapon and class_key(weapon) != class_key(seen.weapon)
        if has_other_weapon and age < _SWITCH_SECONDS:
            return False
        return math.dist(seen.position, position) <= _SLACK + RUN_SPEED * (
            age + self._batch_seconds
        )
