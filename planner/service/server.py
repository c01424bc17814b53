"""The ROUTER socket in front of a handler."""

import threading
from collections.abc import Callable
from typing import Self

import zmq
from zmq.utils import z85

from defilade.base.errors import DefiladeError
from defilade.planner import limits
from defilade.planner.service.keys import Keys
from defilade.planner.service.wire import DEFAULT_ENDPOINT

_WAKE_MILLISECONDS = 100  # Windows delivers Ctrl-C only between blocking calls.
_ZAP_ENDPOINT = "inproc://zeromq.zap.01"


class Server:
    """Binds at once, so that a busy port is reported before any map is loaded."""

    def __init__(self, endpoint: str = DEFAULT_ENDPOINT, keys: Keys | None = None) -> None:
        self._stopping = threading.Event()
        self._keys = keys
        # An authenticator serves a whole context, so a guarded socket needs one of its own.
        self._context: zmq.Context[zmq.Socket[bytes]] = (
            zmq.Context() if keys else zmq.Context.instance()
        )
        self._socket = self._context.socket(zmq.ROUTER)
        self._authenticator = self._context.socket(zmq.REP) if keys else None
        if keys and self._authenticator:
            self._authenticator.bind(_ZAP_ENDPOINT)
            self._socket.curve_secretkey, self._socket.curve_server = keys.secret, True
        self._socket.setsockopt(zmq.LINGER, 0)
        self._socket.setsockopt(zmq.RCVTIMEO, _WAKE_MILLISECONDS)
        # Up to this size a sender is told of the limit. Beyond it ZeroMQ drops the connection.
        self._socket.setsockopt(zmq.MAXMSGSIZE, 16 * limits.MESSAGE_BYTES)
        try:
            self._socket.bind(endpoint)
        except zmq.ZMQError as error:
            self.__exit__()
            busy = error.errno == zmq.EADDRINUSE
            advice = "Is a service running?" if busy else f"The form is {DEFAULT_ENDPOINT}."
            message = f"Cannot listen on {endpoint}: {zmq.strerror(error.errno or 0)}. {advice}"
            raise DefiladeError("cannot_listen", message) from error
        self.endpoint: str = self._socket.getsockopt_string(zmq.LAST_ENDPOINT)

    @property
    def is_loopback(self) -> bool:
        return self.endpoint.startswith(("tcp://127.", "tcp://[::1]", "ipc://", "inproc://"))

    def run(self, answer: Callable[[bytes], bytes]) -> None:
        """Answers until `stop`. A client that does not read loses replies, and delays nobody."""
        while not self._stopping.is_set():
            if self._authenticator and not self._authenticate(self._authenticator):
                continue
            try:
                *envelope, request = self._socket.recv_multipart()
            except zmq.Again:
                continue
            reply = answer(request)
            if not self._stopping.is_set():
                self._socket.send_multipart([*envelope, reply])

    def stop(self) -> None:
        """Makes `run` return. Any thread may call it."""
        self._stopping.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()
        if self._authenticator:
            self._context.destroy(linger=0)

    def _authenticate(self, authenticator: "zmq.Socket[bytes]") -> bool:
        """Admits only the holder of the client's key, by ZAP. Returns whether a request waits.

        pyzmq's own authenticator runs on asyncio, which fails on Windows' default loop.
        """
        ready = zmq.select([authenticator, self._socket], [], [], _WAKE_MILLISECONDS / 1000)[0]
        if self._keys and authenticator in ready:
            version, sequence, *_, key = authenticator.recv_multipart()
            status = b"200" if key == z85.decode(self._keys.peer) else b"400"
            authenticator.send_multipart([version, sequence, status, b"", b"", b""])
        return self._socket in ready
