"""Reads the planner's calls back from replays."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from defilade.base.errors import DefiladeError
from defilade.planner.calls import Call
from defilade.planner.profiles.profile import Profile
from defilade.planner.profiles.profile_file import from_document
from defilade.viewer.pages import read_replay
from defilade.viewer.recorders.game_recorder import GAMES


class HarmSinceCall(NamedTuple):
    """What had happened to a bot since its call before."""

    by_mishaps: float = 0.0
    was_fragged: bool = False
    """Whether an enemy had killed it."""


class RecordedMatch(NamedTuple):
    path: Path
    level: str
    calls: list[Call]
    profiles: dict[str, Profile]
    """The profiles by name, with only their settings, which decide what the planner remembers."""
    harm: dict[tuple[str | None, float | None], HarmSinceCall]
    """The harm before each call, by the call's bot and time."""


class _Line(msgspec.Struct):
    kind: str
    name: str = ""
    call: Call | None = None
    document: dict[str, Any] | None = None
    title: str = ""
    number: int = 0
    request: int = 0
    player: int | None = None
    side: int | None = None
    amount: float = 0.0
    victim: int | None = None
    killer: int | None = None


def replay_files(paths: Sequence[Path]) -> Iterator[Path]:
    """Yields the replays. Each path is a replay, a folder of replays, or a run's folder."""
    for path in paths:
        folder = path / "replays" if (path / "replays").is_dir() else path
        files = sorted(folder.glob("*.html")) if folder.is_dir() else [path]
        if not (files := [file for file in files if file.name != "report.html"]):
            message = f"{path} holds no replay. Play the matches with --replay all."
            raise DefiladeError("bad_value", message)
        numbers = Counter(file.name.partition("-")[0] for file in files)
        if folder != path and max(numbers.values()) > 1:
            message = f"{path} holds the replays of several runs, under the same numbers."
            raise DefiladeError("bad_value", f"{message} To fit to them all, give {folder}.")
        yield from files


def read_calls(path: Path) -> RecordedMatch:
    try:
        lines = msgspec.json.Decoder(_Line).decode_lines(read_replay(path))
    except (msgspec.DecodeError, RecursionError) as error:
        raise DefiladeError("bad_value", f"{path} is a damaged replay: {error}.") from error
    one_sided = [title for mode, title in GAMES.items() if mode.is_one_sided]
    if any(line.title in one_sided for line in lines if line.kind == "match"):
        message = f"{path} is an extraction or an assault, whose deaths no call shows."
        raise DefiladeError("bad_value", f"{message} Fit to matches of another mode.")
    profiles = {
        line.name: from_document({"settings": (line.document or {}).get("settings", {})}, line.name)
        for line in lines
        if line.kind == "profile"
    }
    level = next((line.name for line in lines if line.kind == "level"), "")
    calls = [line.call for line in lines if line.call]
    return RecordedMatch(path, level, calls, profiles, _harm_by_call(lines))


def _harm_by_call(lines: Sequence[_Line]) -> dict[tuple[str | None, float | None], HarmSinceCall]:
    bots = {line.number: line.call.bot for line in lines if line.call}
    players = {bots.get(line.request): line.player for line in lines if line.kind == "route"}
    sides = {line.player: line.side for line in lines if line.kind == "player"}
    found, since = {}, defaultdict[int | None, HarmSinceCall](HarmSinceCall)
    for line in lines:
        if line.kind == "mishap":
            harm = since[line.player]
            since[line.player] = harm._replace(by_mishaps=harm.by_mishaps + line.amount)
        elif line.kind == "kill" and line.killer not in (None, line.victim):
            is_enemy = sides.get(line.killer) is None or sides[line.killer] != sides.get(
                line.victim
            )
            since[line.victim] = since[line.victim]._replace(was_fragged=is_enemy)
        elif line.call and players.get(line.call.bot) in since:
            found[line.call.bot, line.call.state.time] = since.pop(players[line.call.bot])
    return found
