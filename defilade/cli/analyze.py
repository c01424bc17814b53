"""`defilade analyze`"""

import logging
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from defilade.cli.options import ForceOption, output_writer
from defilade.cli.terminal import showing_progress

if TYPE_CHECKING:
    from defilade.planner.maps.tactical_map import TacticalMap

_SOURCES_HELP = (
    "A .ut2 map or a GameBots handshake, with any visibility matrix or OBJ mesh;"
    " or a folder that holds one level's files."
)
_TRACES_HELP = "A player's movement, or a GameBots recording. Once for each file."
_MATCHES_HELP = "Learn `danger` from the matches in this folder. Once for each folder."


def analyze(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .tacmap file to write.")],
    sources: Annotated[
        list[Path] | None, typer.Argument(metavar="SOURCE...", help=_SOURCES_HELP)
    ] = None,
    game_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="UT2004's folder, for maps and meshes.")
    ] = None,
    server: Annotated[
        str | None, typer.Option(metavar="HOST[:PORT]", help="A running server's control port.")
    ] = None,
    password: Annotated[str | None, typer.Option(help="The server's.")] = None,
    waypoints_only: Annotated[
        bool, typer.Option("--waypoints-only", help="Skip the points along links: 50 times faster.")
    ] = False,
    traces: Annotated[list[Path] | None, typer.Option(metavar="FILE", help=_TRACES_HELP)] = None,
    matches: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help=_MATCHES_HELP, exists=True)
    ] = None,
    add_ways: Annotated[
        bool, typer.Option("--add-ways", help="Add the ways that players take as links.")
    ] = False,
    traffic_exponent: Annotated[float, typer.Option(help="How much a player's vote counts.")] = 0.5,
    shortcuts: Annotated[
        bool, typer.Option(help="Add straight walks between waypoints, where there is geometry.")
    ] = True,
    force: ForceOption = False,
) -> None:
    """Work out what can see what in a level, and score its waypoints."""
    from defilade.bridge.network.connection import CONTROL_PORT, Address
    from defilade.bridge.network.control import ControlClient
    from defilade.offline_analysis import analysis
    from defilade.offline_analysis.sources.sources import read_sources
    from defilade.planner.maps.tacmap import write_tacmap

    write = output_writer(output, context)
    options = analysis.AnalysisOptions(waypoints_only, add_ways, traffic_exponent, shortcuts)
    with showing_progress() as progress:
        progress("Reading", 0, 1)
        found = read_sources(sources or (), traces or (), game_dir)
        progress("Reading", 1, 1)
        control = ControlClient(Address.parse(server, CONTROL_PORT), password) if server else None
        with control or nullcontext():
            world = analysis.analyze(found, progress, options, control)
    if matches:
        world = _with_matches(world, matches)
    write(partial(write_tacmap, world))
    for warning in world.warnings:
        logging.getLogger("defilade").warning(warning)
    graph = world.without_shortcuts.graph
    print(
        f"Wrote {output}: {world.name}, {len(graph.waypoints):,} waypoints,"
        f" {len(graph.links):,} usable links of {len(graph.all_links):,},"
        f" {len(world.graph.shortcuts):,} shortcuts,"
        f" sight for {len(world.sight.points):,} points ({world.origin['sight']})."
    )
    if world.missing_ways:
        count = len(world.missing_ways)
        print(f"Ways that players take and the graph lacks: {count}. `inspect` lists them.")


def _with_matches(world: "TacticalMap", folders: list[Path]) -> "TacticalMap":
    from defilade.experiments.studies.casualties import read_casualties
    from defilade.offline_analysis.scores.from_wounds import with_casualties

    return with_casualties(world, read_casualties(folders, world.graph))
