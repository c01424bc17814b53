"""Which bots and teams are remembered. Past a limit, the longest silent are dropped."""

from collections import OrderedDict
from collections.abc import Hashable

from planner import limits
from planner.limits import check_name
from planner.memory.layout import BotMemory, TeamMemory, new_bot_memory, new_team_memory

BotKey = tuple[str | None, str]
"""The match and the bot's name."""


class Roster:
    """A request first `find`s its memory, and has it kept only once it has been answered."""

    def __init__(self, waypoint_count: int, pickup_count: int) -> None:
        self._counts = (waypoint_count, pickup_count)
        self._bots: OrderedDict[BotKey, BotMemory] = OrderedDict()
        self._teams: OrderedDict[Hashable, TeamMemory] = OrderedDict()
        self._team_keys: dict[BotKey, Hashable] = {}
        self.anonymous_memory = new_bot_memory(*self._counts), new_team_memory(*self._counts)
        """It is wiped for each request that names no bot."""

    def __len__(self) -> int:
        return len(self._bots)

    def find(self, key: BotKey, team: int | str | None) -> tuple[BotMemory, TeamMemory]:
        """Returns what the bot and its team remember, or blank memory for a newcomer."""
        bot, shared = self._bots.get(key), self._teams.get(_team_key(key, team))
        if bot is None or shared is None:
            for name in (*key, team):
                if isinstance(name, str):
                    check_name(name, "the name of a bot, a team or a match")
        return bot or new_bot_memory(*self._counts), shared or new_team_memory(*self._counts)

    def keep(self, key: BotKey, team: int | str | None, bot: BotMemory, shared: TeamMemory) -> None:
        team_key = self._team_keys[key] = _team_key(key, team)
        self._bots[key], self._teams[team_key] = bot, shared
        self._bots.move_to_end(key)
        self._teams.move_to_end(team_key)
        if len(self._bots) > limits.REMEMBERED_BOTS:
            del self._team_keys[self._bots.popitem(last=False)[0]]
        if len(self._teams) > limits.REMEMBERED_BOTS:
            self._teams.popitem(last=False)

    def team_of(self, key: BotKey) -> TeamMemory | None:
        return self._teams.get(self._team_keys.get(key))

    def forget(self, key: BotKey) -> None:
        """What the bot told its team stays until the team's last bot is gone."""
        self._bots.pop(key, None)
        team_key = self._team_keys.pop(key, None)
        if team_key not in self._team_keys.values():
            self._teams.pop(team_key, None)


def _team_key(key: BotKey, team: int | str | None) -> Hashable:
    return (key,) if team is None else (key[0], team)
