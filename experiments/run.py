"""How an experiment goes from its options to its report.

An experiment compares *contenders*. A contender is a kind of bot with a profile, and in a match it
plays one side, A or B. The unit of evidence is the *pair*: two matches on one map with one seed,
in which the sides swap teams. A match's *leg*, 0 or 1, says which of the two it is. A *series* is
all the pairs between two contenders. `defilade match` plays one series, a sweep plays one for each
value, a round robin one for each two entrants, and a tuning one for each candidate. With an
*opponent*, A and B each play a series against that third side, in which they take the place of A.

1. `setup/` declares the options, and turns them into series. It loads every map, profile and bot
   first, so that a mistake is found before any match is played.
2. `resuming` opens the run's folder. It goes on with the run that is there, or moves that aside.
3. `schedule/` describes each match completely, as a `MatchSpec`, and hands it to a runner: this
   process, a pool, a cluster or a server. Each result goes into the journal as soon as it is known,
   under a digest of its spec. So a run that is started again plays only what the journal lacks.
4. `play/` plays one match, and counts what its bots are told. An exception becomes a result too:
   a loss for the side whose code raised it, or else a match to play again.
5. `statistics/` turns pairs into estimates with intervals. It does no I/O.
6. `studies/` and `report/` turn the estimates into the tables, plots and pages that users read.

A series takes its results in the order of its schedule, and not as they finish. Matches of Python
bots follow from their seeds. So the tables are the same on any number of workers.

`user_code/` carries users' bots and terms to the workers. Nobody can tell whether such code has
changed, so a run that has any reuses results only when the user asks it to.
"""

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import timedelta
from functools import partial
from pathlib import Path

from defilade.base.output.digests import digest_of_facts
from defilade.base.output.run_folder import RunFolder
from defilade.base.progress import Progress
from defilade.bridge.network.connection import BOT_PORT, Address
from defilade.experiments.play.on_server import ServerRunner
from defilade.experiments.replays import Replays
from defilade.experiments.report.match_table import Row, event_rows, timed_match_rows, write_rows
from defilade.experiments.report.page import write_report
from defilade.experiments.report.summary import Summary
from defilade.experiments.resuming import EVENTS, REPORT, TABLE, Run, RunPlan
from defilade.experiments.schedule.journal import Results
from defilade.experiments.schedule.match_spec import Rules
from defilade.experiments.schedule.series import Series, play_out
from defilade.experiments.schedule.workers import MatchRunner, dask_workers, local_workers
from defilade.experiments.setup.options import Options
from defilade.experiments.studies.match_result import MatchResult

_log = logging.getLogger("defilade")
_ONE_SIDED_MINUTES = 0.5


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
    return [TABLE, EVENTS] if rules.events else [TABLE]


def open_runner(
    options: Options, confirm: Callable[[str], None]
) -> AbstractContextManager[MatchRunner]:
    """Starts the workers. `confirm` is told of each change that a server will save."""
    if options.server:
        address = Address.parse(options.server, BOT_PORT)
        control = address.control(options.control_port)
        return nullcontext(ServerRunner(address, control, options.password, confirm))
    return dask_workers(options.scheduler) if options.scheduler else local_workers(options.workers)


def play_into(
    run: Run,
    every_series: Sequence[Series],
    replays: Replays,
    runner: MatchRunner,
    progress: Progress,
) -> dict[int, Path]:
    """Plays the series to their ends, and writes their matches and events. Returns the replays."""
    rules, folder = every_series[0].rules, run.folder
    _tell_of_reuse(every_series, run.journal)
    if rules.server:
        _tell_duration(every_series, run.journal)
    if folder is None:
        play_out(every_series, run.journal, runner, progress)
        return {}
    replays.renumber(folder)
    play_out(every_series, run.journal, replays.recording(runner, folder), progress)
    write_table(timed_match_rows(every_series), folder, TABLE)
    if rules.events:
        write_table(event_rows(every_series), folder, EVENTS)
    replays.add_missing(runner, folder)
    return replays.files_in(folder)


def reported(
    run: Run, every_series: Sequence[Series], summary: Summary, replays: dict[int, Path]
) -> MatchResult:
    write = partial(write_report, every_series, summary, replays)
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
    minutes = _ONE_SIDED_MINUTES if rules.mode.is_one_sided else rules.minutes
    duration = timedelta(seconds=round(count * minutes * 60 / rules.game_speed))
    _log.info("%d matches take about %s, plus map loads.", count, duration)
