"""Finds a level's files in its own folder, or its `.ut2` in the game's."""

import logging
from pathlib import Path

from defilade.base.errors import DefiladeError
from defilade.base.limits import check_count
from defilade.offline_analysis import limits
from defilade.offline_analysis.sources.readers.trace import read_trace
from defilade.offline_analysis.sources.source_kinds import SourceKind, kinds_of

# A readme or another Unreal package can look like one of these, so they also need their suffix.
_SUFFIX_OF = {SourceKind.MAP: ".ut2", SourceKind.MESH: ".obj"}
_NOTES = (".", "readme", "licen")
_ONE_FOR_A_LEVEL = {
    SourceKind.MAP: "maps",
    SourceKind.MATRIX: "visibility matrices",
    SourceKind.MESH: "meshes",
}
_NAMES_IN_A_MESSAGE = 3


def sources_in(folder: Path) -> dict[Path, list[SourceKind]]:
    """Returns the source files in a folder and in its `traces`, with the kinds of each."""
    files = _files_of(folder)
    kinds = {path: _kinds_unless_stray(path) for path in files}
    found = {path: kinds[path] for path in files if kinds[path]}
    if not found:
        message = f"{folder} holds no .ut2 map, handshake, matrix, mesh or trace."
        raise DefiladeError("missing_source", f"{message} Give the folder of one level's files.")
    for kind, plural in _ONE_FOR_A_LEVEL.items():
        names = [path.name for path in found if kind in found[path]]
        if len(names) > 1:
            listed = ", ".join(names[:_NAMES_IN_A_MESSAGE])
            message = f"{folder} holds {len(names)} {plural}, such as {listed}."
            advice = "Give one level's files, or a folder that holds only those."
            raise DefiladeError("mismatched_sources", f"{message} {advice}")
    if strays := [path.name for path in files if path not in found]:
        logging.getLogger("defilade").info("Not used from %s: %s.", folder, ", ".join(strays))
    return found


def map_in_game(game_folder: Path, level: str) -> Path | None:
    """Returns the level's `.ut2` in the game's `Maps`, in any letter case, or None."""
    for path in game_folder.glob("[Mm][Aa][Pp][Ss]/*"):
        if path.name.lower() == f"{level.lower()}.ut2":
            return path
    return None


def _files_of(folder: Path) -> list[Path]:
    try:
        entries = list(folder.iterdir())
        for traces in [entry for entry in entries if entry.name.lower() == "traces"]:
            entries += traces.iterdir() if traces.is_dir() else []
        check_count(len(entries), limits.FOLDER_FILES, f"files in {folder}")
        return sorted(entry for entry in entries if entry.is_file())
    except OSError as error:
        message = f"Cannot read {error.filename or folder}: {error.strerror}."
        raise DefiladeError("unreadable_file", message) from error


def _kinds_unless_stray(path: Path) -> list[SourceKind]:
    suffix = path.suffix.lower()
    if path.name.lower().startswith(_NOTES) or suffix == ".md":
        return []
    try:
        kinds = kinds_of(path)
    except DefiladeError as error:
        is_named_as_a_source = suffix in _SUFFIX_OF.values()
        if is_named_as_a_source or error.code not in ("unknown_source", "too_large"):
            raise
        return []
    if kinds == [SourceKind.MESH_SIDE_FILE] and suffix not in (".scale", ".centre"):
        return []
    if kinds == [SourceKind.TRACE] and path.parent.name.lower() != "traces" and not _is_trace(path):
        return []
    return [kind for kind in kinds if _SUFFIX_OF.get(kind, suffix) == suffix]


def _is_trace(path: Path) -> bool:
    """Returns whether the whole file reads as a trace. Other tables of numbers begin like one."""
    try:
        read_trace(path)
    except DefiladeError:
        return False
    return True
