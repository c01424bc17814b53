"""What `defilade.match` returns."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import msgspec

from defilade.base.errors import DefiladeError
from defilade.base.files import checked_path
from defilade.base.output.run_folder import RunFolder
from defilade.experiments.replays import write_one_replay
from defilade.experiments.report.display import Displayed, Table
from defilade.experiments.report.match_table import Row, event_rows, match_rows
from defilade.experiments.report.page import write_report
from defilade.experiments.report.summary import Summary, as_text, measure_rows, remarks
from defilade.experiments.resuming import REPORT
from defilade.experiments.schedule.series import Series


class Played(Displayed):
    """The matches of any experiment."""

    def __init__(self, every_series: Sequence[Series]) -> None:
        self._every_series = every_series

    @cached_property
    def rows(self) -> list[Row]:
        """One flat dict for each match. The same experiment always gives the same rows."""
        return match_rows(self._every_series)

    @cached_property
    def events(self) -> list[Row]:
        """One flat dict for each kill, wound, pickup and move of a flag."""
        if not self._every_series[0].rules.events:
            raise DefiladeError("bad_value", "No events were recorded. Give `events=True`.")
        return list(event_rows(self._every_series))

    def replay(self, match: int, path: str | os.PathLike[str]) -> Path:
        """Plays the match with that number in `rows` again, and writes its replay as HTML."""
        file = checked_path(path, "`path`")
        if file.suffix.lower() != ".html":
            raise DefiladeError("bad_value", f"A replay's name must end in .html, unlike {file}.")
        write_one_replay(self._every_series, match, file)
        return file


class MatchResult(Played):
    """How A did against B."""

    def __init__(
        self,
        every_series: Sequence[Series],
        summary: Summary,
        report: Path | None,
        replays: dict[int, Path],
    ) -> None:
        super().__init__(every_series)
        self._summary = summary
        self.verdict = summary.verdict
        self.score = summary.score
        """A's wins plus half the draws, as a share."""
        self.score_interval = summary.score_interval
        self.difference = summary.opponent.difference if summary.opponent else None
        """With an opponent: A's frag or capture share less B's, and its interval's two ends."""
        self.report = report
        """The HTML report, if there is a folder. It has another name if the usual one was held."""
        self.replays = replays
        """The replays in the folder, by their matches' numbers."""

    @property
    def summary(self) -> dict[str, Any]:
        """All the figures, as `--json` prints them."""
        return msgspec.json.decode(msgspec.json.encode(self._summary), type=dict[str, Any])

    def feature(self, folder: RunFolder, names: Mapping[int, str], reason: str) -> list[Path]:
        """Writes these matches' replays under these names, and links the report to them alone."""
        series = self._every_series
        self.replays = {
            match: folder.write(name, partial(write_one_replay, series, match, remark=reason))
            for match, name in names.items()
        }
        write = partial(write_report, series, self._summary, self.replays, about_replays=reason)
        self.report = folder.write(REPORT, write)
        return list(self.replays.values())

    def _paragraphs(self) -> list[str]:
        return [self.verdict, *remarks(self._summary)]

    def _tables(self) -> list[Table]:
        summary = self._summary
        tables: list[Table] = [[("", summary.a, summary.b, "A less B"), *measure_rows(summary)]]
        if (opponent := summary.opponent) and len(opponent.maps) > 1:
            differences = ((name, as_text(d, "+.1%")) for name, d in opponent.maps.items())
            tables.append([("", f"{opponent.measure}, A less B"), *differences])
        elif len(summary.maps) > 1:
            tables.append([("", "Score"), *((n, as_text(s)) for n, s in summary.maps.items())])
        if summary.ablation:
            rows = [
                (r.without, as_text(r.score), as_text(r.change, "+.1%")) for r in summary.ablation
            ]
            tables.append([("Without", "Score", f"Change in: {summary.ablation_measure}"), *rows])
        return tables
