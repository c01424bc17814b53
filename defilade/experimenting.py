"""Experiments from Python: `match`, `sweep`, `round_robin`, `tune` and `fit`."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from defilade.base.files import checked_path
from defilade.base.limits import check_name
from defilade.cli.terminal import showing_progress
from defilade.experiment_setup import Setup, listed, plain, whole_number
from defilade.experiments.replays import ReplayWish
from defilade.experiments.report.summary import summarize
from defilade.experiments.run import REPORT, open_run
from defilade.experiments.running import reported
from defilade.experiments.schedule.match_spec import MapSource, MatchMap
from defilade.experiments.setup.series_setup import series_of
from defilade.experiments.studies.fitting.damage_fit import fit_to_replays
from defilade.experiments.studies.match_result import MatchResult
from defilade.experiments.studies.round_robin import Entrant, RoundRobinResult, round_robin_series
from defilade.experiments.studies.sweep import SweepResult, sweep_series
from defilade.experiments.studies.tuning.job import Search, TuningJob, split_maps
from defilade.experiments.studies.tuning.result import TuningResult
from defilade.experiments.studies.tuning.space import checked_ranges
from defilade.experiments.user_code.bot_command import CommandSource
from defilade.experiments.user_code.bots import BotSource
from defilade.experiments.user_code.own_imports import own_imports
from defilade.planner.profiles.damage_model import DamageModel
from defilade.planner.profiles.profile_file import ProfileSource
from defilade.planner.terms.terms import Term

PathLike = str | os.PathLike[str]
Maps = MapSource | Iterable[MapSource]

_STOPPING = ("sprt", "sprt_score", "min_pairs", "ablate")
_SIDES = ("a", "b", "a_bot", "b_bot", "a_command", "b_command", "lock_step", "set")
_SERVER = ("server", "control_port", "password", "game_speed", "yes")


@own_imports()
def match(
    maps: Maps,
    *,
    a: ProfileSource | None = None,
    b: ProfileSource | None = None,
    a_bot: BotSource | None = None,
    b_bot: BotSource | None = None,
    a_command: CommandSource | None = None,
    b_command: CommandSource | None = None,
    lock_step: bool = True,
    set: Mapping[str, Any] | None = None,
    mode: str = "team",
    guards: str = "known",
    pairs: int | None = None,
    seed: int = 0,
    skill: float = 4.0,
    minutes: float = 5.0,
    terms: Sequence[Term] = (),
    plugin: PathLike | None = None,
    events: bool = False,
    replay: ReplayWish = None,
    sprt: bool = False,
    sprt_score: float = 0.55,
    min_pairs: int = 10,
    ablate: bool = False,
    think_seconds: float = 20.0,
    out: PathLike | None = None,
    resume: bool = False,
    progress: bool = True,
    workers: int | None = None,
    scheduler: str | None = None,
    server: str | None = None,
    control_port: int | None = None,
    password: str | None = None,
    game_speed: float = 1.0,
    yes: bool = False,
) -> MatchResult:
    """Play pairs of matches between A and B, as `defilade match` does.

    `a` and `b` are profiles: by default `balanced` and `shortest`, or the same one if the bots
    differ. A bot is a class, a function that makes one, "FILE.py" or "reference". A command
    starts an outside bot in its place. Nothing is written unless `out` names a folder, from which
    the same call then resumes. With code of yours it does so only if `resume` is true.
    """
    options = dict(locals())
    setup = Setup((match, options), options)
    every_series = series_of(setup.experiment, setup.rules)
    with setup.played(every_series, [REPORT]) as (run, replays):
        return reported(run, every_series, summarize(every_series, run.heading), replays)


@own_imports()
def sweep(maps: Maps, name: str, values: Iterable[Any], **options: Any) -> SweepResult:
    """Play A against B with each value for a weight, a setting or a `Tunable` of A's.

    The options are those of `match`, but for `sprt` and `ablate`.
    """
    setup = Setup((sweep, locals()), options | {"maps": maps}, refused=_STOPPING)
    swept = [plain(value) for value in listed(values)]
    every_series = sweep_series(setup.experiment, setup.rules, name, swept)
    with setup.played(every_series, SweepResult.FILES) as (run, _):
        result = SweepResult(every_series, name)
        if run.folder:
            result.save_in(run.folder)
    return result


@own_imports()
def round_robin(
    maps: Maps, entrants: Iterable[Entrant] | Mapping[str, Entrant], **options: Any
) -> RoundRobinResult:
    """Play each entrant against each other one. An entrant is a bot, a profile, or (bot, profile).

    A dict gives them names. The options are those of `match` that do not describe A or B.
    """
    setup = Setup((round_robin, locals()), options | {"maps": maps}, refused=(*_STOPPING, *_SIDES))
    every_series = round_robin_series(setup.experiment, setup.rules, entrants)
    with setup.played(every_series, RoundRobinResult.FILES) as (run, _):
        result = RoundRobinResult(every_series)
        if run.folder:
            result.save_in(run.folder)
    return result


@own_imports()
def tune(
    maps: Maps,
    *,
    start: ProfileSource | None = None,
    against: ProfileSource | None = None,
    only: str | Iterable[str] = (),
    budget: int = 2400,
    pairs: int = 1,
    test_maps: Maps = (),
    test_pairs: int = 50,
    output: PathLike | None = None,
    ranges: Mapping[str, tuple[float, float]] | None = None,
    force: bool = False,
    **options: Any,
) -> TuningResult:
    """Tune A's weights, settings or bot's numbers by CMA-ES, as `defilade tune` does.

    `ranges` has the lowest and highest value to try, by name. `output` is a file for the profile,
    which `force` lets it replace. The other options are those of `match`, such as `a_bot`.
    """
    call = tune, dict(locals())
    tuned_on, tested_on = listed(maps), listed(test_maps)
    if not tested_on:
        tuned_on, tested_on = split_maps(tuned_on)
    own = {"maps": tuned_on, "a": start, "b": against, "pairs": pairs}
    setup = Setup(call, options, refused=(*_STOPPING, *_SERVER, *own, "replay"), **own)
    names = listed(only)
    for name in names:
        check_name(name, "each name in `only`")
    search = Search(
        names,
        checked_ranges({} if ranges is None else ranges),
        whole_number("budget", budget),
        tested_on,
        whole_number("test_pairs", test_pairs),
    )
    file = None if output is None else checked_path(output, "`output`")
    folder = setup.request.folder or (file and file.with_name(f"{file.stem}-tuning"))
    job = TuningJob(setup.experiment, setup.rules, search, file, force=force)
    with open_run(setup.request._replace(folder=folder), job.plan) as run:
        logging.getLogger("defilade").info("%s", job.outline)
        with setup.playing() as (player, progress):
            return job.play(run, player, progress)


def fit(maps: Maps, matches: PathLike | Iterable[PathLike], *, blind: bool = False) -> DamageModel:
    """Fit a profile's `damage` to the replays of matches on those maps, as `defilade fit` does.

    `matches` are experiments' folders, or replays. With `blind`, sight and cover are left out.
    """
    worlds = [MatchMap.load(source).world for source in listed(maps)]
    paths = [checked_path(path, "each of `matches`") for path in listed(matches)]
    with showing_progress() as progress:
        return fit_to_replays(worlds, paths, progress, blind=blind)
