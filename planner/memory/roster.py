"""Which bots and teams are remembered. Past a limit, the longest silent are dropped."""

import math
import time
from collections import OrderedDict
from collections.abc import Hashable
from contextlib import AbstractContextManager
from itertools import count
from typing import NamedTuple

from msgspec import Struct

from defilade.base.arrays import Floats
from defilade.base.compiled.snapshots import restoring
from defilade.base.errors import DefiladeError
from defilade.base.limits import check_name
from defilade.planner import limits
from defilade.planner.calls import Call
from defilade.planner.maps.path import NO_PATH
from defilade.planner.memory.layout import (
    RESTART_SECONDS,
    BotMemory,
    TeamMemory,
    new_bot_memory,
    new_team_memory,
    release_claims,
)
from defilade.planner.state import team_label
from defilade.ut2004.game import Vector

BotKey = tuple[str | None, str]
"""The match and the bot's name."""

_FRESH_SECONDS = 5.0
_LAPSE_SECONDS = 10.0
"""A team that has been silent for this long, in real time, may go on with any clock."""


class TeamClock:
    """Refuses a request whose clock disagrees with its team's, since a team has one memory."""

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
        """Records the clock of a request that has been answered."""
        self._heard_at, latest = time.monotonic(), self._latest
        if now is None or latest is None or not latest - RESTART_SECONDS <= now <= latest:
            self._latest = now


class Teammate(NamedTuple):
    position: Vector
    place: Vector
    """Where it stands, or is heading."""


class _GivenPlace(NamedTuple):
    waypoint: int
    seconds: float


class _Team(Struct):
    key: Hashable
    memory: TeamMemory
    clock: TeamClock


class Remembered(Struct):
    key: BotKey
    bot: BotMemory
    team: _Team


class Roster:
    """Holds the memories. A request calls `find`, and calls `keep` only once it is answered."""

    def __init__(self, waypoint_count: int, pickup_count: int) -> None:
        self._counts, self._numbers = (waypoint_count, pickup_count), count(1)
        self._bots: OrderedDict[BotKey, BotMemory] = OrderedDict()
        self._teams: OrderedDict[Hashable, _Team] = OrderedDict()
        self._team_keys: dict[BotKey, Hashable] = {}
        self._given_places: dict[BotKey, _GivenPlace] = {}
        no_team = _Team(None, new_team_memory(*self._counts), TeamClock())
        self._anonymous = Remembered((None, ""), new_bot_memory(*self._counts, 0), no_team)
        """The memory of requests that name no bot. Each such request wipes it."""

    def __len__(self) -> int:
        return len(self._bots)

    def find(self, call: Call, shares_with_team: bool) -> Remembered:
        """Returns what the bot and its team remember, or blank memory for a newcomer."""
        if call.bot is None:
            return self._anonymous
        key, label = (call.match, call.bot), team_label(call.state.team)
        team_key = (key,) if label is None or not shares_with_team else (call.match, label)
        bot, team = self._bots.get(key), self._teams.get(team_key)
        if bot is None or team is None:
            for name in (*key, label):
                if isinstance(name, str):
                    check_name(name, "the name of a bot, a team or a match")
        team = team or _Team(team_key, new_team_memory(*self._counts), TeamClock())
        team.clock.check(call.bot, bot, call.state.time)
        return Remembered(key, bot or new_bot_memory(*self._counts, next(self._numbers)), team)

    def keep(self, remembered: Remembered, now: float | None) -> None:
        key, bot, team = remembered.key, remembered.bot, remembered.team
        team_key = self._team_keys[key] = team.key
        self._bots[key], self._teams[team_key] = bot, team
        team.clock.note(now)
        self._given_places.pop(key, None)
        self._bots.move_to_end(key)
        self._teams.move_to_end(team_key)
        if len(self._bots) > limits.REMEMBERED_BOTS:
            dropped = self._bots.popitem(last=False)[0]
            del self._team_keys[dropped]
            self._given_places.pop(dropped, None)
        if len(self._teams) > limits.REMEMBERED_BOTS:
            self._teams.popitem(last=False)

    def team_of(self, key: BotKey) -> TeamMemory | None:
        team = self._teams.get(self._team_keys.get(key))
        return team.memory if team else None

    def teammate(self, key: BotKey, team: object) -> BotMemory | None:
        """Returns the bot's memory, if it shares with that team. No bot learns an enemy's route."""
        is_on_team = self._team_keys.get(key) == (key[0], team_label(team))
        return self._bots[key] if is_on_team else None

    def give_place(self, key: BotKey, waypoint: int, seconds: float) -> None:
        """Notes that the bot is heading for a place `seconds` away, until its next request."""
        self._given_places[key] = _GivenPlace(waypoint, seconds)

    def teammates_of(self, key: BotKey, positions: Floats) -> list[Teammate]:
        """Returns an entry for each place where another bot of the team stands or is heading.

        A silent bot's position expires after 5 s, and its goal 5 s after it was due there.
        """
        now, team_key, teammates = self._bots[key].summary.time, self._team_keys[key], []
        for other in [k for k, team in self._team_keys.items() if team == team_key and k != key]:
            summary, route = self._bots[other].summary, self._bots[other].route.summary
            position = (summary.x, summary.y, summary.z)
            places = [(position, 0.0)]
            if route.status != NO_PATH:
                places.append((positions[summary.goal], route.seconds))
            if given := self._given_places.get(other):
                places.append((positions[given.waypoint], given.seconds))
            silence = abs(now - summary.time)
            teammates += [
                Teammate(position, place)
                for place, seconds in places
                if silence <= seconds + _FRESH_SECONDS
            ]
        return teammates

    def on_trial(self, key: BotKey) -> AbstractContextManager[None]:
        """Within this context, the bot's requests leave no trace in its or its team's memory."""
        return restoring(self._bots[key], self._teams[self._team_keys[key]].memory)

    def forget(self, key: BotKey) -> None:
        """Drops the bot. What it told its team stays until the team's last bot is gone."""
        if (team := self.team_of(key)) and key in self._bots:
            release_claims(team, self._bots[key])
        self._bots.pop(key, None)
        self._given_places.pop(key, None)
        team_key = self._team_keys.pop(key, None)
        if team_key not in self._team_keys.values():
            self._teams.pop(team_key, None)
