"""A client of the planner service. No call waits for ever, and a late reply is dropped."""

import os
import time
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, Self, TypeVar

import msgspec
import numpy as np
import zmq

from planner.costs.profile import Profile
from planner.costs.profile_file import to_document
from planner.errors import DefiladeError, unknown
from planner.limits import check_amount
from planner.maps.places import Place
from planner.positions.interception import Interception
from planner.positions.queries import PlaceQuery, Places
from planner.route import Route
from planner.service import wire
from planner.service.keys import client_keys
from planner.service.wire import DEFAULT_ENDPOINT, VERSION, ReplyHeader
from planner.state import BotState

Answer = TypeVar("Answer")


class Client:
    """Connects in the background and reconnects by itself. Use it from one thread."""

    def __init__(
        self,
        endpoint: str = DEFAULT_ENDPOINT,
        timeout: float = 2.0,
        key: str | os.PathLike[str] | None = None,
    ) -> None:
        check_amount("timeout", timeout, 1e6)
        keys = None if key is None else client_keys(key)
        self.endpoint = endpoint
        self.timeout = timeout
        self._last_id = 0
        self._socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
        self._socket.setsockopt(zmq.LINGER, 0)
        # Queue nothing for a service that is down: it would be stale on arrival.
        self._socket.setsockopt(zmq.IMMEDIATE, 1)
        if keys:
            self._socket.setsockopt(zmq.CURVE_SECRETKEY, keys.secret)
            self._socket.setsockopt(zmq.CURVE_PUBLICKEY, zmq.curve_public(keys.secret))
            self._socket.setsockopt(zmq.CURVE_SERVERKEY, keys.peer)
        try:
            self._socket.connect(endpoint)
        except zmq.ZMQError as error:
            self._socket.close()
            message = f"{endpoint!r} is not an endpoint. The form is {DEFAULT_ENDPOINT}."
            raise DefiladeError("bad_endpoint", message) from error

    def ping(self) -> dict[str, Any]:
        """What the service offers: its `maps` and `profiles`."""
        return self._call({"op": "ping"}, dict[str, Any])

    def plan(self, state: BotState, goals: Sequence[Place], **options: Any) -> Route:
        """As on `Planner`. Each call also takes `map`. A `profile` in text is a served name."""
        return self._call(request_from(state, "plan", goals=goals, **options), Route)

    def find_places(self, state: BotState, query: str | PlaceQuery, **options: Any) -> Places:
        return self._call(request_from(state, "places", query=query, **options), Places)

    def predict(self, enemy: Place, goals: Sequence[Place], *, map: str | None = None) -> Route:
        return self._call({"op": "predict", "enemy": enemy, "goals": goals, "map": map}, Route)

    def intercept(
        self, state: BotState, enemy: Place, goals: Sequence[Place], **options: Any
    ) -> Interception | None:
        request = request_from(state, "intercept", enemy=enemy, goals=goals, **options)
        reply = self._call(request, dict[str, Any])["interception"]
        return msgspec.convert(reply, Interception) if reply else None

    def belief(self, bot: str, enemy: str, *, map: str | None = None) -> list[str]:
        request = {"op": "belief", "bot": bot, "enemy": enemy, "map": map}
        return list(self._call(request, dict[str, Any])["waypoints"])

    def forget(self, bot: str) -> None:
        self._call({"op": "forget", "bot": bot}, dict[str, Any])

    def close(self) -> None:
        self._socket.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, request: Mapping[str, Any], answer_type: type[Answer]) -> Answer:
        deadline = time.monotonic() + self.timeout
        if self._send(request) or (self._wait(zmq.POLLOUT, deadline) and self._send(request)):
            while self._wait(zmq.POLLIN, deadline):
                if (answer := self._receive(answer_type)) is not None:
                    return answer
        message = f"No answer from {self.endpoint} in {self.timeout:g} s."
        raise DefiladeError(
            "timeout", f"{message} Is `defilade serve` running, and does it want a key?"
        )

    def _wait(self, event: int, deadline: float) -> bool:
        return bool(self._socket.poll(int(max(deadline - time.monotonic(), 0) * 1000) + 1, event))

    def _send(self, request: Mapping[str, Any]) -> bool:
        self._last_id += 1
        try:
            self._socket.send(_encode({"v": VERSION, "id": self._last_id, **request}), zmq.NOBLOCK)
        except zmq.Again:
            return False
        return True

    def _receive(self, answer_type: type[Answer]) -> Answer | None:
        """The waiting reply, or None if it answers an earlier request."""
        data = self._socket.recv()
        try:
            header = msgspec.msgpack.decode(data, type=ReplyHeader)
            # A request that could not be read at all is answered without an id.
            if header.error and header.id in (self._last_id, None):
                raise DefiladeError(header.error.code, header.error.message)
            is_current = header.id == self._last_id
            return msgspec.msgpack.decode(data, type=answer_type) if is_current else None
        except msgspec.DecodeError as error:
            message = f"{self.endpoint} does not answer like a Defilade service: {error}."
            raise DefiladeError("bad_reply", message) from error


class PollingClient(Client):
    """For a caller with its own event loop, which must never block."""

    @property
    def socket(self) -> "zmq.Socket[bytes]":
        return self._socket

    def ask(self, request: Mapping[str, Any]) -> bool:
        """Send a plan request, and give up on any earlier one. False if the service is down."""
        return self._send(request)

    def take_route(self) -> Route | None:
        while self._socket.poll(0):
            if route := self._receive(Route):
                return route
        return None


def request_from(state: BotState, op: str, **options: Any) -> dict[str, Any]:
    # The service ignores keys that it does not know, so a slip of the pen is caught here.
    known = _REQUESTS[op].__struct_fields__
    for name in options:
        if name not in known:
            raise unknown("option", name, known)
    if isinstance(profile := options.get("profile"), Profile):
        options["profile"] = _document(profile)
    body = msgspec.to_builtins(state, enc_hook=_plain)
    outer = {key: body.pop(key) for key in ("position", "time", "enemies") if key in body}
    return {"op": op, **outer, "state": body, **options}


_REQUESTS: dict[str, type[msgspec.Struct]] = {
    "plan": wire.PlanRequest,
    "places": wire.PlacesRequest,
    "intercept": wire.InterceptRequest,
}
_document = lru_cache(maxsize=64)(to_document)


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise DefiladeError("bad_value", f"A request cannot carry a {type(value).__name__}.")


_encode = msgspec.msgpack.Encoder(enc_hook=_plain).encode
