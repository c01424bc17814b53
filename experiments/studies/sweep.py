"""A against B, once for each value of one of A's numbers. Every value gets the same seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, Self

from matplotlib.figure import Figure

from defilade.base.errors import DefiladeError, wrong_type
from defilade.base.limits import check_count, check_name
from defilade.experiments import limits
from defilade.experiments.report.comparison_plots import sweep_plot
from defilade.experiments.report.display import Table
from defilade.experiments.report.match_table import Row, match_rows
from defilade.experiments.report.summary import as_text
from defilade.experiments.resuming import Run
from defilade.experiments.run import write_table
from defilade.experiments.schedule.contender import value_text
from defilade.experiments.schedule.match_spec import Rules
from defilade.experiments.schedule.results import A
from defilade.experiments.schedule.series import Series, series_comparing
from defilade.experiments.setup.options import Options
from defilade.experiments.setup.series_setup import load_match_maps, opponent_of, sides_of
from defilade.experiments.statistics import measures
from defilade.experiments.statistics.intervals import Estimate
from defilade.experiments.studies.comparison import Comparison, Standing, estimate_columns
from defilade.planner.terms.terms import TermSet


def sweep_series(options: Options, rules: Rules, name: str, values: Sequence[Any]) -> list[Series]:
    check_name(name, "the name to sweep")
    if name.startswith("b."):
        raise DefiladeError("bad_value", "A sweep varies a number of A's. Swap the sides.")
    check_count(len(values), limits.SWEEP_VALUES, "values to sweep")
    check_count(options.most_pairs * len(options.maps) * len(values), limits.PAIRS, "pairs")
    for value in values:
        if not isinstance(value, int | float | str):
            raise wrong_type("each value to sweep", "a number, or a setting's choice", value)
    if not values or len(set(map(value_text, values))) < len(values):
        raise DefiladeError("bad_value", "A sweep needs one or more values, and each only once.")
    a, b = sides_of(options, rules, [name])
    variants = [a.with_value(name, value, TermSet(rules.all_terms).names) for value in values]
    opponent = opponent_of(options, rules)
    match_maps = load_match_maps(options.maps, rules, [*variants, b, opponent or b])
    pairs, seed = options.most_pairs, str(options.seed)
    every_series = series_comparing(match_maps, rules, (variants, b), opponent, pairs, seed)
    # B's series goes first, since the printed differences are from the first.
    return sorted(every_series, key=lambda series: series.roles[0] != "B")


class SweepResult(Comparison):
    """How A did with each value: against B, or against an opponent that B has played too."""

    FILES = ("sweep.csv", "sweep.png", "differences.csv")

    def __init__(self, every_series: Sequence[Series], name: str) -> None:
        self._heading = name
        super().__init__(every_series, [self._standing(series) for series in every_series])

    @cached_property
    def rows(self) -> list[Row]:
        """One flat dict for each match, with the swept number as `value`."""
        return [
            row | {"value": standing.name}
            for series, standing in zip(self._every_series, self._standings, strict=True)
            for row in match_rows([series])
        ]

    @cached_property
    def differences(self) -> list[Row]:
        """One flat dict for each two values: the later one's figures less the earlier one's."""
        finer, rows = self._finer.lower().replace(" ", "_"), []
        for earlier, later in combinations(range(len(self._standings)), 2):
            score, change = self._changes(earlier, later)
            values = {"value": self._standings[later].name, "less": self._standings[earlier].name}
            rows.append(values | estimate_columns("score", score) | estimate_columns(finer, change))
        return rows

    def saved_in(self, run: Run, replays: Mapping[int, Path]) -> Self:
        if run.folder:
            write_table(self.differences, run.folder, self.FILES[2])
        return super().saved_in(run, replays)

    def _changes(self, earlier: int, later: int) -> tuple[Estimate | None, Estimate | None]:
        before, after = self._every_series[earlier], self._every_series[later]
        return measures.changes(before.pairs, after.pairs, before.rules.mode)

    def _tables(self) -> list[Table]:
        first, *others = (standing.label for standing in self._standings)
        rows = [
            (f"{label} less {first}", *(as_text(c, "+.1%") for c in self._changes(0, index)))
            for index, label in enumerate(others, 1)
        ]
        paired = [("On the same seeds", "Score", self._finer), *rows]
        return [*super()._tables(), *([paired] if rows else [])]

    def _standing(self, series: Series) -> Standing:
        side, mode = series.contenders[A], series.rules.mode
        score = measures.score(series.pairs, mode)
        finer = measures.estimate(series.pairs, measures.finest_measure(mode), A)
        if series.roles[0] == "B":
            return Standing(side.label, side.label, score, finer, 2 * len(series.pairs))
        value = side.changes[self._heading]
        return Standing(value, value_text(value), score, finer, 2 * len(series.pairs))

    @property
    def _title(self) -> str:
        a, b = self._every_series[-1].contenders
        fixed = {name: value for name, value in a.changes.items() if name != self._heading}
        return f"{replace(a, changes=fixed).label} against {b.label}, by {self._heading}"

    def _draw(self) -> Figure:
        baseline = self._standings[0] if self._every_series[0].has_opponent else None
        swept = self._standings[bool(baseline) :]
        panels: dict[str, list[Estimate | None]] = {
            "Score": [standing.score for standing in swept],
            self._finer: [standing.finer for standing in swept],
        }
        # In a one-sided mode each side has its own rate of success, so a half is no tie.
        is_one_sided = self._every_series[0].rules.mode.is_one_sided
        title, levels = self._title, [0.5, None if is_one_sided else 0.5]
        if baseline:
            title += f". The dashed line is {baseline.label}"
            levels = [baseline.score.value, baseline.finer.value if baseline.finer else None]
        values = [standing.name for standing in swept]
        return sweep_plot(self._heading, values, panels, levels, title, self._sample)
