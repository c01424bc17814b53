"""Where a bot was hurt, from a recording of what the server sent it."""

import re
from pathlib import Path
from typing import NamedTuple

from defilade.bridge.gamebots.messages import Bare, Damaged, Died, GameInfo, Myself, Update
from defilade.offline_analysis.sources.readers.handshake import logged_messages
from defilade.ut2004.game import Vector

_DEATH_AS_DAMAGE = 100.0
_SIGNATURE = re.compile(r"\bSLF \{|\bUPD \{Loc ")


class Wound(NamedTuple):
    level: str
    """Empty if the recording does not say."""
    position: Vector
    damage: float


def looks_like_recording(text: str) -> bool:
    return bool(_SIGNATURE.search(text))


def read_wounds(path: Path) -> list[Wound]:
    """Returns the bot's wounds. `DAM` and `DIE` have no position, so the last known is used."""
    wounds, level = [], ""
    position: Vector | None = None
    for _, message in logged_messages(path):
        match message:
            case GameInfo():
                level = message.level
            case Myself(location=latest) | Update(loc=latest):
                position = latest or position
            case Damaged() if position and message.damage > 0:
                wounds.append(Wound(level, position, min(message.damage, _DEATH_AS_DAMAGE)))
            case Died() if position:
                wounds.append(Wound(level, position, _DEATH_AS_DAMAGE))
            case Bare("SPW"):
                position = None
    return wounds
