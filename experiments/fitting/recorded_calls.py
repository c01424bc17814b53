"""Reads the planner's calls back from replays."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from experiments.viewer.pages import read_replay
from planner.calls import Call
from planner.costs.profile import Profile
from planner.costs.profile_file import from_document
from planner.errors import DefiladeError


class RecordedMatch(NamedTuple):
    path: Path
    level: str
    calls: list[Call]
    profiles: dict[str, Profile]
    """By name. Only their settings are kept, since those decide what the planner remembers."""


class _Line(msgspec.Struct):
    kind: str
    name: str = ""
    call: Call | None = None
    document: dict[str, Any] | None = None


def replay_files(paths: Sequence[Path]) -> Iterator[Path]:
    """Each path is a replay, a folder of them, or an experiment's folder."""
    for path in paths:
        folder = path / "replays" if (path / "replays").is_dir() else path
        files = sorted(folder.glob("*.html")) if folder.is_dir() else [path]
        if not (files := [file for file in files if file.name != "report.html"]):
            message = f"{path} holds no replay. Play the matches with --replay all."
            raise DefiladeError("bad_value", message)
        yield from files


def read_calls(path: Path) -> RecordedMatch:
    try:
        lines = msgspec.json.Decoder(_Line).decode_lines(read_replay(path))
    except (msgspec.DecodeError, RecursionError) as error:
        raise DefiladeError("bad_value", f"{path} is a damaged replay: {error}.") from error
    profiles = {
        line.name: from_document({"settings": (line.document or {}).get("settings", {})}, line.name)
        for line in lines
        if line.kind == "profile"
    }
    level = next((line.name for line in lines if line.kind == "level"), "")
    return RecordedMatch(path, level, [line.call for line in lines if line.call], profiles)
