"""Plays an experiment. Its folder, if it has one, gets the journal, the tables and the report."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from pathlib import Path

from arena.rules.modes import Mode
from experiments.journal import Results, open_journal
from experiments.match_result import MatchResult
from experiments.match_spec import MatchMap
from experiments.match_table import Row, event_rows, timed_match_rows, write_rows
from experiments.replays import Replays, ReplayWish
from experiments.report.page import write_report
from experiments.series import Series, play_out
from experiments.summary import summarize
from experiments.workers import Player
from offline_analysis.progress import Progress
from planner.files import write_or_keep_beside

TABLE, EVENTS, REPORT = "matches.csv", "events.csv", "report.html"
_log = logging.getLogger("defilade")
_EXTRACTION_MINUTES = 0.5


def run_experiment(
    every_series: Sequence[Series],
    folder: Path | None,
    player: Player,
    progress: Progress,
    tuned_on: Sequence[MatchMap] = (),
    replay: ReplayWish = None,
) -> MatchResult:
    """Plays A against B and its ablations, and reports on them.

    `tuned_on` are the maps on which A was made, if that was part of this job.
    """
    replays = play_into(folder, every_series, player, progress, replay)
    summary = summarize(every_series, tuned_on)
    write = partial(write_report, every_series[0], summary, replays)
    report = write_or_keep_beside(write, folder / REPORT) if folder else None
    return MatchResult(every_series, summary, report, replays)


def play_into(
    folder: Path | None,
    every_series: Sequence[Series],
    player: Player,
    progress: Progress,
    replay: ReplayWish,
) -> dict[int, Path]:
    """Plays the series to their ends, and writes their matches and events. Returns the replays."""
    rules, replays = every_series[0].rules, Replays(every_series, folder, replay)
    with open_journal(folder) as journal:
        _tell_of_reuse(every_series, journal)
        if rules.server:
            _tell_duration(every_series, journal)
        play_out(every_series, journal, replays.recording(player), progress)
    if folder:
        write_table(timed_match_rows(every_series), folder / TABLE)
    if folder and rules.records_events:
        write_table(event_rows(every_series), folder / EVENTS)
    elif folder:  # An earlier run's would pass for this one's. Its journal still has them.
        with suppress(OSError):
            (folder / EVENTS).unlink()
    replays.add_missing(player)
    return replays.files


def write_table(rows: Iterable[Row], path: Path) -> Path:
    return write_or_keep_beside(partial(write_rows, rows), path)


def _count_unplayed(every_series: Sequence[Series], journal: Results) -> int:
    return sum(1 for series in every_series for _ in series.unplayed(journal))


def _tell_of_reuse(every_series: Sequence[Series], journal: Results) -> None:
    total = sum(2 * len(series.schedule) for series in every_series)
    if reused := total - _count_unplayed(every_series, journal):
        _log.info("Reusing the folder's results for %d of %d matches.", reused, total)


def _tell_duration(every_series: Sequence[Series], journal: Results) -> None:
    rules = every_series[0].rules
    count = _count_unplayed(every_series, journal)
    minutes = _EXTRACTION_MINUTES if rules.mode is Mode.EXTRACTION else rules.minutes
    duration = timedelta(seconds=round(count * minutes * 60 / rules.game_speed))
    _log.info("%d matches take about %s, plus map loads.", count, duration)
