"""The command line. Each command imports what it needs when it runs, so that help is instant."""

import io
import sys
from typing import Annotated

import typer

from defilade import __version__
from defilade.commands import (
    analyze,
    arena,
    bot,
    demo,
    doctor,
    inspect,
    match,
    plan,
    profile,
    serve,
    tune,
)
from defilade.commands.terminal import log_to_terminal
from planner.errors import DefiladeError

_INTERRUPTED = 130

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(demo.demo)
app.command()(analyze.analyze)
app.command()(inspect.inspect)
app.command()(plan.plan)
app.command()(serve.serve)
app.command()(bot.bot)
app.command()(doctor.doctor)
app.command()(arena.arena)
app.command()(match.match)
app.command()(tune.tune)
app.command()(profile.profile)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"defilade {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Tactical pathfinding for Unreal Tournament 2004 bots."""


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows has a narrow code page, and a reader should not wait for a buffer.
            stream.reconfigure(errors="replace", line_buffering=True)
    log_to_terminal()
    try:
        app(plan.spread_goals(sys.argv[1:] if arguments is None else arguments), "defilade")
    except (DefiladeError, OSError, MemoryError) as error:
        # The last two are the machine's faults, such as a full disk under a library's cache.
        print(f"Error: {str(error) or 'Out of memory.'}", file=sys.stderr)
        sys.exit(2)
    except SystemExit as leaving:
        if leaving.code == _INTERRUPTED:
            print("Interrupted.", file=sys.stderr)
        raise
