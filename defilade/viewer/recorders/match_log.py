"""One match's stream, and what its recorders share: the clock, the players and the last frame."""

import math
from collections.abc import Iterable

from defilade.bridge.pilot import Pilot
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import Vector
from defilade.viewer.events import (
    FlagMove,
    Frame,
    MatchBegun,
    MatchEnded,
    Note,
    PlayerKilled,
    PlayerListed,
)
from defilade.viewer.streams import Stream

FRAME_SECONDS = 0.2


class MatchLog:
    def __init__(self, stream: Stream, world: TacticalMap, heading: MatchBegun) -> None:
        self.world = world
        self.add = stream.add
        self.time = 0.0
        self._numbers: dict[str, int] = {}
        """Each player's number, by its id and by every other name that is known for it."""
        self._players: dict[str, PlayerListed] = {}
        self._own_names: dict[str, str] = {}
        """The players' names in the game, which lets two have the same."""
        self._notes: dict[int, str] = {}
        self._died_at: dict[int | None, float] = {}
        self._frame: Frame | None = None
        stream.begin(world)
        stream.add(heading)

    @property
    def is_frame_due(self) -> bool:
        return self._frame is None or self.time >= self._frame.time + FRAME_SECONDS - 1e-6

    def player(self, player_id: str, name: str, side: int | None) -> int:
        """Returns the player's number, and adds an event if the player is new or has changed."""
        known = self._players.get(player_id)
        if known is None or self._own_names[player_id] != name or known.side != side:
            number, self._own_names[player_id] = known.player if known else len(self._players), name
            namesakes = list(self._own_names.values()).count(name)
            shown = name if namesakes == 1 else f"{name} ({namesakes})"
            known = self._players[player_id] = PlayerListed(number, shown, side)
            self._numbers[player_id] = number
            self._numbers.setdefault(name, number)
            self.add(known)
        return known.player

    def number_of(self, player_id: str | None) -> int | None:
        return self._numbers.get(player_id or "")

    def player_behind(self, bot: str, position: Vector) -> int | None:
        """Returns the player that a planner calls `bot`. An unknown name is matched by position."""
        if bot not in self._numbers and self._frame and self._frame.bodies:
            nearest = min(self._frame.bodies, key=lambda body: math.dist(body.position, position))
            self._numbers[bot] = nearest.player
        return self._numbers.get(bot)

    def add_frame(self, frame: Frame, pilots: Iterable[Pilot]) -> None:
        self.add(frame)
        if self._frame:
            self._tell_of_flags(self._frame, frame)
        self._frame = frame
        for pilot in pilots:
            if pilot.navigator and pilot.senses:
                self._tell_of_note(self._numbers.get(pilot.senses.id), pilot.navigator.note)

    def end(self, outcome: str) -> None:
        self.add(MatchEnded(self.time, outcome.encode(errors="replace").decode()))

    def add_kill(self, kill: PlayerKilled) -> None:
        """Adds the kill only once, although each of our bots is told of it."""
        if not self._has_just_died(kill.victim):
            self._died_at[kill.victim] = self.time
            self.add(kill)

    def _has_just_died(self, player: int | None) -> bool:
        return self.time - self._died_at.get(player, -math.inf) < 2 * FRAME_SECONDS

    def _tell_of_note(self, player: int | None, text: str) -> None:
        if player is not None and text != self._notes.get(player, ""):
            self._notes[player] = text
            self.add(Note(self.time, player, text.encode(errors="replace").decode()))

    def _tell_of_flags(self, before: Frame, now: Frame) -> None:
        for old, new in zip(before.flags, now.flags, strict=False):
            # Our bots may learn who holds a flag long after it was taken.
            is_same_holder = new.holder == old.holder or None in (new.holder, old.holder)
            if new.state == old.state and is_same_holder:
                continue
            # A flag can be captured, or dropped, and taken again between two frames.
            has_scored = bool(before.score) and now.score[1 - new.side] > before.score[1 - new.side]
            is_brought_home = new.state == "home" and not self._has_just_died(old.holder)
            if old.state == "held" and (has_scored or is_brought_home):
                self.add(FlagMove(self.time, new.side, "captured", old.holder))
            elif new.state == "home":
                self.add(FlagMove(self.time, new.side, "returned", None))
            elif new.state == "dropped":
                self.add(FlagMove(self.time, new.side, "dropped", old.holder))
            if new.state == "held":
                self.add(FlagMove(self.time, new.side, "taken", new.holder))


def side_of_team(team: int | None) -> int | None:
    """Returns the team's side. Side 0 is drawn in blue, and the game's team 0 is red."""
    return {0: 1, 1: 0}.get(-1 if team is None else team)
