"""How A and B compare when each has played a third side on the same seeds."""

import math

from msgspec import Struct

from defilade.experiments.schedule.results import A, B, score_of
from defilade.experiments.schedule.series import Series
from defilade.experiments.statistics import measures
from defilade.experiments.statistics.intervals import Estimate


class AgainstOpponent(Struct):
    name: str
    bot: str
    skill: float
    b_score: Estimate
    b_record: tuple[int, int, int]
    """B's wins, draws and losses."""
    score_difference: Estimate | None
    measure: str
    """The title of the measure that the verdict goes by."""
    difference: Estimate | None
    """A's figure in that measure, less B's."""
    maps: dict[str, Estimate | None]
    """The difference on each map."""


def against_opponent(series: Series, baseline: Series) -> AgainstOpponent:
    mode, opponent = series.rules.mode, series.contenders[B]
    score_difference, difference = measures.changes(baseline.pairs, series.pairs, mode)
    measure = measures.finest_measure(mode)
    scores = [score_of(result, is_one_sided=False) for pair in baseline.pairs for result in pair]
    return AgainstOpponent(
        name=opponent.label,
        bot=opponent.bot.name,
        skill=series.rules.skill_of(opponent),
        b_score=measures.score(baseline.pairs, mode),
        b_record=(scores.count(1), scores.count(0.5), scores.count(0)),
        score_difference=score_difference,
        measure=measure.title,
        difference=difference,
        maps={
            name: measures.lead(
                [p for p in series.pairs if p[0].map == name], measure, A, baseline.pairs
            )
            for name in dict.fromkeys(pair[0].map for pair in series.pairs)
        },
    )


def difference_verdict(a: str, b: str, against: AgainstOpponent, sample: str) -> str:
    opening, measure = f"Against {against.name},", against.measure.lower()
    if (found := against.difference) is None:
        return f"{opening} {a} and {b} cannot be compared: there is no {measure} in {sample}."
    value, low, high = (100 * number for number in found)
    interval = f"95% interval {low:+.1f} to {high:+.1f}" if math.isfinite(high) else "no interval"
    figure = f"{value:+.1f} points of {measure} ({interval}), in {sample}"
    if low > 0:
        return f"{opening} {a} does better than {b}: {figure}."
    if high < 0:
        return f"{opening} {a} does worse than {b}: {figure}."
    return f"{opening} there is no clear difference between {a} and {b}: {figure}."
