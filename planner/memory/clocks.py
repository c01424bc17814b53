"""Refuses a request whose clock disagrees with its team's, since a team has one memory."""

import math
import time

from defilade.base.errors import DefiladeError
from defilade.planner.memory.layout import RESTART_SECONDS, BotMemory

_LAPSE_SECONDS = 10.0
"""A team that has been silent for this long, in real time, may go on with any clock."""


class TeamClock:
    """A bot with no team is a team of its own."""

    def __init__(self) -> None:
        self._heard_at = -math.inf
        self._latest: float | None = None
        """The team's latest `time`, or None if its bots send none."""

    def check(self, name: str, bot: BotMemory | None, now: float | None) -> None:
        if self._latest is None or now is None:
            if self._latest is now:
                return
            sent, earlier = ("no", "one") if now is None else ("a", "none")
            fault = f"{name!r} sends {sent} `time`, after it or a team-mate sent {earlier}."
        else:
            # A new match sets the bot's own clock back. A skewed clock runs on, behind the team's.
            if now >= self._latest - RESTART_SECONDS or bot is None or now < bot.summary.time:
                return
            fault = f"The `time` of {name!r} is {self._latest - now:.0f} s behind its team's."
        if time.monotonic() < self._heard_at + _LAPSE_SECONDS:
            advice = "Send the game's clock in all the requests of a bot and its team, or in none."
            raise DefiladeError("mixed_clocks", f"{fault} {advice}")

    def note(self, now: float | None) -> None:
        """Takes in a request that has been answered."""
        self._heard_at, latest = time.monotonic(), self._latest
        if now is None or latest is None or not latest - RESTART_SECONDS <= now <= latest:
            self._latest = now
