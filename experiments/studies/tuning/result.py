"""What `defilade.tune` returns."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from defilade.base.files import checked_path
from defilade.experiments.report.display import Table
from defilade.experiments.report.match_table import Row
from defilade.experiments.report.notices import counted
from defilade.experiments.report.pictures import data_url
from defilade.experiments.schedule.contender import Contender, short_name, value_text
from defilade.experiments.schedule.results import A
from defilade.experiments.statistics.measures import finest_measure
from defilade.experiments.studies.match_result import MatchResult, Played
from defilade.experiments.studies.tuning.learning_curve import learning_curve
from defilade.experiments.studies.tuning.tuner import Generation, Lesson
from defilade.offline_analysis.inspection.plots.canvas import save


class TuningResult(Played):
    """What a tuning found. Its `rows` and `events` are the search's, and `test` has its own."""

    def __init__(
        self,
        tuned: Contender,
        values: Mapping[str, Any],
        history: Sequence[Generation],
        test: MatchResult,
        gain: MatchResult,
    ) -> None:
        super().__init__([series for each in history for trial in each.trials for series in trial])
        self._history = history
        self._measure = finest_measure(self._every_series[0].rules.mode).title
        self.profile = tuned.profile
        self.bot = tuned.bot.make
        """Makes a bot with the tuned numbers."""
        self.values = dict(values)
        """Each tuned number by its full name, as `set` takes them."""
        self.test = test
        """The final test, on maps and seeds that the search has not seen."""
        self.gain = gain
        """The same test against its own start."""
        self.profile_file: Path | None = None
        self.curve_file: Path | None = None

    @cached_property
    def candidates(self) -> list[Row]:
        """One dict for each candidate, with its values and the figure that it was ranked by."""
        measure, rows = self._measure.lower().replace(" ", "_"), []
        for generation in self._history:
            for trial, merit in zip(generation.trials, generation.merits, strict=True):
                candidate = trial[0].contenders[A]
                facts = dict(candidate.candidate or {})
                values = facts.pop("values")
                rows.append({"a": candidate.label, **facts, measure: merit, **values})
        return rows

    def plot(self, path: str | os.PathLike[str] | None = None) -> Figure:
        """Returns the learning curve as a matplotlib figure, and saves it if there is a path."""
        figure = learning_curve(self._history, self._measure)
        if path is not None:
            save(figure, checked_path(path, "`path`"))
        return figure

    def _paragraphs(self) -> list[str]:
        crashes = sum(row["crash"] is not None for row in self.rows)
        found = self.test._paragraphs()
        if crashes:
            found.append(f"In the search, {counted(crashes, 'match')} crashed.")
        lessons = Counter(generation.lesson for generation in self._history)
        for lesson in (Lesson.ALIKE, Lesson.TIE):
            if lessons[lesson] > len(self._history) / 2:
                share = f"{lessons[lesson]} of {counted(len(self._history), 'generation')}"
                found.append(f"In {share}, {lesson.value}")
        return found

    def _tables(self) -> list[Table]:
        rows = [
            (short_name(name), value_text(value))
            for name, value in self.values.items()
            if isinstance(value, int | float)
        ]
        return [*self.test._tables(), *([[("Tuned", "Value"), *rows]] if rows else [])]

    def _picture(self) -> str:
        return data_url(self.plot())
