"""Works out who fired a shot that the bot heard.

The server gives a shot's place and its weapon, and not its shooter. So the shot is put down to a
player who was lately near enough to have run there. If there is none, an unknown enemy is taken to
be there for a few seconds.

Such an enemy is given no id, so the planner forgets it at the next request and never counts it
beside the same player seen later. It is repeated in each request for as long as it stands.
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


class _Fix(NamedTuple):
    """Where somebody was, when, and with what in hand if that is known."""

    position: Vector
    time: float
    weapon: str | None


class Gunfire:
    def __init__(self) -> None:
        self._players: dict[str, _Fix] = {}
        self._unknown: list[_Fix] = []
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
        self._unknown = [fix for fix in self._unknown if self._is_fresh(fix)]

    def place(self, player: str, position: Vector, weapon: str | None) -> None:
        """Notes where any player is now, and drops the unknown shooters that it explains."""
        last = self._players.get(player)
        missing_since = last.time if last else -math.inf
        self._players[player] = _Fix(position, self._now, weapon)
        self._unknown = [
            fix
            for fix in self._unknown
            if fix.time <= missing_since or not self._fits(fix, position, weapon)
        ]

    def forget(self, player: str) -> None:
        self._players.pop(player, None)

    def is_own(self, position: Vector) -> bool:
        """Whether a shot came from the way that the bot has run since the last batch."""
        if self._own_path is None:
            return False
        start, end = self._own_path
        nearest = between(start, end, share_along(start, end, position))
        return math.dist(position, nearest) <= RUN_SPEED * self._batch_seconds / 2

    def likely_shooter(self, position: Vector, weapon: str) -> str | None:
        """The nearest known player who could have fired it."""
        gaps = {
            player: math.dist(fix.position, position)
            for player, fix in self._players.items()
            if self._is_fresh(fix) and self._fits(fix, position, weapon)
        }
        return min(gaps, key=gaps.__getitem__, default=None)

    def note_unknown_shooter(self, position: Vector, weapon: str) -> None:
        """Notes a shot by nobody known. An unknown shooter who could be there is moved."""
        same = [fix for fix in self._unknown if self._fits(fix, position, weapon)]
        if same:
            self._unknown.remove(min(same, key=lambda fix: math.dist(fix.position, position)))
        self._unknown.append(_Fix(position, self._now, weapon))
        del self._unknown[:-MOST_UNKNOWN_SHOOTERS]

    def unknown_shooters(self) -> list[Enemy]:
        return [
            Enemy(fix.position, weapon=fix.weapon, time=max(fix.time, 0)) for fix in self._unknown
        ]

    def _is_fresh(self, fix: _Fix) -> bool:
        return 0 <= self._now - fix.time <= _MEMORY_SECONDS

    def _fits(self, fix: _Fix, position: Vector, weapon: str | None) -> bool:
        """Whether whoever was at `fix` could be at that position now, with that weapon."""
        age = self._now - fix.time
        has_other_weapon = weapon and fix.weapon and class_key(weapon) != class_key(fix.weapon)
        if has_other_weapon and age < _SWITCH_SECONDS:
            return False
        return math.dist(fix.position, position) <= _SLACK + RUN_SPEED * (age + self._batch_seconds)
