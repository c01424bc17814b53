"""Which bots and teams are remembered. Past a limit, the longest silent are dropped."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

import numpy as np

from planner import limits
from planner.errors import DefiladeError
from planner.memory.layout import NEVER, new_bot_memory, new_team_memory
from planner.pinning import pin

Kept = TypeVar("Kept")


class Team:
    def __init__(self, waypoint_count: int, pickup_count: int) -> None:
        self.memory = new_team_memory(waypoint_count, pickup_count)
        self.pinned = pin(self.memory)
        self.slots: dict[Hashable, int] = {}
        """Each enemy's row in the memory, with the one heard of least lately first."""

    def slot_for(self, enemy: Hashable) -> tuple[int, bool]:
        """The enemy's slot, and whether it has only now been given it."""
        slots = self.slots
        slot = slots.pop(enemy, None)
        if is_new := slot is None:
            if isinstance(enemy, str):
                _check_name(enemy)
            slot = len(slots) if len(slots) < limits.ENEMIES else slots.pop(next(iter(slots)))
        slots[enemy] = slot or 0
        return slot or 0, is_new

    def whereabouts(self, enemy: str) -> list[int]:
        slot, memory = self.slots.get(enemy, limits.ENEMIES), self.memory
        if slot >= memory.summary["tracks"][0] or memory.tracks["time"][slot] == NEVER:
            return []
        if not memory.tracks["is_spread"][slot]:
            return [int(memory.tracks["waypoint"][slot])]
        return [int(index) for index in np.flatnonzero(np.isfinite(memory.possible_since[slot]))]


class Bot:
    def __init__(self, waypoint_count: int, pickup_count: int) -> None:
        self.memory = new_bot_memory(waypoint_count, pickup_count)
        self.pinned = pin(self.memory)
        self.team_key: Hashable = None


class Roster:
    def __init__(self, waypoint_count: int, pickup_count: int) -> None:
        self._new_bot = partial(Bot, waypoint_count, pickup_count)
        self._new_team = partial(Team, waypoint_count, pickup_count)
        self._bots: OrderedDict[Hashable, Bot] = OrderedDict()
        self._teams: OrderedDict[Hashable, Team] = OrderedDict()
        self.stranger = self._new_bot(), self._new_team()
        """Lent, and wiped, for each request that stands alone."""

    def __len__(self) -> int:
        return len(self._bots)

    def recall(self, name: str, team: int | str | None) -> tuple[Bot, Team]:
        bot = _recall(self._bots, name, self._new_bot)
        bot.team_key = (name,) if team is None else team
        return bot, _recall(self._teams, bot.team_key, self._new_team)

    def team_of(self, name: str) -> Team | None:
        bot = self._bots.get(name)
        return self._teams.get(bot.team_key) if bot else None

    def forget(self, name: str) -> None:
        """What it told its team stays until the team's last bot is gone."""
        bot = self._bots.pop(name, None)
        if bot and all(other.team_key != bot.team_key for other in self._bots.values()):
            self._teams.pop(bot.team_key, None)


def _recall(kept: OrderedDict[Hashable, Kept], key: Hashable, new: Callable[[], Kept]) -> Kept:
    if key in kept:
        kept.move_to_end(key)
    else:
        if isinstance(key, str):
            _check_name(key)
        if len(kept) == limits.REMEMBERED_BOTS:
            kept.popitem(last=False)
        kept[key] = new()
    return kept[key]


def _check_name(name: str) -> None:
    if len(name) > limits.NAME_LENGTH:
        raise DefiladeError("too_large", f"A name has over {limits.NAME_LENGTH} characters.")
