"""Runs bots against a server: one socket each, all in one thread."""

import logging
import math
import selectors
import time
from collections.abc import Callable, Sequence

from defilade.base.errors import DefiladeError
from defilade.bridge.gamebots.commands import Ping
from defilade.bridge.gamebots.session import Phase
from defilade.bridge.network.connection import Address, Connection, Transcript
from defilade.bridge.pilot import Pilot

_log = logging.getLogger("defilade")
_PING_SECONDS, _LOST_SECONDS = 5.0, 30.0
_RETRY_SECONDS, _GIVE_UP_SECONDS = 0.5, 120.0  # The next map loads some 34 s after a match.
_PASSING_FAULTS = ("no_server", "server_lost", "server_full")


class BotConnection:
    """One bot's connection, which is made again after a match or a fault."""

    def __init__(
        self, pilot: Pilot, transcript: Transcript | None = None, *, rejoins: bool = True
    ) -> None:
        self.pilot = pilot
        self.is_held = False
        """While this is true, the bot does not connect."""
        self._rejoins = rejoins
        self.matches = 0
        self.connection: Connection | None = None
        self._transcript = transcript
        self._has_played = False
        self._heard_at = self._pinged_at = self._retry_at = 0.0
        self._absent_since = math.inf

    def tend(self, server: Address, selector: selectors.BaseSelector, now: float) -> None:
        """Connects the bot if that is due, pings a silent server, and raises if the server is lost.

        Dead, paused and finished bots get no batches, so only an unanswered ping is a loss.
        """
        if self.connection is None:
            if now >= self._retry_at and not self.is_held:
                self.pilot.reconnect()
                self.connection = Connection(server, transcript=self._transcript)
                self._heard_at = now
                selector.register(self.connection.socket, selectors.EVENT_READ, self)
        elif now > self._heard_at + _LOST_SECONDS:
            raise DefiladeError("server_lost", f"{server} has stopped answering.")
        elif (
            self.pilot.session.phase is Phase.PLAYING
            and now > max(self._heard_at, self._pinged_at) + _PING_SECONDS
        ):
            self._pinged_at = now
            self.connection.send([Ping()])

    def exchange(self, selector: selectors.BaseSelector, now: float) -> None:
        assert self.connection is not None
        session, self._heard_at = self.pilot.session, now
        self.pilot.receive(self.connection.receive())
        if session.phase is Phase.FINISHED:
            if not self._rejoins:
                raise DefiladeError("server_lost", "The server ended the match.")
            self.matches += 1
            _log.info("%s's match is over.", self.pilot.entry.name)
            self.leave(selector, now)
            return
        if session.phase is Phase.PLAYING:
            self._has_played, self._absent_since = True, math.inf
        if session.outbox:
            self.connection.send(session.outbox)
            session.outbox.clear()

    def recover(self, error: DefiladeError, selector: selectors.BaseSelector, now: float) -> None:
        """Drops the connection so as to try again, or raises the error if that would not help.

        A fault before the bot has ever played is raised, since the user must fix it.
        """
        if (
            not (self._has_played and self._rejoins)
            or error.code not in _PASSING_FAULTS
            or now > self._absent_since + _GIVE_UP_SECONDS
        ):
            raise error
        if self._absent_since == math.inf:
            _log.warning("%s Trying again for %.0f s.", error, _GIVE_UP_SECONDS)
        self.leave(selector, now)

    def leave(self, selector: selectors.BaseSelector, now: float) -> None:
        if self.connection:
            selector.unregister(self.connection.socket)
            self.connection.close()
        self.connection, self._retry_at = None, now + _RETRY_SECONDS
        self._absent_since = min(self._absent_since, now)


def run_bots(server: Address, bots: Sequence[BotConnection], is_done: Callable[[], bool]) -> None:
    with selectors.DefaultSelector() as selector:
        try:
            while not is_done():
                if selector.get_map():
                    ready = {key.data for key, _ in selector.select(0.1)}
                else:
                    ready = set()
                    time.sleep(0.1)  # Windows refuses to select on nothing.
                for bot in bots:
                    now = time.monotonic()
                    try:
                        if bot in ready:
                            bot.exchange(selector, now)
                        else:
                            bot.tend(server, selector, now)
                    except DefiladeError as error:
                        bot.recover(error, selector, now)
        finally:
            for bot in bots:
                bot.leave(selector, 0.0)
