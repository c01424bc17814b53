"""`defilade sweep`"""

from pathlib import Path
from typing import Annotated

import typer

import defilade
from defilade.cli.experiments import options as shared
from defilade.cli.options import ControlPortOption, JsonOption, PasswordOption, PluginOption
from defilade.cli.terminal import print_json

_FORM = "NAME=VALUE,..."
_VARY_HELP = "A weight, setting or bot's number of A's, and the values to try."


def sweep(
    maps: shared.MapsArgument,
    vary: Annotated[str, typer.Option(metavar=_FORM, help=_VARY_HELP)],
    a: shared.AOption = None,
    b: shared.BOption = None,
    a_bot: shared.ABotOption = None,
    b_bot: shared.BBotOption = None,
    a_command: shared.ACommandOption = None,
    b_command: shared.BCommandOption = None,
    lock_step: shared.LockStepOption = None,
    set: shared.SetOption = None,
    mode: shared.ModeOption = None,
    guards: shared.GuardsOption = None,
    pairs: shared.PairsOption = None,
    seed: shared.SeedOption = None,
    skill: shared.SkillOption = None,
    minutes: shared.MinutesOption = None,
    plugin: PluginOption = None,
    events: shared.EventsOption = None,
    replay: shared.ReplayOption = None,
    think_seconds: shared.ThinkSecondsOption = None,
    out: shared.OutOption = Path("defilade-sweep"),
    resume: shared.ResumeOption = False,
    as_json: JsonOption = False,
    workers: shared.WorkersOption = None,
    scheduler: shared.SchedulerOption = None,
    server: shared.MatchServerOption = None,
    control_port: ControlPortOption = None,
    password: PasswordOption = None,
    game_speed: shared.GameSpeedOption = 1.0,
    yes: shared.YesOption = False,
) -> None:
    """Play A against B with each value of one number, and plot the scores."""
    options = shared.given_options(locals(), "as_json", "vary")
    name, listed = shared.split_assignment(vary, f"{_FORM}, such as cover=0,1,4")
    values = [shared.parse_value(text) for text in listed.split(",")]
    result = defilade.sweep(name=name, values=values, **options)
    if as_json:
        print_json({"table": result.table, "differences": result.differences})
    else:
        print(f"{result}\n\nPlot: {result.plot_file}")
