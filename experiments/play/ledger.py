"""Adds up each side's time, sightings, deaths and captures, whoever reports them."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy.spatial import KDTree

from defilade.arena.rules.modes import Mode
from defilade.experiments.schedule.results import Side
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import Vector

_USUAL_BATCH_SECONDS = 0.25
_SIGHTING_BATCHES = 1.2
"""A sighting holds for a little longer than its observer's batches are apart."""


class Ledger:
    def __init__(self, mode: Mode, sides: tuple[Side, Side]) -> None:
        self.sides = sides
        self.side_of: dict[str, int | None] = {}
        """Each player's side by its id. A guard has None."""
        self._counts_frags = mode in (Mode.DUEL, Mode.TEAM)
        self._reported_at: dict[str, float] = {}
        self._seen_until: dict[str, float] = {}
        self._first_scores: dict[int, int] = {}
        self._captures_counted = Counter[int]()
        self._captures_told = Counter[str]()
        """The captures of each bot's side, by the last score that the bot itself was told."""
        self._positions: tuple[list[Vector], list[Vector]] = ([], [])
        self._death_places: tuple[list[Vector], list[Vector]] = ([], [])

    def note_living(self, player: str, now: float, position: Vector, seen: Iterable[str]) -> None:
        """Takes one report of a living player, with the enemies that it sees."""
        last, self._reported_at[player] = self._reported_at.get(player), now
        seconds = 0.0 if last is None else now - last
        for enemy in seen:
            self._seen_until[enemy] = now + _SIGHTING_BATCHES * (seconds or _USUAL_BATCH_SECONDS)
        if (index := self.side_of[player]) is not None:
            side = self.sides[index]
            side.lives += last is None
            side.seconds += seconds
            side.seconds_in_view += seconds * (now < self._seen_until.get(player, now) - 1e-6)
            self._positions[index].append(position)

    def note_death(self, victim: str, position: Vector | None, killer: str | None) -> None:
        self._reported_at.pop(victim, None)
        loser, winner = self.side_of[victim], self.side_of.get(killer or "")
        if winner is not None and winner != loser:
            self.sides[winner].frags += 1
            self.sides[winner].points += self._counts_frags
        if loser is not None:
            side, is_suicide = self.sides[loser], killer in (None, victim)
            side.deaths += 1
            side.suicides += is_suicide
            side.points -= self._counts_frags and is_suicide
            self._death_places[loser].extend([position] if position else [])

    def note_capture(self, side: int, carrier: str) -> None:
        """Counts a capture that was seen, on top of any that only the score has shown.

        A score that anyone else was told may hold this capture already.
        """
        before = max(self._captures_counted[side], self._captures_told[carrier])
        self._captures_counted[side] = before + 1
        self._raise_captures(side, before + 1)

    def note_team_score(self, side: int, score: int, told_to: str | None = None) -> None:
        captures = score - self._first_scores.setdefault(side, score)
        if told_to:
            self._captures_told[told_to] = captures
        self._raise_captures(side, captures)

    def _raise_captures(self, side: int, count: int) -> None:
        """Takes a side's total so far. Each source of that may lag, so the highest stands."""
        totals = self.sides[side]
        totals.captures = totals.points = max(totals.captures, count)

    def settle(self, side: int, score: int) -> None:
        """Takes a team's final score from the arena itself."""
        self.sides[side].points = score
        self.sides[side].captures = 0 if self._counts_frags else score

    def close(self, world: TacticalMap) -> tuple[Side, Side]:
        nearest = KDTree(world.positions)
        for side, *places in zip(self.sides, self._positions, self._death_places, strict=True):
            visited, died_at = (nearest.query(np.reshape(p, (-1, 3)))[1] for p in places)
            side.visits = np.bincount(visited, minlength=len(world.positions)).tolist()
            side.died_at = died_at.tolist()
            side.seconds = round(side.seconds, 2)
            side.seconds_in_view = round(side.seconds_in_view, 2)
        return self.sides
