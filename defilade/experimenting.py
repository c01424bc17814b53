"""Experiments from Python. Their keywords are declared in `experiments.setup.options`."""

import inspect
import logging
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import typer

from defilade.base.errors import DefiladeError
from defilade.base.files import checked_path
from defilade.base.progress import Progress, silent
from defilade.cli.terminal import showing_progress
from defilade.experiments.replays import Replays
from defilade.experiments.report.summary import summarize
from defilade.experiments.resuming import REPORT, Run, RunRequest, open_run
from defilade.experiments.run import open_runner, plan_of, play_into, reported
from defilade.experiments.schedule.journal import FORMAT_VERSION, Heading
from defilade.experiments.schedule.match_spec import MapSource, MatchMap
from defilade.experiments.schedule.series import Series
from defilade.experiments.schedule.workers import MatchRunner
from defilade.experiments.setup.options import DEFAULTS, listed, options_of, plain, read_options
from defilade.experiments.setup.series_setup import rules_of, series_of
from defilade.experiments.studies.fitting.damage_fit import fit_to_replays
from defilade.experiments.studies.match_result import MatchResult
from defilade.experiments.studies.round_robin import Entrant, RoundRobinResult, round_robin_series
from defilade.experiments.studies.sweep import SweepResult, sweep_series
from defilade.experiments.studies.tuning.job import TuningJob
from defilade.experiments.studies.tuning.result import TuningResult
from defilade.experiments.user_code.own_imports import own_imports
from defilade.planner.profiles.damage_model import DamageModel
from defilade.plugins.plugin_import import is_being_imported
from defilade.provenance import origin

PathLike = str | os.PathLike[str]
Maps = MapSource | Iterable[MapSource]

_log = logging.getLogger("defilade")


@own_imports()
def match(maps: Maps, **options: Any) -> MatchResult:
    """Plays pairs of matches between A and B. The options are those of `defilade match`.

    `a` and `b` are profiles: by default `balanced` and `shortest`, or the same one if the bots
    differ. `a_bot` and `b_bot` are each a class, a function that makes a bot, "FILE.py",
    "reference" or "stock". With an `opponent`, A and B each play that side instead.

    Nothing is written unless `out` names a folder, from which the same call then
    resumes. With code of yours it resumes only if `resume` is true.
    """
    study = _Study("match", {"maps": maps, **options})
    every_series = series_of(study.options, study.rules)
    with study.played(every_series, [REPORT]) as (run, replays):
        return reported(run, every_series, summarize(every_series, run.heading), replays)


@own_imports()
def sweep(maps: Maps, name: str, values: Iterable[Any], **options: Any) -> SweepResult:
    """Plays A against B with each value for a weight, a setting or a `Tunable` of A's.

    The options are those of `match`, except `sprt` and `ablate`.
    """
    swept = [plain(value) for value in listed(values)]
    study = _Study("sweep", {"maps": maps, **options}, name=name, values=swept)
    every_series = sweep_series(study.options, study.rules, name, swept)
    with study.played(every_series, [*SweepResult.FILES, REPORT]) as (run, replays):
        return SweepResult(every_series, name).saved_in(run, replays)


@own_imports()
def round_robin(
    maps: Maps, entrants: Iterable[Entrant] | Mapping[str, Entrant], **options: Any
) -> RoundRobinResult:
    """Plays each entrant against every other. An entrant is a bot, a profile, or (bot, profile).

    A dict gives them names. The options are those of `match` that do not describe A or B.
    """
    study = _Study("round_robin", {"maps": maps, **options}, entrants=entrants)
    every_series = round_robin_series(study.options, study.rules, entrants)
    with study.played(every_series, [*RoundRobinResult.FILES, REPORT]) as (run, replays):
        return RoundRobinResult(every_series).saved_in(run, replays)


@own_imports()
def tune(maps: Maps, **options: Any) -> TuningResult:
    """Tunes A's weights, settings or bot's numbers by CMA-ES, as `defilade tune` does.

    `output` is a file for the profile. `ranges` has the lowest and highest value to try, by name.
    """
    study = _Study("tune", {"maps": maps, **options})
    job = TuningJob(study.options, study.rules)
    request = study.request._replace(folder=study.request.folder or job.usual_folder)
    with open_run(request, job.plan) as run:
        _log.info("%s", job.outline)
        with study.playing() as (runner, progress):
            return job.play(run, runner, progress)


def fit(maps: Maps, matches: PathLike | Iterable[PathLike], *, blind: bool = False) -> DamageModel:
    """Fits a profile's `damage` to the replays of matches on those maps, as `defilade fit` does.

    `matches` are experiments' folders, or replays. With `blind`, sight and cover are left out.
    """
    worlds = [MatchMap.load(source).world for source in listed(maps)]
    paths = [checked_path(path, "each of `matches`") for path in listed(matches)]
    with showing_progress() as progress:
        return fit_to_replays(worlds, paths, progress, blind=blind)


class _Study:
    """One call of a function above: its checked options, and its display in the terminal."""

    def __init__(self, function: str, given: Mapping[str, Any], **arguments: Any) -> None:
        """`arguments` are the function's own, which the report repeats."""
        if is_being_imported():  # Each worker would load that file too, and start more workers.
            message = 'A file of bots must keep its experiments under `if __name__ == "__main__":`.'
            raise DefiladeError("bad_plugin", message)
        options = self.options = read_options(given, options_of(function))
        self.rules = rules_of(options)
        folder = None if options.out is None else checked_path(options.out, "`out`")
        facts = origin(function, {**given, **arguments})
        heading = Heading(FORMAT_VERSION, seed=options.seed, **facts)
        self.request = RunRequest(folder, heading, options.resume)

    @contextmanager
    def playing(self) -> Iterator[tuple[MatchRunner, Progress]]:
        display = showing_progress() if self.options.progress else nullcontext(silent)
        with open_runner(self.options, self._confirm) as runner, display as progress:
            yield runner, progress

    @contextmanager
    def played(
        self, every_series: Sequence[Series], files: Sequence[str]
    ) -> Iterator[tuple[Run, dict[int, Path]]]:
        """Plays the series, and yields the run and its replays while `files` are written."""
        has_folder = self.request.folder is not None
        replays = Replays(every_series, self.options.replay, has_folder=has_folder)
        with open_run(self.request, plan_of(every_series, files)) as run:
            with self.playing() as (runner, progress):
                paths = play_into(run, every_series, replays, runner, progress)
            yield run, paths

    def _confirm(self, change: str) -> None:
        _log.warning("%s", change)
        if not (self.options.yes or (sys.stdin.isatty() and typer.confirm("Go on?", err=True))):
            raise DefiladeError("not_confirmed", "It was not changed. Give --yes to allow that.")


def _show_options(*functions: Any) -> None:
    """Puts the declared options into each signature, for `help` and a notebook's completion."""
    for function in functions:
        *own, _ = inspect.signature(function).parameters.values()
        names = [name for name in options_of(function.__name__) if name != "maps"]
        kind = inspect.Parameter.KEYWORD_ONLY
        added = [inspect.Parameter(name, kind, default=getattr(DEFAULTS, name)) for name in names]
        function.__signature__ = inspect.Signature([*own, *added])


_show_options(match, sweep, round_robin, tune)
