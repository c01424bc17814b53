"""Plays an experiment. Its folder, if it has one, gets the journal, the tables and the report."""

import logging
from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path

from defilade.arena.rules.modes import Mode
from defilade.base.output.digests import digest_of_facts
from defilade.base.output.run_folder import RunFolder
from defilade.base.progress import Progress
from defilade.experiments.replays import Replays
from defilade.experiments.report.match_table import Row, event_rows, timed_match_rows, write_rows
from defilade.experiments.report.page import write_report
from defilade.experiments.report.summary import Summary
from defilade.experiments.run import EVENTS, REPORT, TABLE, Run, RunPlan
from defilade.experiments.schedule.journal import Results
from defilade.experiments.schedule.match_spec import Rules
from defilade.experiments.schedule.series import Series, play_out
from defilade.experiments.schedule.workers import Player
from defilade.experiments.studies.match_result import MatchResult

_log = logging.getLogger("defilade")
_EXTRACTION_MINUTES = 0.5


def plan_of(every_series: Sequence[Series], files: Sequence[str]) -> RunPlan:
    """`files` are those that this kind of experiment writes beside its tables."""
    rules = every_series[0].rules
    # A series' first pair on each map stands for its seed, its rules and its sides.
    firsts = [
        ([first.key for first, _ in series.schedule[: len(series.match_maps)]], series.sprt)
        for series in every_series
    ]
    sides = [side for series in every_series for side in series.contenders]
    return RunPlan(
        identity=digest_of_facts(firsts, files),
        files=[*tables_of(rules), *files],
        has_users_code=any(map(rules.runs_users_code, sides)),
        keys=[spec.key for series in every_series for pair in series.schedule for spec in pair],
    )


def tables_of(rules: Rules) -> list[str]:
    return [TABLE, EVENTS] if rules.records_events else [TABLE]


def play_into(
    run: Run, every_series: Sequence[Series], replays: Replays, player: Player, progress: Progress
) -> dict[int, Path]:
    """Plays the series to their ends, and writes their matches and events. Returns the replays."""
    rules, folder = every_series[0].rules, run.folder
    _tell_of_reuse(every_series, run.journal)
    if rules.server:
        _tell_duration(every_series, run.journal)
    if folder is None:
        play_out(every_series, run.journal, player, progress)
        return {}
    replays.renumber(folder)
    play_out(every_series, run.journal, replays.recording(player, folder), progress)
    write_table(timed_match_rows(every_series), folder, TABLE)
    if rules.records_events:
        write_table(event_rows(every_series), folder, EVENTS)
    replays.add_missing(player, folder)
    return replays.files_in(folder)


def reported(
    run: Run, every_series: Sequence[Series], summary: Summary, replays: dict[int, Path]
) -> MatchResult:
    write = partial(write_report, every_series[0], summary, replays)
    report = run.folder.write(REPORT, write) if run.folder else None
    return MatchResult(every_series, summary, report, replays)


def write_table(rows: Iterable[Row], folder: RunFolder, name: str) -> Path:
    return folder.write(name, partial(write_rows, rows))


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
