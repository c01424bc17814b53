"""Arguments that the commands for experiments share. One that is not given is None."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from defilade.arena.rules.modes import Mode
from defilade.base.errors import DefiladeError
from defilade.cli.options import BOT_HELP, MAP_HELP, PROFILE_HELP
from defilade.experiments.setup.experiment import Experiment, read_experiment
from defilade.experiments.setup.guards import Guards
from defilade.experiments.user_code.bot_command import CommandInFile

_USUAL = Experiment()
_CODE = ("a_bot", "b_bot", "a_command", "b_command", "plugin")
_SERVER = "On a server"
_COMMAND_HELP = "Starts an outside bot for each of A's seats. It may hold {port}, {team} and more."
_SET_HELP = "A weight, setting or bot's number for A, or for B as b.NAME. Once for each."


def setting(name: str, text: str = "", **more: Any) -> Any:
    """It is None unless given, so that an experiment's file can hold it."""
    flag, usual = f"--{name.replace('_', '-')}", getattr(_USUAL, name)
    flags = f"{flag}/--no-{flag[2:]}" if isinstance(usual, bool) else flag
    return typer.Option(flags, help=text, show_default=str(usual) if usual else False, **more)


MapsArgument = Annotated[
    list[str],
    typer.Argument(metavar="MAP...", help=f"{MAP_HELP} An experiment's .toml may come first."),
]
AOption = Annotated[
    str | None, setting("a", f"{PROFILE_HELP} By default balanced.", metavar="PROFILE")
]
BOption = Annotated[
    str | None,
    setting(
        "b", "By default shortest. If the bots differ, one profile serves both.", metavar="PROFILE"
    ),
]
ABotOption = Annotated[str | None, setting("a_bot", BOT_HELP, metavar="BOT")]
BBotOption = Annotated[str | None, setting("b_bot", "Its opponent.", metavar="BOT")]
ACommandOption = Annotated[str | None, setting("a_command", _COMMAND_HELP, metavar="CMD")]
BCommandOption = Annotated[str | None, setting("b_command", "The same for B.", metavar="CMD")]
LockStepOption = Annotated[
    bool | None, setting("lock_step", "Wait for outside bots, or else run at --game-speed.")
]
SetOption = Annotated[list[str] | None, setting("set", _SET_HELP, metavar="NAME=VALUE")]
ModeOption = Annotated[Mode | None, setting("mode", case_sensitive=False)]
GuardsOption = Annotated[
    Guards | None,
    setting(
        "guards", "In extraction, whether the runner is told of the guards.", case_sensitive=False
    ),
]
PairsOption = Annotated[int | None, setting("pairs", "For each map. By default 20.")]
SeedOption = Annotated[int | None, setting("seed")]
SkillOption = Annotated[float | None, setting("skill", "Above 0, and at most 7.")]
MinutesOption = Annotated[float | None, setting("minutes", "Of a match.")]
EventsOption = Annotated[
    bool | None, setting("events", "Also list kills, damage, pickups and flags.")
]
ThinkSecondsOption = Annotated[
    float | None, setting("think_seconds", "A bot's turn that takes longer ends its match.")
]
_REPLAY_HELP = (
    "Matches' numbers such as 3,7, or lost, all, none, or first, which is one on each map."
)
ReplayOption = Annotated[str | None, typer.Option("--replay", metavar="WHICH", help=_REPLAY_HELP)]
OutOption = Annotated[
    Path, typer.Option("--out", metavar="DIR", help="For the results of one run.")
]
ResumeOption = Annotated[
    bool, typer.Option("--resume", help="Reuse finished matches, since your code is unchanged.")
]
WorkersOption = Annotated[
    int | None, typer.Option("--workers", min=1, help="Processes. By default one for each core.")
]
SchedulerOption = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
]
MatchServerOption = Annotated[
    str | None,
    typer.Option("--server", metavar="HOST[:PORT]", rich_help_panel=_SERVER, help="The bot port."),
]
GameSpeedOption = Annotated[
    float, typer.Option("--game-speed", min=0.1, max=50, rich_help_panel=_SERVER)
]
YesOption = Annotated[
    bool, typer.Option("--yes", rich_help_panel=_SERVER, help="Change its saved settings.")
]


def given_options(arguments: dict[str, Any], *left_out: str) -> dict[str, Any]:
    """A command's arguments as its function takes them, on top of an experiment's file."""
    given = {n: value for n, value in arguments.items() if value is not None and n not in left_out}
    if "set" in given:
        given["set"] = parse_assignments(given["set"])
    first, *rest = given["maps"]
    if not first.lower().endswith(".toml"):
        return given
    settings = msgspec.structs.asdict(read_experiment(Path(first)))
    filed = {name: value for name, value in settings.items() if value != getattr(_USUAL, name)}
    given["maps"] = rest or settings["maps"]
    if "set" in given:
        given["set"] = settings["set"] | given["set"]
    for name in _CODE:
        if name in filed and name not in given and filed[name] != "reference":
            code = filed[name].words if isinstance(filed[name], CommandInFile) else filed[name]
            logging.getLogger("defilade").info("%s runs, as its `%s`: %r", first, name, code)
    return filed | given


def parse_assignments(texts: list[str]) -> dict[str, Any]:
    values = {}
    for text in texts:
        name, value = split_assignment(text, "NAME=VALUE, such as cover=2")
        if name in values:
            raise DefiladeError("bad_value", f"`{name}` is given twice.")
        values[name] = parse_value(value)
    return values


def split_assignment(text: str, form: str) -> tuple[str, str]:
    name, _, value = map(str.strip, text.partition("="))
    if not (name and value):
        raise DefiladeError("bad_value", f"{text!r:.80} is not of the form {form}.")
    return name, value


def parse_value(text: str) -> Any:
    """A number, `true` or `false`, or else a word such as a setting's choice."""
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    word = text.strip().lower()
    return {"true": True, "false": False}.get(word, word)
