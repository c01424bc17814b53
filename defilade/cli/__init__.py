"""The command line. Each command imports what it needs when it runs, so that help is instant."""

import io
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from defilade import __version__
from defilade.base.errors import DefiladeError
from defilade.cli import analyze, arena, bot, demo, doctor, inspect, profile, serve
from defilade.cli.planning import plan
from defilade.cli.studies import commands, fit
from defilade.cli.terminal import log_to_terminal
from defilade.provenance import typed_arguments

_INTERRUPTED = 130


class _Command(TyperCommand):
    """Refuses an option that takes one value and is given twice. The parser would keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option in given:
            takes_one = isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
            if takes_one and given.count(option) > 1:
                raise DefiladeError("bad_value", f"{option.opts[0]} is given twice. Give it once.")
        return super().parse_args(ctx, args)


app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    demo.demo,
    analyze.analyze,
    inspect.inspect,
    plan.plan,
    serve.serve,
    bot.bot,
    doctor.doctor,
    arena.arena,
    commands.match,
    commands.sweep,
    commands.round_robin,
    commands.tune,
    fit.fit,
    profile.profile,
):
    app.command(cls=_Command)(command)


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
    words = sys.argv[1:] if arguments is None else arguments
    typed = typed_arguments.set(words)
    try:
        app(plan.spread_goals(words), "defilade")
    except (DefiladeError, OSError, MemoryError) as error:
        # The last two are the machine's faults, such as a full disk under a library's cache.
        print(f"Error: {str(error) or 'Out of memory.'}", file=sys.stderr)
        sys.exit(2)
    except SystemExit as leaving:
        if leaving.code == _INTERRUPTED:
            print("Interrupted.", file=sys.stderr)
        raise
    finally:
        typed_arguments.reset(typed)
