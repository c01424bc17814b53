"""Runs bots against a server: one socket each, all in one thread."""

import selectors
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from bridge.connection import Address, Connection
from bridge.gamebots.session import Phase
from bridge.roaming_bot import RoamingBot
from planner.errors import DefiladeError

_JOIN_SECONDS = 30.0


def run_bots(server: Address, bots: Sequence[RoamingBot], is_done: Callable[[], bool]) -> None:
    """Play until `is_done`, or until the match ends."""
    deadline = time.monotonic() + _JOIN_SECONDS
    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        for bot in bots:
            connection = stack.enter_context(Connection(server))
            selector.register(connection.socket, selectors.EVENT_READ, (connection, bot))
        while not is_done() and all(bot.session.phase is not Phase.FINISHED for bot in bots):
            for key, _ in selector.select(0.1):
                connection, bot = key.data
                for message in connection.receive():
                    bot.receive(message)
                connection.send(bot.session.outbox)
                bot.session.outbox.clear()
            joining = any(bot.session.phase.value < Phase.PLAYING.value for bot in bots)
            if joining and time.monotonic() > deadline:
                raise DefiladeError("timeout", f"{server} did not finish the GameBots handshake.")
