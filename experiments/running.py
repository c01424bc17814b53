"""Plays an experiment into its folder: the journal, the table of matches and the report."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from arena.rules.modes import Mode
from experiments.journal import JOURNAL, Journal
from experiments.match_spec import MatchMap
from experiments.match_table import write_matches
from experiments.report.page import write_report
from experiments.series import Series, no_results, play_out
from experiments.summary import Summary, summarize
from experiments.workers import Player
from offline_analysis.progress import Progress
from planner.files import write_or_keep_beside

TABLE, REPORT = "matches.csv", "report.html"
_log = logging.getLogger("defilade")
_EXTRACTION_MINUTES = 0.5


class Outcome(NamedTuple):
    summary: Summary
    report: Path
    """Where the report is, which is under another name if a program held the usual one."""


def run_experiment(
    every_series: Sequence[Series],
    folder: Path,
    player: Player,
    progress: Progress,
    tuned_on: Sequence[MatchMap] = (),
) -> Outcome:
    """Plays the experiment, and writes its table and its report.

    `tuned_on` are the maps on which A was made, if that was part of this job.
    """
    with Journal(folder / JOURNAL) as journal:
        if every_series[0].rules.server:
            _tell_duration(every_series, journal)
        play_out(every_series, journal, player, progress)
    for series in every_series:
        if not series.pairs:
            raise no_results(series)
    summary = summarize(every_series, tuned_on)
    write_or_keep_beside(partial(write_matches, every_series), folder / TABLE)
    report = write_or_keep_beside(partial(write_report, every_series[0], summary), folder / REPORT)
    return Outcome(summary, report)


def _tell_duration(every_series: Sequence[Series], journal: Journal) -> None:
    rules = every_series[0].rules
    count = sum(1 for series in every_series for _ in series.unplayed(journal))
    minutes = _EXTRACTION_MINUTES if rules.mode is Mode.EXTRACTION else rules.minutes
    duration = timedelta(seconds=round(count * minutes * 60 / rules.game_speed))
    _log.info("%d matches take about %s, plus map loads.", count, duration)
