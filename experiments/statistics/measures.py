"""The figures that are reported of a series, each as one sum over another."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from defilade.arena.rules.modes import Mode
from defilade.experiments.schedule.results import A, B, Result, Side, score_of
from defilade.experiments.statistics.intervals import (
    Estimate,
    paired_risk_ratio,
    ratio_estimate,
    score_estimate,
    share_change,
)

Pair = tuple[Result, Result]

_LIFE = 100
_FIGHTS = (Mode.DUEL, Mode.TEAM, Mode.CTF)
_RUNS = (Mode.EXTRACTION, Mode.ASSAULT)


class Measure(NamedTuple):
    title: str
    sums: Callable[[Side, Side], tuple[float, float]]
    """Returns one match's numerator and denominator, given a side and its opponent."""
    modes: Sequence[Mode] = tuple(Mode)
    is_share: bool = False
    is_split: bool = False
    """Whether it is a share of what both sides got."""
    is_success: bool = False
    """Whether it is the share of one-sided matches that the side won."""


def _damage_sums(side: Side, opponent: Side) -> tuple[float, float]:
    """Returns the side's damage and both sides'. A suicide is 100 damage by the other side."""
    dealt = side.damage + _LIFE * opponent.suicides
    return dealt, dealt + opponent.damage + _LIFE * side.suicides


def _frag_sums(side: Side, opponent: Side) -> tuple[float, float]:
    """Returns the side's frags and both sides'. A suicide is a frag for the other side."""
    taken = side.frags + opponent.suicides
    return taken, taken + opponent.frags + side.suicides


def _success_sums(side: Side, _: Side) -> tuple[float, float]:
    return side.points, side.lives > 0


MEASURES = {
    "frag_share": Measure("Frag share", _frag_sums, _FIGHTS, is_share=True, is_split=True),
    "damage_share": Measure("Damage share", _damage_sums, _FIGHTS, is_share=True, is_split=True),
    "escapes": Measure("Got out", _success_sums, (Mode.EXTRACTION,), True, is_success=True),
    "posts_taken": Measure("Took the post", _success_sums, (Mode.ASSAULT,), True, is_success=True),
    "deaths": Measure("Deaths a match", lambda s, _: (s.deaths, s.lives > 0)),
    "damage": Measure("Damage dealt a match", lambda s, _: (s.damage, s.lives > 0)),
    "damage_taken": Measure(
        "Damage taken a run", lambda s, _: (s.damage_taken, s.lives > 0), _RUNS
    ),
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
    "Capture share",
    lambda s, o: (s.captures, s.captures + o.captures),
    is_share=True,
    is_split=True,
)


def pair_scores(pairs: Sequence[Pair], mode: Mode) -> list[float]:
    is_one_sided = mode.is_one_sided
    return [sum(score_of(r, is_one_sided=is_one_sided) for r in pair) / 2 for pair in pairs]


def pair_sums(pairs: Sequence[Pair], measure: Measure, side: int) -> list[tuple[float, float]]:
    """Returns each pair's numerator and denominator.

    A forfeit counts as a failed run, or as a mean match in which the other side got everything.
    """
    played = (result.sides for pair in pairs for result in pair if result.sides)
    totals = [measure.sums(sides[side], sides[1 - side])[1] for sides in played]
    whole = max(fmean(totals or [0]), 1.0)

    def sums_of(result: Result) -> tuple[float, float]:
        if result.sides:
            return measure.sums(result.sides[side], result.sides[1 - side])
        if measure.is_split:
            return whole * (result.forfeit != side), whole
        return 0, measure.is_success and result.forfeit == side

    both = (map(sums_of, pair) for pair in pairs)
    return [(first[0] + second[0], first[1] + second[1]) for first, second in both]


def score(pairs: Sequence[Pair], mode: Mode) -> Estimate:
    return score_estimate(pair_scores(pairs, mode))


def estimate(pairs: Sequence[Pair], measure: Measure, side: int) -> Estimate | None:
    return estimate_from_sums(pair_sums(pairs, measure, side), measure)


def estimate_from_sums(sums: Sequence[tuple[float, float]], measure: Measure) -> Estimate | None:
    above, below = zip(*sums, strict=True)
    if measure.is_success:
        return score_estimate(above)
    if not (found := ratio_estimate(above, below)):
        return None
    high = min(found.high, 1.0) if measure.is_share else found.high
    return Estimate(found.value, max(found.low, 0.0), high)


def failure_ratio(pairs: Sequence[Pair]) -> Estimate | None:
    """Returns how often A dies or runs out of time in one-sided matches, over how often B does."""
    failures = [
        [runs - escapes for escapes, runs in pair_sums(pairs, MEASURES["escapes"], side)]
        for side in (A, B)
    ]
    return paired_risk_ratio(*failures)


def lead(
    pairs: Sequence[Pair], measure: Measure, side: int = A, baseline: Sequence[Pair] | None = None
) -> Estimate | None:
    """Returns this side's figure less the other side's, from the same pairs.

    With a `baseline`, it is less this side's figure in those pairs, on the seeds that both have.
    """
    if baseline is None:
        theirs = pair_sums(pairs, measure, 1 - side)
    else:
        baseline, pairs = _on_the_same_seeds(baseline, pairs)
        theirs = pair_sums(baseline, measure, side)
    found = share_change(theirs, pair_sums(pairs, measure, side))
    return _within_one(found) if measure.is_share else found


def changes(
    before: Sequence[Pair], after: Sequence[Pair], mode: Mode
) -> tuple[Estimate | None, Estimate | None]:
    """Returns the changes in A's score and finest measure, on the seeds that both have."""
    shared = _on_the_same_seeds(before, after)
    scores = ([(score, 1.0) for score in pair_scores(pairs, mode)] for pairs in shared)
    return _within_one(share_change(*scores)), lead(after, finest_measure(mode), A, before)


def _within_one(change: Estimate | None) -> Estimate | None:
    """Cuts the interval of a difference between two shares to what is possible."""
    if change and math.isfinite(change.high):
        return Estimate(change.value, max(change.low, -1.0), min(change.high, 1.0))
    return change


def _on_the_same_seeds(*both: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    old, new = ({(pair[0].map, pair[0].seed): pair for pair in each} for each in both)
    return [old[key] for key in old if key in new], [new[key] for key in old if key in new]


def finest_measure(mode: Mode) -> Measure:
    """Returns the measure that best tells two profiles apart in this mode.

    A margin tells far more than a win does, so tuning and ablation go by it.
    """
    if mode is Mode.CTF:
        return _CAPTURE_SHARE
    names = {Mode.EXTRACTION: "escapes", Mode.ASSAULT: "posts_taken"}
    return MEASURES[names.get(mode, "frag_share")]
