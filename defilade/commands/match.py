"""`defilade match`"""

import logging
import sys
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import typer

from arena.rules.modes import Mode
from defilade.commands.options import (
    MAP_HELP,
    PROFILE_HELP,
    ControlPortOption,
    JsonOption,
    PasswordOption,
    PluginOption,
    SchedulerOption,
    WorkersOption,
)
from defilade.commands.terminal import print_json, showing_progress
from experiments.experiment import Experiment, read_experiment
from planner.errors import DefiladeError
from planner.limits import check_amount

if TYPE_CHECKING:
    from experiments.workers import Player

_USUAL = Experiment()
_SERVER = "On a server"


def _setting(name: str, text: str = "", **more: Any) -> Any:
    """It is None unless given, so that an experiment's file can hold it."""
    flag, usual = f"--{name.replace('_', '-')}", getattr(_USUAL, name)
    flags = f"{flag}/--no-{name}" if usual is False else flag
    return typer.Option(flags, help=text, show_default=str(usual) if usual else False, **more)


def match(
    maps: Annotated[
        list[str],
        typer.Argument(metavar="MAP...", help=f"{MAP_HELP} An experiment's .toml may come first."),
    ],
    a: Annotated[str | None, _setting("a", PROFILE_HELP, metavar="PROFILE")] = None,
    b: Annotated[str | None, _setting("b", "Its opponent.", metavar="PROFILE")] = None,
    mode: Annotated[Mode | None, _setting("mode", case_sensitive=False)] = None,
    pairs: Annotated[
        int | None, _setting("pairs", "For each map: 20, or at most 500 with --sprt.")
    ] = None,
    seed: Annotated[int | None, _setting("seed")] = None,
    skill: Annotated[float | None, _setting("skill", "Above 0, and at most 7.")] = None,
    minutes: Annotated[float | None, _setting("minutes", "Of a match.")] = None,
    sprt: Annotated[bool | None, _setting("sprt", "Stop once it is clear if A is better.")] = None,
    sprt_score: Annotated[float | None, _setting("sprt_score", "What counts as better.")] = None,
    min_pairs: Annotated[int | None, _setting("min_pairs", "For each map, with --sprt.")] = None,
    ablate: Annotated[bool | None, _setting("ablate", "Also play A without each term.")] = None,
    plugin: PluginOption = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A run resumes from it.")] = Path(
        "defilade-match"
    ),
    as_json: JsonOption = False,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    server: Annotated[
        str | None,
        typer.Option(metavar="HOST[:PORT]", rich_help_panel=_SERVER, help="The bot port."),
    ] = None,
    control_port: ControlPortOption = None,
    password: PasswordOption = None,
    game_speed: Annotated[float, typer.Option(min=0.1, max=50, rich_help_panel=_SERVER)] = 1.0,
    yes: Annotated[
        bool, typer.Option("--yes", rich_help_panel=_SERVER, help="Change its saved settings.")
    ] = False,
) -> None:
    """Play pairs of matches between two profiles, and report which does better."""
    given = {name: value for name, value in locals().items() if name in _USUAL.__struct_fields__}
    from bridge.connection import BOT_PORT, Address
    from defilade.commands.match_output import print_summary
    from experiments.running import run_experiment
    from experiments.series_setup import series_of
    from experiments.workers import workers_for

    check_amount("--game-speed", game_speed)
    address = Address.parse(server, BOT_PORT) if server else None
    every_series = series_of(_experiment(given), str(address) if address else None, game_speed)
    players: AbstractContextManager[Player]
    if address is None:
        if control_port or password or game_speed != 1:
            message = "--control-port, --password and --game-speed need --server."
            raise DefiladeError("bad_value", message)
        players = workers_for(workers, scheduler)
    elif workers or scheduler:
        raise DefiladeError("bad_value", "A server plays one match at a time, with no workers.")
    else:
        from experiments.play.on_server import ServerPlayer

        confirm = partial(_confirm, is_agreed=yes)
        players = nullcontext(
            ServerPlayer(address, address.control(control_port), password, confirm)
        )
    with players as player, showing_progress() as progress:
        summary, report = run_experiment(every_series, out, player, progress)
    if as_json:
        print_json(summary)
    else:
        print_summary(summary, report)


def _experiment(given: dict[str, Any]) -> Experiment:
    """What is on the command line overrides the file."""
    first, *rest = given["maps"]
    experiment = _USUAL
    if first.lower().endswith(".toml"):
        experiment, given["maps"] = read_experiment(Path(first)), rest or None
    given["plugin"] = given["plugin"] and str(given["plugin"])
    given = {name: value for name, value in given.items() if value is not None}
    experiment = msgspec.structs.replace(experiment, **given)
    if not experiment.sprt and given.keys() & {"sprt_score", "min_pairs"}:
        raise DefiladeError("bad_value", "--sprt-score and --min-pairs need --sprt.")
    return experiment


def _confirm(change: str, *, is_agreed: bool) -> None:
    logging.getLogger("defilade").warning("%s", change)
    if not (is_agreed or (sys.stdin.isatty() and typer.confirm("Go on?", err=True))):
        raise DefiladeError("not_confirmed", "It was not changed. Give --yes to allow that.")
