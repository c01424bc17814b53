"""Passes chat and control messages from one connection to others."""

from typing import Any

from defilade.arena.game import Game
from defilade.arena.pawn import Pawn
from defilade.bridge.gamebots import commands, messages
from defilade.bridge.gamebots.values import CONTROL_VALUES

_NO_BRACES = str.maketrans("{}", "__")


def pass_on_chat(game: Game, speaker: Pawn | None, said: commands.Say) -> None:
    """Tells one player, everyone or one team. `speaker` is None for a control connection."""
    if not said.text:
        return
    text = said.text.translate(_NO_BRACES)
    others = [pawn for pawn in game.pawns if pawn is not speaker]
    kind: type[messages.Chat | messages.TeamChat] = messages.TeamChat
    if said.id:
        text, hearers = f"Private:{text}", [pawn for pawn in game.pawns if pawn.id == said.id]
    elif said.is_global:
        kind, hearers = messages.Chat, others
    else:  # With no index it goes to team 0, whichever the speaker is on.
        hearers = [pawn for pawn in others if pawn.team == (said.team_index or 0)]
    source = speaker.id if speaker else game.world.graph.full_id("ControlConnection")
    for pawn in hearers:
        pawn.outbox.append(kind(source, speaker.name if speaker else source, not speaker, text))


def control_message(command: Any) -> messages.Message:
    """The `CTRLMSG` that carries the values of a `SENDCTRLMSG`."""
    values = {name: getattr(command, name) for name, *_ in CONTROL_VALUES}
    message: messages.Message = messages.ControlMessage(**values)
    return message
