"""`defilade match`, `sweep`, `round-robin` and `tune`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import defilade
from defilade.cli.options import JsonOption
from defilade.cli.studies.declared import MapsArgument, parse_assignments, with_options
from defilade.cli.terminal import print_json

_VARY_FORM = "NAME=VALUE,..."
_VARY_HELP = "A weight, setting or bot's number of A's, and the values to try."
_ENTRANT_HELP = "A PROFILE, a BOT, or BOT@PROFILE. Once for each."


@with_options
def match(maps: MapsArgument, as_json: JsonOption = False, **options: Any) -> None:
    """Play pairs of matches between two profiles or bots, and report which does better."""
    result = defilade.match(maps, **{"out": "defilade-match"} | options)
    if as_json:
        print_json(result.summary)
        return
    print(f"{result}\n\nReport: {result.report}")
    if paths := list(result.replays.values()):
        print(f"Replay: {paths[0]}" if len(paths) == 1 else f"Replays: {paths[0].parent}")


@with_options
def sweep(
    maps: MapsArgument,
    vary: Annotated[str, typer.Option(metavar=_VARY_FORM, help=_VARY_HELP)],
    as_json: JsonOption = False,
    **options: Any,
) -> None:
    """Play A against B with each value of one number, and plot the scores."""
    ((name, values),) = parse_assignments([vary], _VARY_FORM).items()
    result = defilade.sweep(maps, name, values, **{"out": "defilade-sweep"} | options)
    if as_json:
        print_json({"table": result.table, "differences": result.differences})
    else:
        print(f"{result}\n\nPlot: {result.plot_file}\nReport: {result.report}")


@with_options
def round_robin(
    maps: MapsArgument,
    entrants: Annotated[
        list[str], typer.Option("--entrant", "-e", metavar="ENTRANT", help=_ENTRANT_HELP)
    ],
    as_json: JsonOption = False,
    **options: Any,
) -> None:
    """Play each of several profiles or bots against every other, and rank them."""
    result = defilade.round_robin(maps, entrants, **{"out": "defilade-round-robin"} | options)
    if as_json:
        print_json({"table": result.table, "pairings": result.pairings})
    else:
        print(f"{result}\n\nPlot: {result.plot_file}\nReport: {result.report}")


@with_options
def tune(
    maps: MapsArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PROFILE.toml")],
    **options: Any,
) -> None:
    """Tune a profile or a bot by CMA-ES in the arena, and test it on maps that it has not seen."""
    names = [name.strip() for text in options.pop("only", ()) for name in text.split(",")]
    result = defilade.tune(maps, output=output, only=names, **options)
    print(f"{result}\n\nReport: {result.test.report}")
    print(f"Learning curve: {result.curve_file}\nProfile: {result.profile_file}")
