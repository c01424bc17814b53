"""Counts what one bot has done, from what the server tells it."""

from dataclasses import dataclass

from defilade.bridge.gamebots.messages import Damaged, Died, Hit, Killed
from defilade.bridge.gamebots.session import Batch, Event
from defilade.bridge.perception.perception import Perception


@dataclass
class BotResult:
    """One bot's totals over all the matches that it has entered."""

    name: str
    team: int | None = None
    matches: int = 0
    score: int = 0
    """The points that the server last sent, which may be a second or two behind."""
    frags: int = 0
    deaths: int = 0
    captures: int = 0
    damage_dealt: int = 0
    damage_taken: int = 0


class Tally:
    def __init__(self, result: BotResult) -> None:
        self._result = result
        self._earlier_score = 0
        self._had_flag = False

    def begin_match(self) -> None:
        self._earlier_score, self._had_flag = self._result.score, False
        self._result.matches += 1

    def on_event(self, senses: Perception, event: Event) -> None:
        result = self._result
        match event:
            case Batch():
                result.team = senses.team
                result.score = self._earlier_score + senses.score
                # A carrier that loses the flag and lives has captured it.
                result.captures += self._had_flag and not senses.has_flag
                self._had_flag = senses.has_flag
            case Damaged():
                result.damage_taken += event.damage
            case Hit() if event.id != senses.id:
                result.damage_dealt += event.damage
            case Killed() if event.killer == senses.id != event.id:
                result.frags += 1
            case Died():
                result.deaths += 1
                self._had_flag = False
