"""Gathers what a set of files says about one level. Each is recognised by its content."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from defilade.base.arrays import Doubles
from defilade.base.errors import DefiladeError
from defilade.offline_analysis.generator.catalog import built_in_level
from defilade.offline_analysis.sources.level_folder import map_in_game, sources_in
from defilade.offline_analysis.sources.mending import check_mesh_fits, mended
from defilade.offline_analysis.sources.readers.handshake import levels_in, read_handshake
from defilade.offline_analysis.sources.readers.obj import read_obj
from defilade.offline_analysis.sources.readers.recording import Wound, read_wounds
from defilade.offline_analysis.sources.readers.trace import read_trace
from defilade.offline_analysis.sources.readers.ut2.level import read_ut2
from defilade.offline_analysis.sources.readers.visibility_matrix import (
    VisibilityMatrix,
    read_matrix,
)
from defilade.offline_analysis.sources.source_kinds import SourceKind, kinds_of
from defilade.planner.maps.collision.geometry import Geometry
from defilade.planner.maps.collision.hazards import Hazards
from defilade.planner.maps.comparison import check_same_level
from defilade.planner.maps.graph import Graph
from defilade.ut2004.game import Vector

_Files = dict[SourceKind, list[Path]]
_WITH_A_GRAPH = (SourceKind.MAP, SourceKind.HANDSHAKE, SourceKind.RECORDED_HANDSHAKE)


@dataclass
class Sources:
    graph: Graph | None = None
    geometry: Geometry | None = None
    matrix: VisibilityMatrix | None = None
    traces: dict[str, Doubles] = field(default_factory=dict)
    wounds: dict[str, list[Wound]] = field(default_factory=dict)
    origin: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    hazards: Hazards = field(default_factory=Hazards)
    missing_packages: str = ""
    """A message that names the packages missing from `geometry`, or nothing."""
    missing_at: list[Vector] = field(default_factory=list)
    """Where the solid actors from those packages are."""
    why_no_graph: str = "No source has waypoints."

    def add_graph(self, graph: Graph, source: str) -> None:
        """Keeps the first graph, and checks that any other is of the same level."""
        if self.graph is None:
            self.graph, self.origin["graph"] = graph, source
        else:
            check_same_level(self.graph, graph, source)

    def add_geometry(self, geometry: Geometry, source: str) -> None:
        if self.geometry is not None:
            message = f"{self.origin['geometry']} and {source} both hold geometry. Give one."
            raise DefiladeError("mismatched_sources", message)
        self.geometry, self.origin["geometry"] = geometry, source


def read_sources(
    paths: Sequence[Path], traces: Sequence[Path] = (), game_folder: Path | None = None
) -> Sources:
    """Returns what the files, folders or built-in maps say of a level. Repeats count once."""
    sources = Sources()
    on_disk = []
    for path in dict.fromkeys((*paths, *traces)):
        if not path.is_file() and (built := built_in_level(str(path))):
            sources.add_graph(built[0], "built in")
            sources.add_geometry(built[1], "built in")
        else:
            on_disk.append(path)
    files = _by_kind(on_disk, traces)
    if len(files[SourceKind.MATRIX]) > 1:
        raise DefiladeError("mismatched_sources", "Two sources are visibility matrices. Give one.")
    for path in files[SourceKind.MATRIX]:
        sources.matrix = read_matrix(path)
    folders = [path for path in on_disk if path.is_dir() and path not in traces]
    if folders and not sources.graph and not any(files[kind] for kind in _WITH_A_GRAPH):
        _look_in_the_game(sources, files, folders[0], game_folder)
    _read_graphs(sources, files, game_folder)
    _read_meshes(sources, files)
    for path in files[SourceKind.MATRIX]:
        sources.origin["sight"] = path.name
    sources.traces = {str(path): read_trace(path) for path in files[SourceKind.TRACE]}
    sources.wounds = {str(path): read_wounds(path) for path in files[SourceKind.RECORDING]}
    return sources


def _by_kind(paths: Sequence[Path], traces: Sequence[Path]) -> _Files:
    kinds: dict[Path, list[SourceKind]] = {}
    for path in paths:
        if path.is_dir():
            kinds |= sources_in(path)
        else:
            kinds[path] = kinds_of(path, is_trace=path in traces)
    files: _Files = defaultdict(list)
    for path in {path.resolve(): path for path in kinds}.values():
        for kind in kinds[path]:
            files[kind].append(path)
    return files


def _look_in_the_game(
    sources: Sources, files: _Files, folder: Path, game_folder: Path | None
) -> None:
    """Adds the game's `.ut2` for a folder that has no graph, or else notes what is lacking."""
    level = folder.resolve().name
    if sources.matrix:
        level = sources.matrix.map_name
    elif meshes := files[SourceKind.MESH]:
        level = meshes[0].stem
    if game_folder and (path := map_in_game(game_folder, level)):
        files[SourceKind.MAP].append(path)
    elif game_folder:
        sources.why_no_graph = f"{folder} has no waypoints, and {game_folder} no Maps/{level}.ut2."
    else:
        sources.why_no_graph = (
            f"{folder} has no waypoints, and no --game-dir with {level}.ut2 is given."
        )


def _read_graphs(sources: Sources, files: _Files, game_folder: Path | None) -> None:
    for path in files[SourceKind.MAP]:
        level = read_ut2(path, game_folder)
        sources.add_graph(level.graph, path.name)
        sources.add_geometry(level.geometry, path.name)
        sources.warnings += level.warnings
        sources.hazards = level.hazards
        sources.missing_packages = level.missing_packages
        sources.missing_at = level.missing_at
    for path in files[SourceKind.HANDSHAKE]:
        sources.add_graph(read_handshake(path), path.name)
    for path in files[SourceKind.RECORDED_HANDSHAKE]:
        known = sources.graph.name if sources.graph else None
        if known is None or known.lower() in levels_in(path):
            sources.add_graph(read_handshake(path, known), path.name)


def _read_meshes(sources: Sources, files: _Files) -> None:
    for index, path in enumerate(files[SourceKind.MESH]):
        mesh = read_obj(path, files[SourceKind.MESH_SIDE_FILE])
        if index == 0 and files[SourceKind.MAP] and sources.geometry:
            check_mesh_fits(sources.geometry, mesh, sources.origin["geometry"], path.name)
            # The mesh also has surfaces that stop nothing, so use it only if packages are missing.
            if sources.missing_packages:
                sources.geometry = mended(sources.geometry, mesh)
                sources.origin["geometry"] += f", mended with {path.name}"
                sources.missing_packages = ""
                sources.missing_at = []
        else:
            sources.add_geometry(mesh, path.name)
