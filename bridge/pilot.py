"""How a server's messages become a bot's commands. Start reading here.

A `Pilot` plays one bot. It does no I/O: its caller gives messages to `receive`, and sends whatever
is then in `session.outbox`. `network/` does that over TCP and the arena does it in memory, so the
same bot runs in both.

    messages
       |  1 gamebots/     follow the handshake, and group the messages
     events
       |  2 perception/   update what the bot knows
    Perception
       |  3 bots/         call the hooks and `think`, which names goals
      Trip
       |  4 routing/      ask for a route                <->  a planner, here or in a service
     Route
       |  5 movement/     steer along the route
    commands

Imports run one way: `bots/`, then `routing/`, `movement/`, `perception/` and `gamebots/`.

1. `BotSession` gives three kinds of event. A *batch* is all that the bot senses at one time, and
   comes about four times a second. An *update* is only its position and velocity, and comes about
   five times as often. Any other message, such as a hit or a pickup, is passed on by itself.
2. `Perception` keeps the state of the game, and collects the changes that the planner must hear of.
3. `think` runs once a batch. Its orders stand until it gives others.
4. `Navigator` holds the state of the trip. `RouteAsker` asks again at every batch and never waits
   for the answer. While none comes, it falls back on the quickest route over the server's graph.
5. `Follower` steers at every update. It reports a link that it cannot follow to the planner.

The `Bot` and its `BotResult` last for the whole run. All else is made anew for each match.
"""

import random
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from defilade.bridge.bots.bot import Bot, supply_parts
from defilade.bridge.bots.hooks import Hooks
from defilade.bridge.bots.queries import Queries
from defilade.bridge.bots.shooting import Trigger
from defilade.bridge.bots.tally import BotResult, Tally
from defilade.bridge.gamebots.commands import Init
from defilade.bridge.gamebots.messages import Message, Update
from defilade.bridge.gamebots.session import Batch, BotSession, Entered, Event
from defilade.bridge.perception.perception import Perception
from defilade.bridge.routing.known_map import KnownMap
from defilade.bridge.routing.navigator import Navigator
from defilade.bridge.routing.route_source import RouteSource
from defilade.planner.maps.graph import Graph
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
    """If this is given, the bot has one life, which begins there."""
    number: int = 0
    shared: dict[Any, Any] | None = None
    """The dict that all the bots of a side hold as `Bot.shared`."""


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
        """Called with each batch and event, after the bot has handled it."""
        self.holds_next_think = False
        """If set, the bot takes in its next batch, and thinks only at `resume`."""
        self._held: list[Event] = []
        """The batch that the bot has yet to think about, and all that came after it."""
        self.result = BotResult(entry.name)
        self._tally = Tally(self.result)
        self._hooks: Hooks | None = None
        bot.random = random.Random(entry.seed)
        self.reconnect()

    def reconnect(self) -> None:
        """Begins a new connection, on which nothing of the last match is known."""
        self.finish()
        entry = self.entry
        init = Init(entry.name, entry.team, entry.skill, should_lead_target=True)
        if entry.start:
            init.manual_spawn, init.location = True, entry.start
        self.session = BotSession(init, entry.password)
        self.senses = self.navigator = self._hooks = None

    def receive(self, messages: Iterable[Message]) -> None:
        for event in map(self.session.receive, messages):
            if self._held and event is not None:
                self._held.append(event)
            elif event is not None:
                self._handle(event)

    def resume(self) -> None:
        """Lets a bot that was held before its `think` go on."""
        self.holds_next_think = False
        if self._held:
            (_, *later), self._held = self._held, []
            self._think()
            for event in later:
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
                if self.holds_next_think:
                    self._held = [event]
                else:
                    self._think()
        elif isinstance(event, Message):
            senses.take_event(event)
            self._trigger.on_event(event)
            navigator.on_event(event)
            hooks.on_event(event)
        else:
            self.finish()
        self._tally.on_event(senses, event)
        if self.watcher:
            self.watcher(event)

    def _think(self) -> None:
        assert self.navigator is not None
        self.bot.think()
        self._trigger.on_batch()
        self.navigator.on_batch()

    def _enter(self, entered: Entered) -> None:
        entry, routes, outbox = self.entry, self._routes, self.session.outbox
        self.senses = senses = Perception(entered)
        known_map = KnownMap(senses, routes)
        self.navigator = Navigator(known_map, routes, outbox, draws=entry.draws_route)
        self._hooks = Hooks(self.bot, senses, known_map)
        self._trigger = Trigger(senses, self.navigator.controls, outbox)
        supply_parts(
            self.bot,
            number=entry.number,
            shared={} if entry.shared is None else entry.shared,
            outbox=outbox,
            senses=senses,
            known_map=known_map,
            navigator=self.navigator,
            trigger=self._trigger,
            queries=Queries(senses, routes),
        )
        self._tally.begin_match()
        if self._on_level:
            self._on_level(entered.graph)
