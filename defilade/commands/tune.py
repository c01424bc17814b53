"""`defilade tune`"""

import logging
from pathlib import Path
from typing import Annotated

import typer

from arena.rules.modes import Mode
from defilade.commands.options import MAP_HELP, PluginOption, SchedulerOption, WorkersOption
from defilade.commands.terminal import showing_progress

_ONLY_HELP = "Terms to tune, or `pickups`, or such as `pickups.armor`. By default all."
_TEST_HELP = "For the final test. By default the last third of the maps is kept back for it."


def tune(
    maps: Annotated[list[str], typer.Argument(metavar="MAP...", help=MAP_HELP)],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PROFILE.toml")],
    mode: Annotated[Mode, typer.Option(case_sensitive=False)] = Mode.TEAM,
    start: Annotated[str, typer.Option(metavar="PROFILE", help="To begin from.")] = "balanced",
    against: Annotated[str, typer.Option(metavar="PROFILE", help="The opponent.")] = "shortest",
    only: Annotated[list[str] | None, typer.Option(metavar="NAME,...", help=_ONLY_HELP)] = None,
    budget: Annotated[int, typer.Option(min=1, help="Matches, before the final test.")] = 2400,
    pairs: Annotated[int, typer.Option(min=1, help="For each candidate and map.")] = 1,
    seed: int = 0,
    test_maps: Annotated[
        list[str] | None, typer.Option("--test-map", metavar="MAP", help=_TEST_HELP)
    ] = None,
    test_pairs: Annotated[int, typer.Option(min=1, help="For each map of the final test.")] = 50,
    skill: float = 4.0,
    minutes: float = 5.0,
    plugin: PluginOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Tune a profile by CMA-ES in the arena, and test it on maps and seeds that it has not seen."""
    from defilade.commands.match_output import print_summary
    from experiments.experiment import Experiment
    from experiments.tuning.job import TuningJob, split_maps
    from experiments.workers import workers_for

    tuned_on, tested_on = (maps, test_maps) if test_maps else split_maps(maps)
    setting = Experiment(
        tuned_on,
        start,
        against,
        mode,
        pairs,
        seed,
        skill,
        minutes,
        plugin=str(plugin) if plugin else None,
    )
    names = [name.strip() for listed in only or () for name in listed.split(",")]
    job = TuningJob(setting, names, budget, tested_on, test_pairs, output)
    logging.getLogger("defilade").info("%s", job.plan)
    with workers_for(workers, scheduler) as player, showing_progress() as progress:
        tuned = job.run(player, progress)
    print_summary(tuned.test.summary, tuned.test.report)
    print(f"Learning curve: {tuned.curve}\nProfile: {tuned.profile}")
