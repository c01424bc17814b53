"""Each entrant against each other one. Every pairing gets the same seeds."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any

from matplotlib.figure import Figure

from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.limits import check_count, check_name
from defilade.experiments import limits
from defilade.experiments.report.comparison_plots import round_robin_plot
from defilade.experiments.report.display import Table
from defilade.experiments.report.match_table import Row
from defilade.experiments.report.summary import as_text
from defilade.experiments.schedule.contender import Contender, named
from defilade.experiments.schedule.match_spec import Rules
from defilade.experiments.schedule.results import A, B
from defilade.experiments.schedule.series import Series, new_series
from defilade.experiments.setup.options import Options
from defilade.experiments.setup.series_setup import entrant_of, load_match_maps
from defilade.experiments.statistics import measures
from defilade.experiments.statistics.intervals import Estimate, score_estimate
from defilade.experiments.studies.comparison import Comparison, Standing
from defilade.experiments.user_code.bots import BotSource
from defilade.planner.profiles.profile_file import ProfileSource

Entrant = BotSource | ProfileSource | tuple[BotSource, ProfileSource]


def round_robin_series(
    options: Options, rules: Rules, entrants: Iterable[Entrant] | Mapping[str, Entrant]
) -> list[Series]:
    contenders = _contenders(entrants, rules)
    pairings = list(combinations(contenders, 2))
    pairs, seed = options.most_pairs, str(options.seed)
    check_count(pairs * len(options.maps) * len(pairings), limits.PAIRS, "pairs")
    match_maps = load_match_maps(options.maps, rules, contenders)
    return [new_series(match_maps, rules, pairing, pairs, seed) for pairing in pairings]


def _contenders(
    entrants: Iterable[Entrant] | Mapping[str, Entrant], rules: Rules
) -> list[Contender]:
    if isinstance(entrants, str) or not isinstance(entrants, Iterable):
        raise wrong_type("`entrants`", "a list, or a dict by name", entrants)
    given = list(entrants.items() if isinstance(entrants, Mapping) else (("", e) for e in entrants))
    check_count(len(given), limits.ENTRANTS, "entrants")
    if len(given) < 2:
        raise DefiladeError("bad_value", "A round robin needs at least two entrants.")
    contenders = named([_contender(name, entrant, rules) for name, entrant in given])
    # Two versions of one bot have one name, so they go by what the user typed.
    uses = Counter(contender.label for contender in contenders)
    contenders = [
        replace(c, name=str(entrant)) if uses[c.label] > 1 and _is_text(entrant) else c
        for c, (_, entrant) in zip(contenders, given, strict=True)
    ]
    label, count = Counter(contender.label for contender in contenders).most_common(1)[0]
    if count > 1:
        message = f"Two entrants are both {label}. If they differ, rename one, or use a dict."
        raise DefiladeError("bad_value", message)
    return contenders


def _is_text(entrant: object) -> bool:
    return isinstance(entrant, str | os.PathLike)


def _contender(name: str, entrant: Any, rules: Rules) -> Contender:
    check_name(name, "an entrant's name")
    return replace(entrant_of(entrant, rules), name=name)


class RoundRobinResult(Comparison):
    """How each entrant did against all the others, with the best first."""

    FILES = ("round-robin.csv", "round-robin.png")
    _heading = "entrant"

    def __init__(self, every_series: Sequence[Series]) -> None:
        entrants = dict.fromkeys(side for series in every_series for side in series.contenders)
        standings = [_standing(entrant, every_series) for entrant in entrants]
        super().__init__(every_series, sorted(standings, key=lambda s: -s.score.value))

    @cached_property
    def pairings(self) -> list[Row]:
        """One flat dict for each entrant and opponent, with the score and its interval."""
        names = ("entrant", "opponent", "score", "score_low", "score_high")
        return [
            dict(zip(names, (*key, *score), strict=True)) for key, score in self._scores.items()
        ]

    @cached_property
    def _scores(self) -> dict[tuple[str, str], Estimate]:
        scores = {}
        for series in self._every_series:
            a, b = (contender.label for contender in series.contenders)
            score = scores[a, b] = measures.score(series.pairs, series.rules.mode)
            scores[b, a] = Estimate(1 - score.value, 1 - score.high, 1 - score.low)
        return scores

    @property
    def _title(self) -> str:
        return f"A round robin of {len(self._standings)} entrants"

    def _tables(self) -> list[Table]:
        names = [standing.label for standing in self._standings]
        rows = [(a, *(as_text(self._scores.get((a, b)), ".0%") for b in names)) for a in names]
        return [*super()._tables(), [("Score against", *names), *rows]]

    def _draw(self) -> Figure:
        overall = {standing.label: standing.score for standing in self._standings}
        return round_robin_plot(overall, self._scores, self._title, self._sample)


def _standing(entrant: Contender, every_series: Sequence[Series]) -> Standing:
    """Returns the entrant's row. Its pairs on one seed are averaged, as they are dependent."""
    mode = every_series[0].rules.mode
    finest = measures.finest_measure(mode)
    scores = defaultdict(list)
    sums = defaultdict[tuple[str, int], list[tuple[float, float]]](list)
    for pairs, side in _pairs_of(entrant, every_series):
        own_scores, own_sums = (
            measures.pair_scores(pairs, mode),
            measures.pair_sums(pairs, finest, side),
        )
        for (first, _), score, both in zip(pairs, own_scores, own_sums, strict=True):
            scores[first.map, first.seed].append(score if side == A else 1 - score)
            sums[first.map, first.seed].append(both)
    score_in_all = score_estimate([sum(each) / len(each) for each in scores.values()])
    means = [
        (sum(top for top, _ in each) / len(each), sum(bottom for _, bottom in each) / len(each))
        for each in sums.values()
    ]
    matches = 2 * sum(map(len, scores.values()))
    finer = measures.estimate_from_sums(means, finest)
    return Standing(entrant.label, entrant.label, score_in_all, finer, matches)


def _pairs_of(
    entrant: Contender, every_series: Sequence[Series]
) -> Iterator[tuple[list[measures.Pair], int]]:
    """Yields the pairs of each series that the entrant played, with the side that it had."""
    for series in every_series:
        for side in (A, B):
            if series.contenders[side] is entrant:
                yield series.pairs, side
