"""Joins a bot's logic to a session, its senses and a navigator. It does no I/O."""

import random
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from defilade.bridge.bots.bot import Bot
from defilade.bridge.bots.hooks import Hooks
from defilade.bridge.bots.rig import Rig
from defilade.bridge.bots.tally import BotResult, Tally
from defilade.bridge.gamebots.commands import Init
from defilade.bridge.gamebots.messages import Message, Update
from defilade.bridge.gamebots.session import Batch, BotSession, Entered, Event
from defilade.bridge.perception.perception import Perception
from defilade.bridge.routing.navigator import Navigator
from defilade.bridge.routing.route_source import RouteSource
from defilade.planner.maps.graph import Graph
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import Vector


class JoinOptions(NamedTuple):
    """How a bot enters a game."""

    name: str
    team: int | None = None
    skill: float = 4.0
    seed: int = 0
    password: str | None = None
    draws_route: bool = False
    start: Vector | None = None
    """With this it has one life, which begins there."""
    number: int = 0
    shared: dict[Any, Any] | None = None
    """One for all the bots of a side."""


class Pilot:
    def __init__(
        self,
        bot: Bot,
        entry: JoinOptions,
        routes: RouteSource,
        on_level: Callable[[Graph], None] | None = None,
    ) -> None:
        self.bot, self.entry = bot, entry
        self.navigator: Navigator | None = None
        self._routes, self._on_level = routes, on_level
        self.senses: Perception | None = None
        self.watcher: Callable[[Event], None] | None = None
        """Is shown each batch and event, once the bot has sensed it."""
        self.result = BotResult(entry.name)
        self._tally = Tally(self.result)
        self._hooks: Hooks | None = None
        bot.random = random.Random(entry.seed)
        self.reconnect()

    def reconnect(self) -> None:
        """Begin a new connection, on which nothing of the last match is known."""
        self.finish()
        entry = self.entry
        init = Init(entry.name, entry.team, entry.skill, should_lead_target=True)
        if entry.start:
            init.manual_spawn, init.location = True, entry.start
        self.session = BotSession(init, entry.password)
        self.senses = self.navigator = self._hooks = None

    def receive(self, messages: Iterable[Message]) -> None:
        for event in map(self.session.receive, messages):
            if event is not None:
                self._handle(event)

    def finish(self) -> None:
        """Tells the bot that its match is over, unless it has been told."""
        if self._hooks:
            self._hooks.on_end()

    def _handle(self, event: Event) -> None:
        senses, navigator, hooks = self.senses, self.navigator, self._hooks
        if senses is None or navigator is None or hooks is None:
            if isinstance(event, Entered):
                self._enter(event)
            return
        if isinstance(event, Update):
            if event.loc and senses.is_alive and not senses.info.bots_paused:
                senses.position, senses.velocity = event.loc, event.vel
                navigator.on_update()
            return
        if isinstance(event, Batch):
            senses.take_batch(event)
            if senses.info.bots_paused:
                navigator.hold()
            elif senses.is_alive:
                hooks.on_batch()
                self.bot.think()
                self.bot._rig.trigger.on_batch()
                navigator.on_batch()
        elif isinstance(event, Message):
            senses.take_event(event)
            self.bot._rig.trigger.on_event(event)
            navigator.on_event(event)
            hooks.on_event(event)
        else:
            self.finish()
            return
        self._tally.on_event(senses, event)
        if self.watcher:
            self.watcher(event)

    def _enter(self, entered: Entered) -> None:
        outbox, draws_route = self.session.outbox, self.entry.draws_route
        rig = self.bot._rig = Rig(entered, self._routes, outbox, draws_route=draws_route)
        rig.number = self.entry.number
        if self.entry.shared is not None:
            rig.shared = self.entry.shared
        self.senses, self.navigator, self._hooks = rig.senses, rig.navigator, Hooks(self.bot, rig)
        self._tally.begin_match()
        if self._on_level:
            self._on_level(entered.graph)


def world_known_to(bot: Bot) -> TacticalMap:
    """The bot's `world`, whatever its author has since assigned to that name."""
    return bot._rig.known_map.world
