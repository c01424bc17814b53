"""The port of a guest: an outside bot that plays one of an experiment's players."""

from msgspec.structs import replace

from defilade.arena.game import Game
from defilade.arena.ports.bot_port import BotPort
from defilade.bridge.gamebots.commands import ChangeTeam, Command, EndTurn, Init, Ready
from defilade.bridge.gamebots.messages import Bare, End
from defilade.bridge.pilot import Pilot


class GuestPort(BotPort):
    """Gives the guest its player's team and skill, and copies its messages to a `shadow`.

    A shadow is a pilot whose commands go nowhere. The experiment reads its statistics from the
    shadow, so a match is counted in the same way whoever plays it.
    """

    def __init__(self, game: Game, shadow: Pilot) -> None:
        super().__init__(game)
        self.shadow = shadow
        self.ends_turns = False
        """Whether the guest has ever sent `DONE`."""
        self.is_thinking = False
        """Whether the guest has yet to answer its last batch."""
        self.batches = self.answered_batches = 0
        self.inert_batches = 0
        """Batches since the guest spawned, until its first command. Later silence is allowed."""
        self.dead_ticks = 0
        self.has_ever_joined = False
        self._is_inert = False
        self._sent_before_joining = 0
        """The length of the guest's own handshake in the outbox, which the shadow skips."""

    @property
    def has_joined(self) -> bool:
        return self._pawn is not None

    def receive(self, command: Command) -> None:
        self.ends_turns |= isinstance(command, EndTurn)
        if self.is_thinking and (isinstance(command, EndTurn) or not self.ends_turns):
            self.is_thinking = False
            self.answered_batches += 1
        self._is_inert, self.inert_batches = False, 0
        if isinstance(command, Init) and not self.has_joined:
            self.has_ever_joined = True
            self._brief_shadow()
            entry = self.shadow.entry
            command = replace(command, team=entry.team, desired_skill=entry.skill)
        elif isinstance(command, ChangeTeam):
            command = replace(command, team=self.shadow.entry.team)
        super().receive(command)

    def after_tick(self) -> None:
        super().after_tick()
        self.dead_ticks = self.dead_ticks + 1 if self._pawn and not self._pawn.life else 0

    def before_sending(self) -> None:
        if not self.has_joined:
            return
        told, self._sent_before_joining = self.outbox[self._sent_before_joining :], 0
        self.shadow.receive(told)
        self.shadow.session.outbox.clear()
        self._is_inert |= Bare("SPW") in told
        if any(type(message) is End for message in told):
            self.is_thinking = True
            self.batches += 1
            self.inert_batches += self._is_inert

    def _brief_shadow(self) -> None:
        """Gives the shadow a handshake of its own, since a bot need not ask for one."""
        port = BotPort(self._game)
        port.receive(Ready())
        self.shadow.receive(port.outbox)
        self._sent_before_joining = len(self.outbox)
