"""The messages of the ZeroMQ protocol. See docs/wire-protocol.md."""

from typing import Any

import msgspec
from msgspec import Struct

from planner.game import Vector
from planner.state import BotState, Enemy

VERSION = 1
DEFAULT_ENDPOINT = "tcp://127.0.0.1:5770"

WirePlace = str | Vector
RequestId = int | str | float | None


class Header(Struct):
    """What is read first, so that an error in the rest can still name its request."""

    id: RequestId = None
    v: Any = None
    op: Any = None


class WireEnemy(Enemy, frozen=True):
    position: WirePlace


class Body(Struct, omit_defaults=True):
    health: float = 100.0
    armor: float = 0.0


class PlanRequest(Struct, omit_defaults=True):
    position: WirePlace
    goals: list[WirePlace]
    map: str | None = None
    bot: str | None = None
    time: float | None = None
    profile: msgspec.Raw = msgspec.Raw()
    """A name or a whole profile. It stays encoded, so that a repeated one is not parsed again."""
    state: Body = msgspec.field(default_factory=Body)
    enemies: tuple[WireEnemy, ...] = ()

    def bot_state(self) -> BotState:
        return BotState(self.position, enemies=self.enemies, **msgspec.structs.asdict(self.state))


def state_fields(state: BotState) -> dict[str, Any]:
    """The part of a request that carries `state`."""
    enemies = [enemy if isinstance(enemy, Enemy) else Enemy(enemy) for enemy in state.enemies]
    body = {name: getattr(state, name) for name in Body.__struct_fields__}
    return {"position": state.position, "state": body, "enemies": enemies}


class Failure(Struct):
    code: str
    message: str


class ReplyHeader(Struct):
    id: RequestId
    ok: bool
    error: Failure | None = None
