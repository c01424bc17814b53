"""The figures that are reported of a series, each as one sum over another."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.rules.modes import Mode
from experiments.results import A, B, Result, Side, score_of
from experiments.statistics import (
    Estimate,
    paired_risk_ratio,
    ratio_estimate,
    score_estimate,
    share_change,
)

Pair = tuple[Result, Result]

_LIFE = 100
_FIGHTS = (Mode.DUEL, Mode.TEAM, Mode.CTF)
_RUNS = (Mode.EXTRACTION,)


class Measure(NamedTuple):
    title: str
    sums: Callable[[Side, Side], tuple[float, float]]
    """From one match, given a side and its opponent."""
    modes: Sequence[Mode] = tuple(Mode)
    is_share: bool = False


def _damage_sums(side: Side, opponent: Side) -> tuple[float, float]:
    """A suicide counts as a whole life's damage by the other side."""
    dealt = side.damage + _LIFE * opponent.suicides
    return dealt, dealt + opponent.damage + _LIFE * side.suicides


MEASURES = {
    "frag_share": Measure("Frag share", lambda s, o: (s.frags, s.frags + o.frags), _FIGHTS, True),
    "damage_share": Measure("Damage share", _damage_sums, _FIGHTS, True),
    "escapes": Measure("Got out", lambda s, _: (s.points, s.lives), _RUNS, True),
    "deaths": Measure("Deaths a match", lambda s, _: (s.deaths, s.lives > 0)),
    "damage": Measure("Damage dealt a match", lambda s, _: (s.damage, s.lives > 0)),
    "damage_taken": Measure("Damage taken a run", lambda s, _: (s.damage_taken, s.lives), _RUNS),
    "captures": Measure("Captures a match", lambda s, _: (s.captures, 1), (Mode.CTF,)),
    "survival": Measure("Seconds a life", lambda s, _: (s.seconds, s.lives)),
    "in_view": Measure(
        "Time in enemy view", lambda s, _: (s.seconds_in_view, s.seconds), is_share=True
    ),
    "planner_time": Measure(
        "Planner's µs a request", lambda s, _: (1e6 * s.planner_seconds, s.requests)
    ),
}
_CAPTURE_SHARE = Measure(
    "Capture share", lambda s, o: (s.captures, s.captures + o.captures), is_share=True
)


def pair_scores(pairs: Sequence[Pair], mode: Mode) -> list[float]:
    is_extraction = mode is Mode.EXTRACTION
    return [sum(score_of(r, is_extraction=is_extraction) for r in pair) / 2 for pair in pairs]


def pair_sums(pairs: Sequence[Pair], measure: Measure, side: int) -> list[tuple[float, float]]:
    sums = []
    for pair in pairs:
        first, second = (measure.sums(r.sides[side], r.sides[1 - side]) for r in pair if r.sides)
        sums.append((first[0] + second[0], first[1] + second[1]))
    return sums


def score(pairs: Sequence[Pair], mode: Mode) -> Estimate:
    return score_estimate(pair_scores(pairs, mode))


def estimate(pairs: Sequence[Pair], measure: Measure, side: int) -> Estimate | None:
    return estimate_from_sums(pair_sums(pairs, measure, side), measure)


def estimate_from_sums(sums: Sequence[tuple[float, float]], measure: Measure) -> Estimate | None:
    above, below = zip(*sums, strict=True)
    if measure is MEASURES["escapes"]:
        return score_estimate(above)
    if not (found := ratio_estimate(above, below)):
        return None
    high = min(found.high, 1.0) if measure.is_share else found.high
    return Estimate(found.value, max(found.low, 0.0), high)


def failure_ratio(pairs: Sequence[Pair]) -> Estimate | None:
    """How often A dies or runs out of time in extraction, over how often B does."""
    failures = [
        [runs - escapes for escapes, runs in pair_sums(pairs, MEASURES["escapes"], side)]
        for side in (A, B)
    ]
    return paired_risk_ratio(*failures)


def saving(pairs: Sequence[Pair], measure: Measure) -> Estimate | None:
    """How much lower the measure is for A than for B, from the same pairs."""
    return share_change(pair_sums(pairs, measure, A), pair_sums(pairs, measure, B))


def finest_measure(mode: Mode) -> Measure:
    """The measure that best tells two profiles apart in this mode.

    A margin tells far more than a win does, so tuning and ablation go by it.
    """
    if mode is Mode.CTF:
        return _CAPTURE_SHARE
    return MEASURES["escapes" if mode is Mode.EXTRACTION else "frag_share"]
