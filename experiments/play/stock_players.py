"""Follows a match's stock bots by the control port, which is all that a server tells of them."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from defilade.arena.stock.skill import SIGHT_RANGE, Skill
from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots.messages import Begin, End, Message, Player, PlayerScore, TeamScore
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import cosine
from defilade.ut2004.vectors import minus


class ControlBatch(NamedTuple):
    time: float
    living: dict[str, Player]
    scores: dict[str, PlayerScore]
    team_scores: dict[int, int]


class BatchReader:
    def __init__(self) -> None:
        self._batch: ControlBatch | None = None

    def read(self, messages: Iterable[Message]) -> Iterator[ControlBatch]:
        """Yields each batch that these messages complete."""
        for message in messages:
            if type(message) is Begin:
                self._batch = ControlBatch(message.time, {}, {}, {})
            elif (batch := self._batch) is None:
                continue
            elif type(message) is Player and message.weapon and message.location:
                batch.living[message.id] = message  # Only a living player has a weapon.
            elif type(message) is PlayerScore:
                batch.scores[message.id] = message
            elif type(message) is TeamScore:
                batch.team_scores[message.team] = message.score
            elif type(message) is End:
                self._batch = None
                yield batch


def is_in_view(world: TacticalMap, watcher: Player, skill: Skill, other: Player) -> bool:
    """Returns whether a stock bot can see a player, by its rotation and the map."""
    here, there = watcher.location, other.location
    if not (here and there and watcher.rotation) or math.dist(here, there) > SIGHT_RANGE:
        return False
    if cosine(watcher.rotation.direction, minus(there, here)) >= skill.view_cosine:
        with suppress(DefiladeError):  # One of the two is falling out of the level.
            return world.can_see(here, there)
    return False


def deaths_between(
    before: ControlBatch, after: ControlBatch, sides: dict[str, int | None]
) -> Iterator[tuple[str, str | None]]:
    """Yields each victim with its killer, as far as the scores show it.

    The killer is an opponent whose score has risen. With none, the death is a suicide.
    """
    changes = {
        player: (told.score - earlier.score, told.deaths - earlier.deaths)
        for player, told in after.scores.items()
        if (earlier := before.scores.get(player)) and player in sides
    }
    for victim, (_, deaths) in changes.items():
        scorers = (p for p, (gain, _) in changes.items() if gain > 0 and sides[p] != sides[victim])
        yield from [(victim, next(scorers, None))] * deaths
