"""Where events go: into a recording of a whole match, or a live view of the latest ones."""

import threading
import zlib
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Hashable
from itertools import islice

from defilade.planner.maps.tactical_map import TacticalMap
from defilade.viewer import limits
from defilade.viewer.events import ENCODER, Event
from defilade.viewer.level import level_line

_QUICKEST = 1
_CHUNK_BYTES = 2**18


class Stream(ABC):
    def begin(self, world: TacticalMap) -> None:  # noqa: B027
        """Starts a match on this level. Only a live stream holds one match after another."""

    @abstractmethod
    def add(self, event: Event) -> None:
        """Appends the event. Any thread may call it."""


class Streams(Stream):
    """Passes each event on to several streams."""

    def __init__(self, *streams: Stream) -> None:
        self._streams = streams

    def begin(self, world: TacticalMap) -> None:
        for stream in self._streams:
            stream.begin(world)

    def add(self, event: Event) -> None:
        for stream in self._streams:
            stream.add(event)


class Recording(Stream):
    """Holds one match, compressed as it comes. `write_replay` adds the level."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pending = bytearray()
        self._compressor = zlib.compressobj(_QUICKEST)
        self._chunks: list[bytes] = []

    def add(self, event: Event) -> None:
        with self._lock:
            ENCODER.encode_into(event, self._pending, -1)
            self._pending += b"\n"
            if len(self._pending) > _CHUNK_BYTES:
                self._chunks.append(self._compressor.compress(self._pending))
                self._pending.clear()

    def packed(self) -> bytes:
        with self._lock:
            compressor = self._compressor.copy()
            return b"".join([*self._chunks, compressor.compress(self._pending), compressor.flush()])


class LiveStream(Stream):
    """Holds the latest events, and older ones that are still true. It never waits for a page."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._world: TacticalMap | None = None
        self._latest: deque[tuple[Hashable, bytes]] = deque()
        self._lasting: dict[Hashable, bytes] = {}
        self._bytes = self._count = 0

    def begin(self, world: TacticalMap) -> None:
        with self._lock:
            self._world = world
            self._latest.clear()
            self._lasting.clear()
            self._bytes = 0
            self._count += 1  # No event has this number, so every page must start afresh.

    def add(self, event: Event) -> None:
        line = ENCODER.encode(event) + b"\n"
        with self._lock:
            self._latest.append((event.subject, line))
            self._bytes += len(line)
            self._count += 1
            while self._bytes > limits.LIVE_BYTES:
                self._drop_oldest()

    def since(self, count: int) -> tuple[int, bytes]:
        """Returns the count of events so far, and the lines for a page that has had `count`.

        A page that is new, or has missed some, gets the level and all that is held.
        """
        with self._lock:
            world, now, missed = self._world, self._count, self._count - count
            if world is None:
                return 0, b""
            if count and 0 <= missed <= len(self._latest):
                newest = [line for _, line in islice(reversed(self._latest), missed)]
                return now, b"".join(reversed(newest))
            lasting, latest = list(self._lasting.values()), list(self._latest)
        return now, b"".join([level_line(world), *lasting, *(line for _, line in latest)])

    def _drop_oldest(self) -> None:
        subject, line = self._latest.popleft()
        self._bytes -= len(line)
        if subject and (subject in self._lasting or len(self._lasting) < limits.LASTING_EVENTS):
            self._lasting[subject] = line
