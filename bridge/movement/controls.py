"""Turns steering, facing and crouching into commands, and skips commands already sent."""

from typing import NamedTuple

from defilade.base.errors import unknown
from defilade.bridge.gamebots.commands import (
    Command,
    Dodge,
    Jump,
    Move,
    SetCrouch,
    StopMoving,
    TurnTo,
)
from defilade.bridge.gamebots.values import Rotator
from defilade.ut2004.game import DOUBLE_JUMP_DELAY, JUMP_SPEED, Vector
from defilade.ut2004.jumps import DOUBLE_JUMP, SINGLE_JUMP, Arc

_RESEND_SECONDS = 0.9  # The server may drop a move without saying so, and a faced player moves.
_GLANCE_SECONDS = 1.2  # Half a turn takes 0.55 s, and the bot then needs a batch to see.
_FAR = 10_000.0
_DODGES: dict[str, Vector] = {
    "left": (0.0, -1.0, 0.0),
    "right": (0.0, 1.0, 0.0),
    "forward": (1.0, 0.0, 0.0),
    "back": (-1.0, 0.0, 0.0),
}


class Steering(NamedTuple):
    """The point to run to, and the point after it. With no `first`, the bot stands still."""

    first: Vector | None
    second: Vector | None = None
    jump: Jump | None = None
    crouches: bool = False


def jump_command(arc: Arc) -> Jump:
    if arc.is_double:
        return Jump(True, DOUBLE_JUMP_DELAY, JUMP_SPEED + arc.second_speed)
    return Jump(False)


class Controls:
    """The bot faces the first that it has of: target, glance behind, `face` place, route's hint."""

    def __init__(self, outbox: list[Command]) -> None:
        self.target: str | Vector | None = None
        """The player or the spot that it fires at. A `MOVE` without it would turn the bot away."""
        self.hinted_look: Vector | None = None
        self._facing: Vector | None = None
        self._glance: Vector | None = None
        self._glance_ends_at = 0.0
        self._outbox = outbox
        self._is_crouched = self._stays_crouched = False
        self._sent: tuple[Vector | None, Vector | None, object, Vector | None] | None = None
        self._sent_at = 0.0

    def begin_life(self) -> None:
        self._facing = self._glance = self._sent = None
        self._is_crouched = self._stays_crouched = False

    def repeat_steering(self) -> None:
        """Has the next steering sent even if it is the same, as the server may have dropped it."""
        self._sent = None

    def steer(self, steering: Steering, now: float) -> None:
        first, second, jump, crouches = steering
        if first:
            self.crouch_until_moving(crouches)
        facing = self._glance or self._facing
        wanted = (first, second, self.target, facing)
        if wanted != self._sent or (first and now > self._sent_at + _RESEND_SECONDS):
            self._sent, self._sent_at = wanted, now
            focus = self.target or facing or self.hinted_look
            player, look = (focus, None) if isinstance(focus, str) else (None, focus)
            self._outbox.append(Move(first, second, player, look) if first else StopMoving())
        if jump:
            self._outbox.append(jump)

    def face(self, position: Vector | None) -> None:
        if position and position != self._facing and not (self.target or self._glance):
            self._outbox.append(TurnTo(location=position))
        self._facing = position

    def look_behind(self, position: Vector, rotation: Rotator, now: float) -> None:
        """Turns the bot round for a moment, unless it is in a fight or is turning already.

        The server does not say where a hit came from. A bot sees over half of its surroundings, so
        half a turn shows it the rest.
        """
        if not (self.target or self._glance):
            (x, y, z), (ahead_x, ahead_y, _) = position, Rotator(0, rotation.yaw).direction
            self._glance = (x - ahead_x * _FAR, y - ahead_y * _FAR, z)
            self._glance_ends_at = now + _GLANCE_SECONDS
            self._outbox.append(TurnTo(location=self._glance))

    def on_batch(self, now: float) -> None:
        if self._glance and (self.target or now >= self._glance_ends_at):
            facing, self._facing, self._glance = self._facing, None, None
            self.face(facing)

    def crouch(self, is_wanted: bool) -> None:
        self._stays_crouched = is_wanted
        self._set_crouched(is_wanted)

    def crouch_until_moving(self, is_wanted: bool) -> None:
        self._set_crouched(is_wanted or self._stays_crouched)

    def jump(self, *, double: bool) -> None:
        self._outbox.append(jump_command(DOUBLE_JUMP if double else SINGLE_JUMP))

    def dodge(self, direction: str) -> None:
        if not isinstance(direction, str) or direction not in _DODGES:
            raise unknown("direction", str(direction), _DODGES)
        self._outbox.append(Dodge(_DODGES[direction]))
        self.repeat_steering()

    def _set_crouched(self, is_crouched: bool) -> None:
        if is_crouched != self._is_crouched:
            self._is_crouched = is_crouched
            self._outbox.append(SetCrouch(is_crouched))
