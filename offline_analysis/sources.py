"""Gathers what a set of files says about one level. Each is recognised by its content."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from offline_analysis.generator.catalog import built_in_level
from offline_analysis.readers.handshake import (
    has_waypoints,
    levels_in,
    looks_like_handshake,
    read_handshake,
)
from offline_analysis.readers.obj import looks_like_obj, numbers_in, read_obj
from offline_analysis.readers.recording import Wound, looks_like_recording, read_wounds
from offline_analysis.readers.trace import looks_like_trace, read_trace
from offline_analysis.readers.ut2.level import read_ut2
from offline_analysis.readers.ut2.package import MAGIC
from offline_analysis.readers.visibility_matrix import JAVA_MAGIC, VisibilityMatrix, read_matrix
from planner.arrays import Doubles
from planner.errors import DefiladeError
from planner.files import decode_text, read_bytes
from planner.maps.comparison import check_same_level
from planner.maps.geometry import Geometry
from planner.maps.graph import Graph
from planner.maps.hazards import Hazards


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

    def add_graph(self, graph: Graph, source: str) -> None:
        """The first is kept, and any other must be of the same level."""
        if self.graph is None:
            self.graph, self.origin["graph"] = graph, source
        else:
            check_same_level(self.graph, graph, source)

    def add_geometry(self, geometry: Geometry, source: str) -> None:
        if self.geometry is not None:
            message = f"{self.origin['geometry']} and {source} both hold geometry. Give one."
            raise DefiladeError("mismatched_sources", message)
        self.geometry, self.origin["geometry"] = geometry, source


class _Kind(StrEnum):
    MAP = ".ut2 map"
    HANDSHAKE = "GameBots handshake"
    RECORDING = "GameBots recording"
    RECORDED_HANDSHAKE = "handshake inside a recording"
    MATRIX = "visibility matrix"
    MESH = "mesh"
    MESH_SIDE_FILE = ".scale or .centre file"
    TRACE = "movement trace"


def read_sources(
    paths: Sequence[Path], traces: Sequence[Path] = (), game_folder: Path | None = None
) -> Sources:
    """`paths` may name a built-in map too. A file that is given twice counts once."""
    sources = Sources()
    files: dict[_Kind, list[Path]] = defaultdict(list)
    for path in {path.resolve(): path for path in (*paths, *traces)}.values():
        if not path.is_file() and (built := built_in_level(str(path))):
            sources.add_graph(built[0], "built in")
            sources.add_geometry(built[1], "built in")
        else:
            for kind in _kinds_of(path, is_trace=path in traces):
                files[kind].append(path)
    for path in files[_Kind.MAP]:
        level = read_ut2(path, game_folder)
        sources.add_graph(level.graph, path.name)
        sources.add_geometry(level.geometry, path.name)
        sources.warnings += level.warnings
        sources.hazards = level.hazards
    for path in files[_Kind.HANDSHAKE]:
        sources.add_graph(read_handshake(path), path.name)
    for path in files[_Kind.RECORDED_HANDSHAKE]:
        known = sources.graph.name if sources.graph else None
        if known is None or known.lower() in levels_in(path):
            sources.add_graph(read_handshake(path, known), path.name)
    for path in files[_Kind.MESH]:
        sources.add_geometry(read_obj(path, files[_Kind.MESH_SIDE_FILE]), path.name)
    if len(files[_Kind.MATRIX]) > 1:
        raise DefiladeError("mismatched_sources", "Two sources are visibility matrices. Give one.")
    for path in files[_Kind.MATRIX]:
        sources.matrix, sources.origin["sight"] = read_matrix(path), path.name
    sources.traces = {str(path): read_trace(path) for path in files[_Kind.TRACE]}
    sources.wounds = {str(path): read_wounds(path) for path in files[_Kind.RECORDING]}
    return sources


def _kinds_of(path: Path, *, is_trace: bool) -> list[_Kind]:
    data = read_bytes(path)
    if data.startswith(MAGIC):
        return [_Kind.MAP]
    if data.startswith(JAVA_MAGIC):
        return [_Kind.MATRIX]
    text = decode_text(data)
    if looks_like_recording(text):
        return (
            [_Kind.RECORDING, _Kind.RECORDED_HANDSHAKE]
            if has_waypoints(text)
            else [_Kind.RECORDING]
        )
    if looks_like_handshake(text):
        return [_Kind.HANDSHAKE]
    if looks_like_obj(text):
        return [_Kind.MESH]
    if is_trace or looks_like_trace(text):
        return [_Kind.TRACE]
    if numbers_in(text):
        return [_Kind.MESH_SIDE_FILE]
    if not text.strip():
        raise DefiladeError("unknown_source", f"{path} is empty.")
    advice = " Unpack it with `ucc decompress`." if path.suffix.lower() == ".uz2" else ""
    kinds = "a .ut2 map, a GameBots handshake or recording, a visibility matrix, a mesh or a trace"
    raise DefiladeError("unknown_source", f"{path} is not {kinds}.{advice}")
