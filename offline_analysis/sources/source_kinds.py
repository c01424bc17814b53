"""Tells by its content what a file is."""

import re
from enum import Enum, auto
from pathlib import Path

from defilade.base.errors import DefiladeError
from defilade.base.files import decode_text, read_bytes
from defilade.offline_analysis.sources.readers.handshake import has_waypoints, looks_like_handshake
from defilade.offline_analysis.sources.readers.obj import looks_like_obj, numbers_in
from defilade.offline_analysis.sources.readers.recording import looks_like_recording
from defilade.offline_analysis.sources.readers.trace import looks_like_trace
from defilade.offline_analysis.sources.readers.ut2.package import MAGIC
from defilade.offline_analysis.sources.readers.visibility_matrix import JAVA_MAGIC

_HEAD = 200  # Enough for a Java stream to name its class, and for a binary file to show a NUL.
_NAVMESH_POLYGON = re.compile(r"^p[ \t]++\d", re.MULTILINE)
_OBJ_FACE = re.compile(r"^[ \t]*+f[ \t]++[-\d\\]", re.MULTILINE)
_ALL_KINDS = "a .ut2 map, a GameBots handshake or recording, a visibility matrix, a mesh or a trace"


class SourceKind(Enum):
    MAP = auto()
    HANDSHAKE = auto()
    RECORDING = auto()
    RECORDED_HANDSHAKE = auto()
    MATRIX = auto()
    MESH = auto()
    MESH_SIDE_FILE = auto()
    TRACE = auto()


def kinds_of(path: Path, *, is_trace: bool = False) -> list[SourceKind]:
    """Returns the kinds of source that the file holds, or raises `unknown_source`."""
    data = read_bytes(path)
    if data.startswith(MAGIC):
        return [SourceKind.MAP]
    if data.startswith(JAVA_MAGIC):
        if len(data) > _HEAD and b"VisibilityMatrix" not in data[:_HEAD]:
            raise _no_source(f"{path} is a Java object, but not Pogamut's visibility matrix.")
        return [SourceKind.MATRIX]
    if path.suffix.lower() == ".uz2":
        raise _no_source(f"{path} is compressed. Unpack it with `ucc decompress`.")
    text = decode_text(data)
    if not text.strip():
        raise _no_source(f"{path} is empty.")
    if "\0" not in text[:_HEAD].rstrip("\0") and (kinds := _kinds_of_text(text, is_trace)):
        return kinds
    if _is_navmesh(text):
        raise _no_source(
            f"{path} is a Pogamut navigation mesh. It holds only the ground that bots may walk on,"
            " with no walls or waypoints, so Defilade has no use for it."
            " For geometry, give the level's .ut2 or Pogamut's .obj."
        )
    raise _no_source(f"{path} is not {_ALL_KINDS}.")


def _kinds_of_text(text: str, is_trace: bool) -> list[SourceKind]:
    if looks_like_recording(text):
        handshake = [SourceKind.RECORDED_HANDSHAKE] if has_waypoints(text) else []
        return [SourceKind.RECORDING, *handshake]
    if looks_like_handshake(text):
        return [SourceKind.HANDSHAKE]
    if looks_like_obj(text):
        return [] if _is_navmesh(text) else [SourceKind.MESH]
    if is_trace or looks_like_trace(text):
        return [SourceKind.TRACE]
    return [SourceKind.MESH_SIDE_FILE] if numbers_in(text) else []


def _is_navmesh(text: str) -> bool:
    """Returns whether the text is Pogamut's `.navmesh`: an OBJ with `p` lines in place of faces."""
    return (
        not _OBJ_FACE.search(text) and looks_like_obj(text) and bool(_NAVMESH_POLYGON.search(text))
    )


def _no_source(message: str) -> DefiladeError:
    return DefiladeError("unknown_source", message)
