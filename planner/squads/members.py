"""Who is in which squad. A bot joins by naming the squad, and leaves by falling silent."""

import math
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, field

from defilade.base.limits import check_count
from defilade.planner import limits
from defilade.planner.maps.places import Place
from defilade.planner.memory.roster import BotKey
from defilade.ut2004.game import Vector

SILENT_SECONDS = 3.0
"""A bot that has not asked for this long is gone. A pad's flight, with no requests, is shorter."""


@dataclass(slots=True)
class Member:
    """One bot's trip with a squad, as of its latest request."""

    goals: list[Place]
    wave: int = 0
    """A member ignores later waves. A bot that has died joins the next, so nobody waits for it."""
    began_at: float = 0.0
    died_at: float | None = None
    """When a request outside the squad reported the bot's death. That ends its trip."""
    goal: Place | None = None
    """Which of `goals` it is heading for."""
    links: list[int] = field(default_factory=list)
    trail: list[int] = field(default_factory=list)
    """The links that it has run, which its squad-mates still keep off."""
    approach: Vector = (0.0, 0.0, 0.0)
    heard_at: float = 0.0
    arrives_at: float = 0.0
    """When it would arrive if it did not wait."""
    latest_arrival: float | None = None
    """It waits for nobody past this time."""
    delay: float = 0.0
    wait_at: int = 0
    fought_at: float = -math.inf
    """When it last saw an enemy."""

    def is_on_its_way(self, now: float) -> bool:
        return self.died_at is None and abs(now - self.heard_at) <= SILENT_SECONDS


class Members:
    def __init__(self) -> None:
        self._by_bot: OrderedDict[BotKey, Hashable] = OrderedDict()
        self._squads: dict[Hashable, dict[BotKey, Member]] = {}

    def present(self, squad: Hashable, now: float) -> dict[BotKey, Member]:
        """Returns the squad's members that have neither fallen silent nor died."""
        members = self._squads.get(squad, {}).items()
        return {bot: each for bot, each in members if each.is_on_its_way(now)}

    def find(self, bot: BotKey) -> Member | None:
        """Returns the bot's latest trip with any squad, even if that is over."""
        return self._squads.get(self._by_bot.get(bot), {}).get(bot)

    def check_room(self, present: dict[BotKey, Member], bot: BotKey) -> None:
        check_count(len(present) + (bot not in present), limits.SQUAD, "bots in a squad")

    def keep(self, squad: Hashable, bot: BotKey, member: Member) -> None:
        self.remove(bot)
        self._by_bot[bot] = squad
        self._squads.setdefault(squad, {})[bot] = member
        if len(self._by_bot) > limits.REMEMBERED_BOTS:
            self.remove(next(iter(self._by_bot)))

    def remove(self, bot: BotKey) -> None:
        if (squad := self._by_bot.pop(bot, None)) is not None:
            del self._squads[squad][bot]
            if not self._squads[squad]:
                del self._squads[squad]
