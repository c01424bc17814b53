"""The ROUTER socket in front of a handler."""

import threading
from collections.abc import Callable
from typing import Self

import zmq

from planner import limits
from planner.errors import DefiladeError
from planner.service.wire import DEFAULT_ENDPOINT

_WAKE_MILLISECONDS = 100  # Windows delivers Ctrl-C only between blocking calls.


class Server:
    """Binds at once, so that a busy port is reported before any map is loaded."""

    def __init__(self, endpoint: str = DEFAULT_ENDPOINT) -> None:
        self._stopping = threading.Event()
        self._socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.ROUTER)
        self._socket.setsockopt(zmq.LINGER, 0)
        self._socket.setsockopt(zmq.RCVTIMEO, _WAKE_MILLISECONDS)
        # Up to this size a sender is told of the limit. Beyond it ZeroMQ drops the connection.
        self._socket.setsockopt(zmq.MAXMSGSIZE, 16 * limits.MESSAGE_BYTES)
        try:
            self._socket.bind(endpoint)
        except zmq.ZMQError as error:
            self._socket.close()
            busy = error.errno == zmq.EADDRINUSE
            advice = "Is a service running?" if busy else f"The form is {DEFAULT_ENDPOINT}."
            message = f"Cannot listen on {endpoint}: {zmq.strerror(error.errno or 0)}. {advice}"
            raise DefiladeError("cannot_listen", message) from error
        self.endpoint: str = self._socket.getsockopt_string(zmq.LAST_ENDPOINT)

    @property
    def is_loopback(self) -> bool:
        return self.endpoint.startswith(("tcp://127.", "tcp://[::1]", "ipc://", "inproc://"))

    def run(self, answer: Callable[[bytes], bytes]) -> None:
        """Answer until `stop`. A client that does not read loses replies, and delays no other."""
        while not self._stopping.is_set():
            try:
                *envelope, request = self._socket.recv_multipart()
            except zmq.Again:
                continue
            reply = answer(request)
            if not self._stopping.is_set():
                self._socket.send_multipart([*envelope, reply])

    def stop(self) -> None:
        """Safe to call from any thread."""
        self._stopping.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()
