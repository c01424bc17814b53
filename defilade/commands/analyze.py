"""`defilade analyze`"""

import logging
from pathlib import Path
from typing import Annotated

import typer

from defilade.commands.terminal import showing_progress
from planner.errors import DefiladeError

_SOURCES_HELP = "A GameBots handshake, with Pogamut's visibility matrix or an OBJ mesh."


def analyze(
    sources: Annotated[list[Path], typer.Argument(metavar="SOURCE...", help=_SOURCES_HELP)],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .tacmap file to write.")],
) -> None:
    """Work out what can see what in a level, and score its waypoints."""
    from offline_analysis import analysis
    from offline_analysis.sources import read_sources
    from planner.maps.tacmap import write_tacmap

    if output.exists() and any(path.exists() and path.samefile(output) for path in sources):
        raise DefiladeError("bad_value", f"{output} is a source. Choose another output.")
    with showing_progress() as progress:
        world = analysis.analyze(read_sources(sources), progress)
    write_tacmap(world, output)
    for warning in world.warnings:
        logging.getLogger("defilade").warning(warning)
    graph = world.graph
    print(
        f"Wrote {output}: {world.name}, {len(graph.waypoints):,} waypoints,"
        f" {len(graph.links):,} usable links of {len(graph.all_links):,},"
        f" sight for {len(world.sight.points):,} points ({world.origin['sight']})."
    )
