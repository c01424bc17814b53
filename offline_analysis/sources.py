"""Gathers what a set of files says about one level. Each is recognised by its content."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from offline_analysis.generator.catalog import built_in_level
from offline_analysis.readers.handshake import looks_like_handshake, read_handshake
from offline_analysis.readers.obj import looks_like_obj, numbers_in, read_obj
from offline_analysis.readers.visibility_matrix import JAVA_MAGIC, VisibilityMatrix, read_matrix
from planner.errors import DefiladeError
from planner.files import decode_text, read_bytes
from planner.maps.geometry import Geometry
from planner.maps.graph import Graph


@dataclass
class Sources:
    graph: Graph | None = None
    geometry: Geometry | None = None
    matrix: VisibilityMatrix | None = None
    origin: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def read_sources(names: Sequence[str | Path]) -> Sources:
    """`names` are files, or one built-in map."""
    sources = Sources()
    files: dict[str, Path] = {}
    for name in names:
        if not Path(name).is_file() and (level := built_in_level(str(name))):
            sources.graph, sources.geometry = level
            sources.origin.update(graph="built in", geometry="built in")
            continue
        kind = _kind_of(Path(name))
        if kind in files and not files[kind].samefile(name):
            message = f"{files[kind]} and {name} are both a {kind}. Give one."
            raise DefiladeError("mismatched_sources", message)
        files[kind] = Path(name)
    if path := files.get("handshake"):
        sources.graph, sources.origin["graph"] = read_handshake(path), path.name
    if path := files.get("mesh"):
        side_files = [files[kind] for kind in ("mesh scale", "mesh centre") if kind in files]
        sources.geometry, sources.origin["geometry"] = read_obj(path, side_files), path.name
    if path := files.get("visibility matrix"):
        sources.matrix, sources.origin["sight"] = read_matrix(path), path.name
    return sources


def _kind_of(path: Path) -> str:
    data = read_bytes(path)
    if data.startswith(JAVA_MAGIC):
        return "visibility matrix"
    text = decode_text(data)
    if looks_like_handshake(text):
        return "handshake"
    if looks_like_obj(text):
        return "mesh"
    if numbers := numbers_in(text):
        return "mesh scale" if len(numbers) == 1 else "mesh centre"
    what = "is not a GameBots handshake, a visibility matrix or an OBJ mesh"
    raise DefiladeError("unknown_source", f"{path} {what if text.strip() else 'is empty'}.")
