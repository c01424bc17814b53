"""The messages of the ZeroMQ protocol. See docs/wire-protocol.md."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from defilade.base.errors import DefiladeError
from defilade.planner.maps.places import Place
from defilade.planner.places.queries import PlaceQuery
from defilade.planner.request.restrictions import Restrictions
from defilade.planner.route import Explanation, Route, Status, Step, Stop, ready_directions
from defilade.planner.state import BotState, Enemy, Intent, Leader
from defilade.ut2004.game import Vector

VERSION = 1
DEFAULT_ENDPOINT = "tcp://127.0.0.1:5770"

RequestId = int | str | float | None
_UNSET: tuple[object, ...] = (None, "", (), [])


class Header(Struct):
    """What is read first, so that an error in the rest can still name its request."""

    id: RequestId = None
    v: Any = None
    op: Any = None


class _Body(BotState, frozen=True):
    position: Place = ""


class AnyRequest(Header, kw_only=True, forbid_unknown_fields=True):
    map: str | None = None
    shortcuts: bool = False
    """Off unless asked for, since Pogamut follows only the links that the game has."""


class FromBot(AnyRequest, kw_only=True):
    position: Place
    bot: str | None = None
    match: str | None = None
    time: float | None = None
    profile: msgspec.Raw = msgspec.Raw()
    """A name or a whole profile. It stays encoded, so that a repeated one is not parsed again."""
    state: _Body = _Body()
    enemies: Sequence[Enemy | Place] = ()
    restrictions: Restrictions | None = None

    def bot_state(self) -> BotState:
        state = self.state
        for key in ("position", "time", "enemies"):
            outer, inner = getattr(self, key), getattr(state, key)
            if outer not in _UNSET and inner not in _UNSET and outer != inner:
                message = f"`{key}` is given at the top and in `state`, with different values."
                raise DefiladeError("bad_request", message)
        enemies = self.enemies or state.enemies
        time = state.time if self.time is None else self.time
        return msgspec.structs.replace(state, position=self.position, enemies=enemies, time=time)


class _Planning(FromBot, kw_only=True):
    seed: int = 0
    explain: bool = False
    exact: bool = True


class PlanRequest(_Planning, kw_only=True):
    goals: list[Place]
    squad: str | None = None


class SquadRequest(AnyRequest, kw_only=True):
    states: list[BotState]
    goals: list[Place]
    profile: msgspec.Raw = msgspec.Raw()
    restrictions: Restrictions | None = None
    seed: int = 0
    explain: bool = False
    exact: bool = True


class FollowRequest(_Planning, kw_only=True):
    goals: tuple[()] = ()
    leader: str | Leader


class PlacesRequest(_Planning, kw_only=True):
    goals: tuple[()] = ()
    """A client may send the keys of `plan` with no goals. Candidates go in `among`."""
    query: str | PlaceQuery
    target: Place | None = None
    target_facing: Vector | None = None
    among: list[Place] | None = None
    count: int = 3


class PredictRequest(AnyRequest, kw_only=True):
    enemy: Place
    goals: list[Place]


class InterceptRequest(FromBot, kw_only=True):
    enemy: Place
    goals: list[Place]
    margin: float = 0.0


class BeliefRequest(AnyRequest, kw_only=True):
    bot: str
    enemy: str
    match: str | None = None


class ForgetRequest(AnyRequest, kw_only=True):
    bot: str
    match: str | None = None


class RouteReply(Struct, gc=False):
    """A route as a message carries it."""

    status: Status
    waypoints: list[str]
    steps: list[Step]
    length: float
    seconds: float
    cost: float
    stops: list[Stop]
    intent: Intent
    changed: bool
    explanation: Explanation | None = None
    expected_damage: float = 0.0
    shortfall: float = 0.0
    delay: float = 0.0
    wait_at: int = 0

    def route(self) -> Route:
        fields = msgspec.structs.asdict(self)
        directions = ready_directions(fields.pop("steps"), fields.pop("stops"))
        return Route(directions=directions, **fields)


class SquadReply(Struct):
    routes: list[RouteReply]


class Failure(Struct):
    code: str
    message: str


class ReplyHeader(Struct):
    id: RequestId
    ok: bool
    error: Failure | None = None
