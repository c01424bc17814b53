"""A client of the planner service. No call waits for ever, and a late reply is dropped."""

import os
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, Self, TypeVar

import msgspec
import numpy as np
import zmq

from defilade.base.errors import DefiladeError, unknown, wrong_type
from defilade.base.limits import check_amount, check_count
from defilade.planner import limits
from defilade.planner.maps.places import Where, as_place
from defilade.planner.places.interception import Interception
from defilade.planner.places.queries import PlaceQuery, Places
from defilade.planner.profiles.profile_file import load_profile, to_document
from defilade.planner.request.arguments import aim_of, as_leader, plain_places, plain_state
from defilade.planner.route import Route
from defilade.planner.service import wire
from defilade.planner.service.keys import client_keys
from defilade.planner.service.wire import DEFAULT_ENDPOINT, VERSION, ReplyHeader, RouteReply
from defilade.planner.state import Belief, BotState, Leader

Answer = TypeVar("Answer")

_WAKE_SECONDS = 0.1  # How soon a call that is waiting notices `close`, or Ctrl-C on Windows.


class Client:
    """Connects in the background and reconnects by itself.

    Any number of threads may share one. Their calls take turns, and the wait for a turn counts
    toward a call's timeout. With `shortcuts=False`, routes keep to the level's own links.
    """

    def __init__(
        self,
        endpoint: str = DEFAULT_ENDPOINT,
        timeout: float = 2.0,
        key: str | os.PathLike[str] | None = None,
        *,
        shortcuts: bool = True,
    ) -> None:
        if not isinstance(endpoint, str):
            raise wrong_type("`endpoint`", f"text such as {DEFAULT_ENDPOINT}", endpoint)
        check_amount("timeout", timeout, 1e6)
        keys = None if key is None else client_keys(key)
        self.endpoint = endpoint
        self.timeout = timeout
        self._every_request = {"v": VERSION, "shortcuts": shortcuts}
        self._last_id = 0
        self._is_closed = False
        self._lock = threading.Lock()  # ZeroMQ aborts the process if two threads use a socket.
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
        """Returns what the service offers: its `maps` and `profiles`."""
        return self._call({"op": "ping"}, dict[str, Any])

    def plan(self, state: BotState, goals: Sequence[Where], **options: Any) -> Route:
        """As `Planner.plan`, with `map` too. A `profile` in text is a name that is served."""
        return self._call(request_from(state, "plan", goals=goals, **options), RouteReply).route()

    def plan_squad(
        self, states: Sequence[BotState], goals: Sequence[Where], **options: Any
    ) -> list[Route]:
        if not isinstance(states, Sequence):
            raise wrong_type("`states`", "a list of BotStates", states)
        request = _request("squad", states=list(map(plain_state, states)), goals=goals, **options)
        return [reply.route() for reply in self._call(request, wire.SquadReply).routes]

    def follow(self, state: BotState, leader: Leader | str, **options: Any) -> Route:
        return self._call(
            request_from(state, "follow", leader=as_leader(leader), **options), RouteReply
        ).route()

    def find_places(self, state: BotState, query: str | PlaceQuery, **options: Any) -> Places:
        aim = aim_of(options.pop("target", None), options.pop("target_facing", None))
        options |= zip(("target", "target_facing"), aim, strict=True)
        return self._call(request_from(state, "places", query=query, **options), Places)

    def predict(self, enemy: Where, goals: Sequence[Where], **options: Any) -> Route:
        return self._call(
            _request("predict", enemy=as_place(enemy), goals=goals, **options), RouteReply
        ).route()

    def intercept(
        self, state: BotState, enemy: Where, goals: Sequence[Where], **options: Any
    ) -> Interception | None:
        request = request_from(state, "intercept", enemy=as_place(enemy), goals=goals, **options)
        reply = self._call(request, dict[str, Any])["interception"]
        return msgspec.convert(reply, Interception) if reply else None

    def belief(
        self, bot: str, enemy: str, *, map: str | None = None, match: str | None = None
    ) -> Belief:
        enemy = getattr(enemy, "id", enemy)
        request = {"op": "belief", "bot": bot, "enemy": enemy, "map": map, "match": match}
        reply = self._call(request, dict[str, Any])
        return Belief(zip(reply["waypoints"], reply["chances"], strict=True))

    def forget(self, bot: str, *, match: str | None = None) -> None:
        self._call({"op": "forget", "bot": bot, "match": match}, dict[str, Any])

    def close(self) -> None:
        """Makes calls in progress, and all later ones, raise the error `closed`. It never waits."""
        self._is_closed = True
        # If a call has the socket, that call closes it as its turn ends.
        if self._lock.acquire(blocking=False):
            try:
                self._socket.close()
            finally:
                self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, request: Mapping[str, Any], answer_type: type[Answer]) -> Answer:
        deadline = time.monotonic() + self.timeout
        with self._turn():
            while not self._send(request):
                self._wait(zmq.POLLOUT, deadline)
            while True:
                self._wait(zmq.POLLIN, deadline)
                if (answer := self._receive(answer_type)) is not None:
                    return answer

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Gives this thread sole use of the socket."""
        if not self._lock.acquire(timeout=self.timeout):
            raise self._timed_out()
        try:
            self._check_open()
            yield
        finally:
            self._lock.release()
            if self._is_closed:
                self.close()

    def _wait(self, event: int, deadline: float) -> None:
        """Returns once the socket is ready, and raises if that is not by the deadline."""
        while (seconds := deadline - time.monotonic()) > 0:
            if self._socket.poll(int(min(seconds, _WAKE_SECONDS) * 1000) + 1, event):
                return
            self._check_open()
        raise self._timed_out()

    def _check_open(self) -> None:
        if self._is_closed:
            raise DefiladeError("closed", "The client is closed.")

    def _timed_out(self) -> DefiladeError:
        message = f"No answer from {self.endpoint} in {self.timeout:g} s."
        return DefiladeError(
            "timeout", f"{message} Is `defilade serve` running, and does it want a key?"
        )

    def _send(self, request: Mapping[str, Any]) -> bool:
        """Returns False if the service is not connected."""
        self._last_id += 1
        message = {**self._every_request, "id": self._last_id, **request}
        try:
            self._socket.send(_encode(message), zmq.NOBLOCK)
        except zmq.Again:
            return False
        return True

    def _receive(self, answer_type: type[Answer]) -> Answer | None:
        """Returns the waiting reply, or None if it answers an earlier request."""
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
    """A client for a caller with its own event loop, which must never block."""

    def ask(self, request: Mapping[str, Any]) -> bool:
        """Sends a plan request, and drops any earlier request. Returns False if disconnected."""
        with self._turn():
            return self._send(request)

    def take_route(self) -> Route | None:
        """Returns the answer to the latest `ask`, or None if it has not come."""
        with self._turn():
            while self._socket.poll(0):
                if reply := self._receive(RouteReply):
                    return reply.route()
        return None


def request_from(state: BotState, op: str, **options: Any) -> dict[str, Any]:
    """Returns the message for an operation that takes a bot's state, without `v` and `id`."""
    body = msgspec.to_builtins(plain_state(state), enc_hook=_plain)
    outer = {key: body.pop(key) for key in ("position", "time", "enemies") if key in body}
    return {**outer, "state": body, **_request(op, **options)}


def _request(op: str, **options: Any) -> dict[str, Any]:
    known = _OPTIONS[op]
    for name in options:
        if name not in known:
            raise unknown("option", name, known)
    if not isinstance(profile := options.get("profile"), str | None):
        options["profile"] = _document(load_profile(profile))
    for name in ("goals", "among"):
        if options.get(name) is not None:
            options[name] = plain_places(options[name], f"`{name}`")
    return {"op": op, **options}


_REQUESTS: dict[str, type[msgspec.Struct]] = {
    "plan": wire.PlanRequest,
    "squad": wire.SquadRequest,
    "follow": wire.FollowRequest,
    "places": wire.PlacesRequest,
    "predict": wire.PredictRequest,
    "intercept": wire.InterceptRequest,
}
_OPTIONS = {
    op: [key for key in request.__struct_fields__ if key not in ("id", "v", "op")]
    for op, request in _REQUESTS.items()
}
_document = lru_cache(maxsize=64)(to_document)


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise DefiladeError("bad_value", f"A request cannot carry a {type(value).__name__}.")


def _encode(request: Mapping[str, Any]) -> bytes:
    try:
        data = msgspec.msgpack.encode(request, enc_hook=_plain)
    except (OverflowError, UnicodeError, RecursionError) as error:
        raise DefiladeError("bad_value", f"The request cannot be sent: {error}.") from error
    # The service would drop the connection for a huge message, and give no reason.
    check_count(len(data), limits.MESSAGE_BYTES, "bytes in a message")
    return data
