"""Which player start a pawn gets, after DeathMatch.RatePlayerStart."""

import math
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from defilade.arena.pawn import Life, Pawn
from defilade.arena.rules.flags import TeamFlag
from defilade.arena.rules.state import Players
from defilade.arena.space import PlayingSpace
from defilade.planner.maps.graph import Graph, WaypointKind
from defilade.ut2004.game import BODY_HALF_HEIGHT, BODY_RADIUS, Vector, flat_distance

_MOST_LUCK = 3000.0
_PENALTY = 10_000.0
_NEAR = 3000.0


class Onlooker(NamedTuple):
    """A living pawn of either team, as seen from the start that is being rated."""

    distance: float
    is_in_sight: bool


def rate_start(
    onlookers: Iterable[Onlooker], luck: float, *, was_last_used: bool, has_two_players: bool
) -> float:
    """Returns the start's rating, of which the highest wins. `luck` is from 0 to 1."""
    rating = -_PENALTY if was_last_used else _MOST_LUCK * luck
    for distance, is_in_sight in onlookers:
        if is_in_sight and distance < _NEAR:
            rating -= _PENALTY - distance
        elif has_two_players:
            rating += 2 * distance - (_PENALTY if is_in_sight else 0)
    return rating


class Spawning:
    def __init__(
        self,
        graph: Graph,
        space: PlayingSpace,
        rng: Random,
        players: Players,
        flags: list[TeamFlag],
    ) -> None:
        self._space = space
        self._rng = rng
        self._players = players
        self._flags = flags
        self._waypoints = graph.waypoints
        self._starts = graph.of_kind(WaypointKind.START)
        self._has_flag_bases = bool(graph.of_kind(WaypointKind.FLAG_BASE))
        self._last_used: int | None = None

    def claim_start(self, pawn: Pawn) -> Vector | None:
        """Returns the best of the pawn's starts that has room for it, or None if all are taken."""
        if self._starts:
            free = filter(self._has_room, self._starts_for(pawn))
            start = max(free, key=self._rate, default=None)
        else:
            start = next(filter(self._has_room, range(len(self._waypoints))), None)
        if start is None:
            return None
        self._last_used = start
        return self._waypoints[start].position

    def _starts_for(self, pawn: Pawn) -> list[int]:
        """Returns the starts that the pawn may use: all, but in a flag game only its team's."""
        flags, waypoints = self._flags, self._waypoints
        if not flags:
            return self._starts
        marked = [start for start in self._starts if waypoints[start].team == pawn.team]
        if marked and self._has_flag_bases:
            return marked
        # The map was not made for flags, so a team has the starts on its side.
        own, other = flags[pawn.team].home, flags[1 - pawn.team].home
        nearer = [
            start
            for start in self._starts
            if math.dist(waypoints[start].position, own)
            < math.dist(waypoints[start].position, other)
        ]
        return nearer or self._starts

    def _has_room(self, start: int) -> bool:
        spot = self._waypoints[start].position
        return not any(_overlaps(life, spot) for life in self._players.lives)

    def _rate(self, start: int) -> float:
        spot = self._waypoints[start].position
        onlookers = [
            Onlooker(math.dist(spot, life.body.position), self._space.is_seen_from(start, life))
            for life in self._players.lives
        ]
        return rate_start(
            onlookers,
            self._rng.random(),
            was_last_used=start == self._last_used,
            has_two_players=len(self._players.pawns) == 2,
        )


def _overlaps(life: Life, spot: Vector) -> bool:
    here = life.body.position
    return (
        flat_distance(here, spot) < 2 * BODY_RADIUS
        and abs(here[2] - spot[2]) < 2 * BODY_HALF_HEIGHT
    )
