"""Arguments that several commands share."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from defilade.base.errors import DefiladeError
from defilade.base.output.output_file import OutputFile
from defilade.ut2004.game import Vector

MAP_HELP = "A .tacmap file, or a built-in map such as DM-Cloisters or CTF-Bastions."
PROFILE_HELP = "A TOML file, or shortest, balanced, cautious or aggressive."
BOT_HELP = "FILE.py, FILE.py:Class, stock, or reference, which is the default."

MapArgument = Annotated[str, typer.Argument(metavar="MAP", help=MAP_HELP, show_default=False)]
ProfileOption = Annotated[str, typer.Option("--profile", metavar="PROFILE", help=PROFILE_HELP)]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
ServerOption = Annotated[str, typer.Option("--server", metavar="HOST[:PORT]", help="The bot port.")]
ControlPortOption = Annotated[
    int | None, typer.Option("--control-port", min=1, max=65535, help="By default the next port.")
]
PasswordOption = Annotated[str | None, typer.Option("--password", help="The server's.")]
_VIEW_HELP = "Show it in a browser, at this port of this machine. 0 picks one."
ViewOption = Annotated[
    int | None, typer.Option("--view", metavar="PORT", min=0, max=65535, help=_VIEW_HELP)
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace an output file that exists.")]
PluginOption = Annotated[
    Path | None,
    typer.Option("--plugin", metavar="FILE.py", help="Your own terms and profiles."),
]


def output_writer(path: Path, context: typer.Context) -> Callable[[Callable[[Path], object]], None]:
    """Refuses now a file that the command may not replace. Returns a function that writes it."""
    arguments = {name: value for name, value in context.params.items() if name != "force"}
    output = OutputFile(path, str(context.command.name), force=context.params["force"])
    return partial(output.write, arguments=sorted(arguments.items()))


def parse_ball(text: str) -> tuple[str | Vector, float]:
    """Returns the place and the radius in `PLACE:RADIUS`."""
    place, _, radius = text.rpartition(":")
    try:
        return parse_place(place or "0"), float(radius)
    except (ValueError, DefiladeError):
        message = f"{text!r} is not of the form PLACE:RADIUS, such as 0,0,44:300."
        raise DefiladeError("bad_value", message) from None


def parse_place(text: str) -> str | Vector:
    """Returns a waypoint id, or `x,y,z`."""
    words = re.split(r"[\s,;]+", text.strip("()[] "))
    if len(words) == 1 and not re.fullmatch(r"[-+.\d]+", text):
        return text
    try:
        x, y, z = map(float, words)
    except ValueError:
        message = f"{text!r} is not a waypoint id or a position such as 2240,-546,14."
        raise DefiladeError("bad_position", message) from None
    return x, y, z
