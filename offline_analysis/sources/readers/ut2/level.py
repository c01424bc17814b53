"""A whole `.ut2` map."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from defilade.base.errors import DefiladeError
from defilade.offline_analysis.sources.readers.ut2.collision import CollisionReader
from defilade.offline_analysis.sources.readers.ut2.hazards import read_hazards
from defilade.offline_analysis.sources.readers.ut2.library import PARSE_ERRORS, Library
from defilade.offline_analysis.sources.readers.ut2.model import Model
from defilade.offline_analysis.sources.readers.ut2.navigation import (
    chained_nodes,
    find_movers,
    read_graph,
)
from defilade.offline_analysis.sources.readers.ut2.package import Export, Package
from defilade.planner.maps.collision.geometry import Geometry
from defilade.planner.maps.collision.hazards import Hazards
from defilade.planner.maps.graph import Graph
from defilade.ut2004.game import Vector

_CONFIRMED_VERSIONS = range(126, 129)


class Level(NamedTuple):
    graph: Graph
    geometry: Geometry
    warnings: list[str]
    hazards: Hazards
    missing_packages: str
    """A message that names the packages missing from `geometry`, or nothing."""
    missing_at: list[Vector]
    """Where the solid actors from those packages are."""


def read_ut2(path: Path, game_folder: Path | None = None) -> Level:
    """Returns the level in a `.ut2` file. It is named after the file, as in the game."""
    try:
        with np.errstate(all="ignore"):  # A damaged float is refused as an impossible position.
            return _read(Package(path), game_folder)
    except PARSE_ERRORS as error:
        cause = error if isinstance(error, ValueError) else "a table points outside the file"
        raise DefiladeError("bad_ut2", f"{path} is damaged or cut short: {cause}.") from error


def live_actors(package: Package) -> tuple[list[Export], Model]:
    """Returns the actors, with the `LevelInfo` first, and the model that holds the level's BSP."""
    if not (levels := package.of_class("Level")):
        raise DefiladeError("bad_ut2", f"{package.path} is an Unreal package, but not a map.")
    cursor = package.export(levels[0]).body()
    count, _ = cursor.unpack("<2i")
    actors = [package.export(ref) for _ in range(count) if (ref := cursor.compact())]
    for _ in range(4):
        cursor.string()
    for _ in range(cursor.count()):
        cursor.string()
    cursor.take(8)
    return actors, Model(package.export(cursor.compact()))


def _read(package: Package, game_folder: Path | None) -> Level:
    actors, model = live_actors(package)
    if not (nodes := chained_nodes(actors[0])):
        message = f"{package.path} has no waypoints. Build its paths in UnrealEd."
        raise DefiladeError("no_waypoints", message)
    movers = find_movers(actors, nodes)
    library = Library(package, game_folder)
    collision = CollisionReader(library)
    geometry = collision.read(model, actors, movers)
    warnings = []
    if collision.undecided:
        warnings.append(f"Meshes of unknown classes, taken as not solid: {collision.undecided}.")
    graph = read_graph(package.path.stem, actors, nodes, movers)
    spots = sum("myPickupBase" in n.properties or "markedItem" in n.properties for n in nodes)
    if empty := spots - sum(pickup.waypoint is not None for pickup in graph.pickups):
        warnings.append(f"Item spots whose item the map does not name: {empty}.")
    if package.version not in _CONFIRMED_VERSIONS:
        warnings.append(
            f"The map has package version {package.version}. Only 126 to 128 are confirmed."
        )
    missing = _missing_packages(collision.unavailable, library)
    return Level(
        graph, geometry, warnings, read_hazards(model, actors), missing, collision.left_out_at
    )


def _missing_packages(unavailable: Counter[str], library: Library) -> str:
    if not unavailable:
        return ""
    listed = "; ".join(f"{what}, actors affected: {n}" for what, n in unavailable.most_common())
    return f"Packages: {listed}. {library.advice()}".rstrip()
