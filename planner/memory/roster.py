"""Which bots and teams are remembered. Past a limit, the longest silent are dropped."""

from collections import OrderedDict
from collections.abc import Hashable
from contextlib import AbstractContextManager
from typing import NamedTuple

from planner import limits
from planner.arrays import Floats
from planner.compiled.snapshots import restoring
from planner.game import Vector
from planner.limits import check_name
from planner.maps.path import NO_PATH
from planner.memory.layout import BotMemory, TeamMemory, new_bot_memory, new_team_memory

BotKey = tuple[str | None, str]
"""The match and the bot's name."""

_FRESH_SECONDS = 5.0


class Teammate(NamedTuple):
    position: Vector
    place: Vector
    """Where it stands, or is heading."""


class _GivenPlace(NamedTuple):
    waypoint: int
    seconds: float


class Roster:
    """A request first `find`s its memory, and has it kept only once it has been answered."""

    def __init__(self, waypoint_count: int, pickup_count: int) -> None:
        self._counts = (waypoint_count, pickup_count)
        self._bots: OrderedDict[BotKey, BotMemory] = OrderedDict()
        self._teams: OrderedDict[Hashable, TeamMemory] = OrderedDict()
        self._team_keys: dict[BotKey, Hashable] = {}
        self._given_places: dict[BotKey, _GivenPlace] = {}
        self._anonymous_memory = new_bot_memory(*self._counts), new_team_memory(*self._counts)
        """It is wiped for each request that names no bot."""

    def __len__(self) -> int:
        return len(self._bots)

    def find(
        self, match: str | None, name: str | None, team: int | str | None
    ) -> tuple[BotMemory, TeamMemory]:
        """Returns what the bot and its team remember, or blank memory for a newcomer."""
        if name is None:
            return self._anonymous_memory
        key = (match, name)
        bot, shared = self._bots.get(key), self._teams.get(_team_key(key, team))
        if bot is None or shared is None:
            for label in (*key, team):
                if isinstance(label, str):
                    check_name(label, "the name of a bot, a team or a match")
        return bot or new_bot_memory(*self._counts), shared or new_team_memory(*self._counts)

    def keep(self, key: BotKey, team: int | str | None, bot: BotMemory, shared: TeamMemory) -> None:
        team_key = self._team_keys[key] = _team_key(key, team)
        self._bots[key], self._teams[team_key] = bot, shared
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
        return self._teams.get(self._team_keys.get(key))

    def give_place(self, key: BotKey, waypoint: int, seconds: float) -> None:
        """Notes that the bot is heading for a place `seconds` away, until its next request."""
        self._given_places[key] = _GivenPlace(waypoint, seconds)

    def teammates_of(self, key: BotKey, positions: Floats) -> list[Teammate]:
        """Returns an entry for each place where another bot of the team stands or is heading.

        A silent bot is soon gone from where it stood, and from its goal soon after it is due there.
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
        return restoring(self._bots[key], self._teams[self._team_keys[key]])

    def forget(self, key: BotKey) -> None:
        """What the bot told its team stays until the team's last bot is gone."""
        self._bots.pop(key, None)
        self._given_places.pop(key, None)
        team_key = self._team_keys.pop(key, None)
        if team_key not in self._team_keys.values():
            self._teams.pop(team_key, None)


def _team_key(key: BotKey, team: int | str | None) -> Hashable:
    return (key,) if team is None else (key[0], team)
