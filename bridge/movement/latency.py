"""How late commands take effect, and how often the bot learns where it is."""

import logging
import math
from collections import deque
from statistics import median

from defilade.bridge.gamebots.commands import Command, Ping

_log = logging.getLogger("defilade")
_ONE_TICK = 0.05
_SAMPLES = 5
_PING_SECONDS = 2.0
SLOWEST_REACTION_SECONDS = 0.6
"""A delay and a wait between fixes that add up to more make the follower slow and unreliable."""


class Latency:
    """Estimates how late commands take effect, and how far apart the bot's positions come.

    Times are game seconds, so a fast game shows as a slow connection.
    """

    def __init__(self, outbox: list[Command]) -> None:
        self.command_seconds = _ONE_TICK
        """The time from a fix (a report of the position) until a command in reply takes effect."""
        self.fix_seconds = _ONE_TICK
        """The time from one fix to the next."""
        self.has_updates = False
        """Whether `UPD` came between the last two batches. If not, batches are the only fixes."""
        self._outbox = outbox
        self._delays: deque[float] = deque(maxlen=_SAMPLES)
        self._intervals: deque[float] = deque(maxlen=_SAMPLES)
        self._updates = 0
        self._batch_at: float | None = None
        self._pinged_at = -math.inf
        self._awaits_pong = self._has_warned = False

    def on_update(self) -> None:
        self._updates += 1

    def on_batch(self, time: float) -> None:
        if self._batch_at is not None and time > self._batch_at:
            self._intervals.append((time - self._batch_at) / max(self._updates, 1))
            self.fix_seconds = median(self._intervals)
            self._warn_if_slow()
        self.has_updates = self._updates > 0
        self._updates = 0
        self._batch_at = time
        if not self._awaits_pong and time >= self._pinged_at + _PING_SECONDS:
            self._awaits_pong = True
            self._pinged_at = time
            self._outbox.append(Ping())

    def on_pong(self, time: float | None) -> None:
        """Updates the delay of commands from the answer to a ping.

        A `PONG` bears the game time at which the server obeyed the `PING`.
        """
        if self._awaits_pong and time is not None:
            self._delays.append(max(time - self._pinged_at, 0.0))
            self.command_seconds = median(self._delays)
        self._awaits_pong = False

    def on_spawn(self) -> None:
        """Restarts the timing of positions, since a dead bot gets no batches."""
        self._batch_at = None

    def _warn_if_slow(self) -> None:
        """Warns once of a lasting delay, but not of a stall that is over within a few pings."""
        # Some servers' `PONG` bears no time, and then there is no delay to wait for.
        is_sure = len(self._intervals) == _SAMPLES and len(self._delays) in (0, _SAMPLES)
        least_delay = min(self._delays, default=self.command_seconds)
        is_slow = least_delay + self.fix_seconds > SLOWEST_REACTION_SECONDS
        if is_sure and is_slow and not self._has_warned:
            self._has_warned = True
            _log.warning(
                "The game is too fast, or a machine too busy, for a bot to move well: it learns"
                " where it is every %.2f game seconds, and is obeyed %.2f later. Together they"
                " should be at most %.1f. Lower the game speed, unless the level is still being"
                " analysed.",
                self.fix_seconds,
                self.command_seconds,
                SLOWEST_REACTION_SECONDS,
            )
