"""`defilade tune`"""

from pathlib import Path
from typing import Annotated, Any

import typer

import defilade
from defilade.cli.experiments import options as shared
from defilade.cli.options import MAP_HELP, ForceOption, PluginOption

_START_HELP = "To begin from. By default balanced."
_AGAINST_HELP = "By default shortest. If the bots differ, one profile serves both."
_ONLY_HELP = (
    "Weights, settings or bot's numbers, or all `weights`, `pickups`, `settings` or `bot`."
    " By default all but the settings."
)
_RANGE_FORM = "NAME=LOW,HIGH"
_RANGE_HELP = "The values to try for one number. Once for each."
_TEST_HELP = "For the final test. By default the last third of the maps is kept back for it."


def tune(
    maps: Annotated[list[str], typer.Argument(metavar="MAP...", help=MAP_HELP)],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PROFILE.toml")],
    mode: shared.ModeOption = None,
    guards: shared.GuardsOption = None,
    start: Annotated[str | None, typer.Option(metavar="PROFILE", help=_START_HELP)] = None,
    against: Annotated[str | None, typer.Option(metavar="PROFILE", help=_AGAINST_HELP)] = None,
    a_bot: shared.ABotOption = None,
    b_bot: shared.BBotOption = None,
    a_command: shared.ACommandOption = None,
    b_command: shared.BCommandOption = None,
    set: shared.SetOption = None,
    only: Annotated[list[str] | None, typer.Option(metavar="NAME,...", help=_ONLY_HELP)] = None,
    ranges: Annotated[
        list[str] | None, typer.Option("--range", metavar=_RANGE_FORM, help=_RANGE_HELP)
    ] = None,
    budget: Annotated[int, typer.Option(min=1, help="Matches, before the final test.")] = 2400,
    pairs: Annotated[int, typer.Option(min=1, help="For each candidate and map.")] = 1,
    seed: shared.SeedOption = None,
    test_maps: Annotated[
        list[str] | None, typer.Option("--test-map", metavar="MAP", help=_TEST_HELP)
    ] = None,
    test_pairs: Annotated[int, typer.Option(min=1, help="For each map of the final test.")] = 50,
    skill: shared.SkillOption = None,
    minutes: shared.MinutesOption = None,
    plugin: PluginOption = None,
    events: shared.EventsOption = None,
    think_seconds: shared.ThinkSecondsOption = None,
    resume: shared.ResumeOption = False,
    force: ForceOption = False,
    workers: shared.WorkersOption = None,
    scheduler: shared.SchedulerOption = None,
) -> None:
    """Tune a profile or a bot by CMA-ES in the arena, and test it on maps that it has not seen."""
    options = shared.given_options(locals(), "only", "ranges")
    names = [name.strip() for listed in only or () for name in listed.split(",")]
    result = defilade.tune(only=names, ranges=_parse_ranges(ranges or []), **options)
    print(f"{result}\n\nReport: {result.test.report}")
    print(f"Learning curve: {result.curve_file}\nProfile: {result.profile_file}")


def _parse_ranges(texts: list[str]) -> dict[str, Any]:
    ranges = {}
    for text in texts:
        name, ends = shared.split_assignment(text, f"{_RANGE_FORM}, such as cover=0,8")
        if name in ranges:
            raise defilade.DefiladeError("bad_value", f"`{name}` is given twice.")
        ranges[name] = tuple(map(shared.parse_value, ends.split(",")))
    return ranges
