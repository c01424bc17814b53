"""What a match leaves behind. A journal stores these, so a new field needs a default."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

A, B = 0, 1


class Side(Struct, omit_defaults=True):
    """One contender's totals. Times are game seconds, summed over its bots."""

    points: int = 0
    """What decides the match: frags less suicides, captures, or 1 for a one-sided success."""
    frags: int = 0
    deaths: int = 0
    damage: int = 0
    captures: int = 0
    lives: int = 0
    seconds: float = 0.0
    seconds_in_view: float = 0.0
    requests: int = 0
    planner_seconds: float = 0.0
    """Real seconds spent planning. It is the only figure that differs from run to run."""
    visits: list[int] = []
    """For each waypoint, the batches in which it was the nearest."""
    died_at: list[int] = []
    suicides: int = 0
    """The deaths that no other player caused."""
    damage_taken: int = 0


class MatchEvent(Struct, array_like=True):
    time: float
    kind: str
    bot: str | None = None
    """Who did it. None if the level did it."""
    target: str | None = None
    amount: int | None = None
    type: str | None = None
    """The class of the damage or the pickup."""
    place: list[int] | None = None
    origin: list[int] | None = None
    """Where the attacker was."""


class Result(Struct, omit_defaults=True):
    key: str
    map: str
    seed: int
    leg: int
    sides: tuple[Side, Side] | None = None
    crash: str | None = None
    traceback: str | None = None
    a: str = ""
    b: str = ""
    candidate: dict[str, Any] | None = None
    """In a tuning: A's generation, its number in that, and its values."""
    events: list[MatchEvent] | None = None
    """None unless the option `events` is on."""
    recording: bytes = b""
    """The stream for a replay, if one was asked for. The journal does not store it."""
    forfeit: int | None = None
    """The side whose own code crashed or hung. With none, a crash is ours or the machine's."""
    think_seconds: float | None = None
    """With a forfeit: how long a turn could take. A hang under a lower limit is played again."""
    output: dict[str, str] = {}
    """What each outside program wrote. No journal gets it."""

    @property
    def outcome(self) -> list[Side]:
        """The sides' totals, without what differs each time that one match is played."""
        return [replace(side, planner_seconds=0.0) for side in self.sides or ()]

    @property
    def is_decided(self) -> bool:
        return self.sides is not None or self.forfeit is not None


def score_of(result: Result, *, is_one_sided: bool) -> float:
    """A's score: 1 for a win, a half for a draw, or 0. If B plays alone, A loses if B succeeds."""
    if result.sides is None:
        return float(result.forfeit == B)
    a, b = result.sides[A].points, result.sides[B].points
    if is_one_sided:
        return a if result.leg == A else 1 - b
    return 0.5 if a == b else float(a > b)
