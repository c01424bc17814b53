"""What a sweep and a round robin share: a table and a plot of several contenders' scores."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, Self

from matplotlib.figure import Figure

from defilade.base.files import checked_path
from defilade.experiments.report.display import Table
from defilade.experiments.report.match_table import Row
from defilade.experiments.report.notices import crash_notices, map_notices
from defilade.experiments.report.page import write_comparison
from defilade.experiments.report.pictures import data_url
from defilade.experiments.report.summary import as_text, sample_text
from defilade.experiments.resuming import REPORT, Run
from defilade.experiments.run import write_table
from defilade.experiments.schedule.series import Series
from defilade.experiments.statistics import measures
from defilade.experiments.statistics.intervals import Estimate
from defilade.experiments.studies.match_result import Played
from defilade.offline_analysis.inspection.plots.canvas import save


class Standing(NamedTuple):
    """One contender's line in the table."""

    name: object
    label: str
    score: Estimate
    finer: Estimate | None
    """Its figure in the measure that best tells two sides apart, such as frag share."""
    matches: int


class Comparison(Played):
    FILES: tuple[str, ...]
    """The names of its table, its plot and any other files."""
    _heading: str
    """What the first column holds."""

    def __init__(self, every_series: Sequence[Series], standings: Sequence[Standing]) -> None:
        super().__init__(every_series)
        self._standings = standings
        self._finer = measures.finest_measure(every_series[0].rules.mode).title
        self.plot_file: Path | None = None
        self.report: Path | None = None
        self.replays: dict[int, Path] = {}

    @cached_property
    def table(self) -> list[Row]:
        """One flat dict for each line of the table, with the ends of the 95% intervals."""
        finer = self._finer.lower().replace(" ", "_")
        return [
            {
                self._heading: standing.name,
                **estimate_columns("score", standing.score),
                **estimate_columns(finer, standing.finer),
                "matches": standing.matches,
            }
            for standing in self._standings
        ]

    def plot(self, path: str | os.PathLike[str] | None = None) -> Figure:
        """Returns the plot as a matplotlib figure, and saves it if there is a path."""
        figure = self._draw()
        if path is not None:
            save(figure, checked_path(path, "`path`"))
        return figure

    def saved_in(self, run: Run, replays: Mapping[int, Path]) -> Self:
        if folder := run.folder:
            write_table(self.table, folder, self.FILES[0])
            self.plot_file = folder.write(self.FILES[1], partial(save, self._draw()))
            parts = self._title, self._paragraphs(), self._tables(), self._picture(), replays
            self.report = folder.write(
                REPORT, partial(write_comparison, self._every_series, run.heading, *parts)
            )
            self.replays = dict(replays)
        return self

    def _draw(self) -> Figure:
        raise NotImplementedError

    @property
    def _title(self) -> str:
        raise NotImplementedError

    @property
    def _sample(self) -> str:
        count = sum(2 * len(series.pairs) for series in self._every_series)
        return sample_text(count, self._every_series[0].rules)

    def _paragraphs(self) -> list[str]:
        first = self._every_series[0]
        return [
            f"{self._title}, in {self._sample}. Brackets are 95% intervals.",
            *crash_notices(self._every_series),
            *map_notices(first.rules, first.match_maps),
        ]

    def _tables(self) -> list[Table]:
        rows = [
            (s.label, as_text(s.score), as_text(s.finer), f"{s.matches:,}") for s in self._standings
        ]
        return [[(self._heading, "Score", self._finer, "Matches"), *rows]]

    def _picture(self) -> str:
        return data_url(self._draw())


def estimate_columns(name: str, estimate: Estimate | None) -> Row:
    names = (name, f"{name}_low", f"{name}_high")
    return dict(zip(names, estimate or (None, None, None), strict=True))
