"""Joins a bot's logic to a session, its senses and a navigator. It does no I/O."""

import random
from collections.abc import Callable, Iterable
from typing import NamedTuple

from bridge.bot import Bot
from bridge.gamebots.commands import Init
from bridge.gamebots.messages import Message, Update
from bridge.gamebots.session import Batch, BotSession, Entered, Event
from bridge.navigator import Navigator
from bridge.perception import Perception
from bridge.route_source import RouteSource
from planner.game import Vector
from planner.maps.graph import Graph


class Entry(NamedTuple):
    """How a bot enters a game."""

    name: str
    team: int | None = None
    skill: float = 4.0
    seed: int = 0
    password: str | None = None
    draws_route: bool = False
    start: Vector | None = None
    """With this it has one life, which begins there."""


class Pilot:
    def __init__(
        self,
        bot: Bot,
        entry: Entry,
        routes: RouteSource,
        on_level: Callable[[Graph], None] | None = None,
    ) -> None:
        self.bot, self.entry = bot, entry
        self.navigator: Navigator | None = None
        self._routes, self._on_level = routes, on_level
        self.senses: Perception | None = None
        self.watcher: Callable[[Event], None] | None = None
        """Is shown each batch and event, once the bot has sensed it."""
        bot.random = random.Random(entry.seed)
        self.reconnect()

    def reconnect(self) -> None:
        """Begin a new connection, on which nothing of the last match is known."""
        entry = self.entry
        init = Init(entry.name, entry.team, entry.skill, should_lead_target=True)
        if entry.start:
            init.manual_spawn, init.location = True, entry.start
        self.session = BotSession(init, entry.password)
        self.senses = self.navigator = None

    def receive(self, messages: Iterable[Message]) -> None:
        for event in map(self.session.receive, messages):
            if event is not None:
                self._handle(event)

    def _handle(self, event: Event) -> None:
        senses, navigator = self.senses, self.navigator
        if senses is None or navigator is None:
            if isinstance(event, Entered):
                self._enter(event)
        elif isinstance(event, Update):
            if event.loc and senses.is_alive and not senses.info.bots_paused:
                senses.position, senses.velocity = event.loc, event.vel
                navigator.on_update()
        elif isinstance(event, Batch):
            senses.take_batch(event)
            if senses.info.bots_paused:
                navigator.hold()
            elif senses.is_alive:
                self.bot.think()
                navigator.on_batch()
            if self.watcher:
                self.watcher(event)
        elif isinstance(event, Message):
            senses.take_event(event)
            navigator.on_event(event)
            if self.watcher:
                self.watcher(event)

    def _enter(self, entered: Entered) -> None:
        bot, outbox = self.bot, self.session.outbox
        senses = self.senses = bot._senses = Perception(entered)
        self.navigator = bot._navigator = Navigator(
            senses, self._routes, outbox, draws=self.entry.draws_route
        )
        bot._outbox, bot._target = outbox, None
        if self._on_level:
            self._on_level(entered.graph)
