"""Refuses a request whose clock disagrees with its team's, since a team has one memory."""

import math
import time

from planner.errors import DefiladeError
from planner.memory.layout import RESTART_SECONDS

_LAPSE_SECONDS = 10.0
"""A team that has been silent for this long, in real time, may go on with any clock."""


class TeamClock:
    def __init__(self) -> None:
        self._heard_at = -math.inf
        self._latest: float | None = None
        """The team's latest `time`, or None if its bots send none."""
        self._restarter: str | None = None
        """The bot whose request last set the team's clock back."""
        self._restarter_time = 0.0

    def check(self, bot: str, now: float | None) -> None:
        if self._latest is None or now is None:
            if self._latest is now:
                return
            sent, earlier = ("no", "one") if now is None else ("a", "none")
            fault = f"{bot!r} sends {sent} `time`, and its team's earlier requests sent {earlier}."
        else:
            # A new match sets a clock back once. One that runs on and is behind again is skewed.
            runs_on = bot == self._restarter and now >= self._restarter_time
            if not (runs_on and now < self._latest - RESTART_SECONDS):
                return
            fault = f"The `time` of {bot!r} is {self._latest - now:.0f} s behind its team's."
        if time.monotonic() < self._heard_at + _LAPSE_SECONDS:
            advice = "All the requests of a team must send the game's clock, or none of them."
            raise DefiladeError("mixed_clocks", f"{fault} {advice}")

    def note(self, bot: str, now: float | None) -> None:
        """Takes in a request that has been answered."""
        self._heard_at = time.monotonic()
        if now is None or self._latest is None:
            self._latest, self._restarter = now, None
            return
        if now < self._latest - RESTART_SECONDS:
            self._latest, self._restarter = now, bot
        elif now > self._latest:
            self._latest = now
        if bot == self._restarter:
            self._restarter_time = now
