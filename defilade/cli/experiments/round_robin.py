"""`defilade round-robin`"""

from pathlib import Path
from typing import Annotated

import typer

import defilade
from defilade.cli.experiments import options as shared
from defilade.cli.options import ControlPortOption, JsonOption, PasswordOption, PluginOption
from defilade.cli.terminal import print_json

_ENTRANT_HELP = "A PROFILE, a BOT, or BOT@PROFILE. Once for each."


def round_robin(
    maps: shared.MapsArgument,
    entrants: Annotated[
        list[str], typer.Option("--entrant", "-e", metavar="ENTRANT", help=_ENTRANT_HELP)
    ],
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
    out: shared.OutOption = Path("defilade-round-robin"),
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
    """Play each of several profiles or bots against each other one, and rank them."""
    result = defilade.round_robin(**shared.given_options(locals(), "as_json"))
    if as_json:
        print_json({"table": result.table, "pairings": result.pairings})
    else:
        print(f"{result}\n\nPlot: {result.plot_file}")
