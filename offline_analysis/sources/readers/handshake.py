"""A saved GameBots handshake, alone or inside a longer log."""

import re
from collections.abc import Iterator
from pathlib import Path

from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots.codec import decode_message
from defilade.bridge.gamebots.level import LevelReader
from defilade.bridge.gamebots.messages import (
    Bare,
    GameInfo,
    ItemInfo,
    Message,
    MoverInfo,
    NavLink,
    NavPoint,
)
from defilade.offline_analysis.sources.readers.lines import numbered_lines
from defilade.planner.maps.graph import Graph

# A message may follow a timestamp or a logger's prefix.
_MESSAGE = re.compile(r"(?<![\w{])(?:[A-Z]{3}[A-Z_]*+ \{\w++ .*|[A-Z]{3}[A-Z_]*+\s*+$)")
_SIGNATURE = re.compile(r"\bNAV \{Id |\bNFO \{|\bHELLO_(BOT|CONTROL_SERVER)\b")
_BLOCKS = {"SNAV": NavPoint, "SINV": ItemInfo, "SMOV": MoverInfo}


def looks_like_handshake(text: str) -> bool:
    return bool(_SIGNATURE.search(text))


def has_waypoints(text: str) -> bool:
    return "SNGP" in text


def levels_in(path: Path) -> set[str]:
    return {m.level.lower() for _, m in logged_messages(path) if isinstance(m, GameInfo)}


def logged_messages(path: Path) -> Iterator[tuple[int, Message]]:
    """Yields each message in a log, with its line number."""
    for number, line in numbered_lines(path):
        if found := _MESSAGE.search(line):
            try:
                yield number, decode_message(found[0], strict=True)
            except DefiladeError as error:
                raise DefiladeError("bad_handshake", f"{path}, line {number}: {error}") from error


def read_handshake(path: Path, wanted: str | None = None) -> Graph:
    """Returns the level's graph. In a log of several levels, `wanted` names the level to read."""
    level = LevelReader()
    open_block, in_batch, is_wanted = "", False, True
    for number, message in logged_messages(path):
        tag = message.kind if isinstance(message, Bare) else message.__struct_config__.tag
        if isinstance(message, GameInfo) and wanted:
            is_wanted = message.level.lower() == wanted.lower()
        if not is_wanted:
            continue
        if tag in _BLOCKS:
            open_block = str(tag)
        elif tag == f"E{open_block[1:]}":
            open_block = ""
        elif tag in ("BEG", "END"):
            in_batch = tag == "BEG"
        elif open_block and _is_incomplete(message):
            fault = f"{path}, line {number}: {tag} lacks its Id or Location. Is it cut short?"
            raise DefiladeError("bad_handshake", fault)
        elif not in_batch:
            level.take(message)
    if open_block:
        fault = f"{path} is cut short: its {open_block} block has no E{open_block[1:]}."
        raise DefiladeError("bad_handshake", fault)
    try:
        return level.graph()
    except DefiladeError as error:
        raise DefiladeError(error.code, f"{path}: {error}") from error


def _is_incomplete(message: Message) -> bool:
    if isinstance(message, NavPoint | ItemInfo | MoverInfo):
        return not (message.id and message.location)
    return isinstance(message, NavLink) and not message.id
