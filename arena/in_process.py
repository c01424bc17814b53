"""Bots in the arena with no sockets. The same code runs, and one seed gives one result."""

from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

from defilade.arena.game import TICK_SECONDS, Game
from defilade.arena.ports.bot_port import BotPort
from defilade.arena.ports.control_port import ControlPort
from defilade.arena.ports.timing import USUAL_TIMING, Timing
from defilade.arena.rules.modes import Mode
from defilade.bridge.gamebots.commands import Ready
from defilade.bridge.gamebots.messages import Message
from defilade.bridge.pilot import Pilot
from defilade.planner.maps.graph import Graph
from defilade.planner.maps.tactical_map import TacticalMap

_graphs_as_told: WeakKeyDictionary[TacticalMap, dict[Mode, Graph]] = WeakKeyDictionary()


class Match:
    def __init__(self, game: Game, pilots: Sequence[Pilot], timing: Timing = USUAL_TIMING) -> None:
        self.game = game
        self.spectator: Callable[[], None] | None = None
        """Called after each tick, before the bots get their messages."""
        self._timing = timing
        self._players = [(BotPort(game, timing=timing), pilot) for pilot in pilots]
        self._controls: list[tuple[ControlPort, Callable[[list[Message]], None]]] = []
        self.deliver()

    def join(self, pilot: Pilot, first_batch_at: float) -> None:
        """Takes one more bot through its handshake. It spawns before this returns."""
        # Reading a level's waypoints takes as long as twenty thinks, so each is read only once.
        graphs, mode = _graphs_as_told.setdefault(self.game.world, {}), self.game.mode
        pilot.session.known_graph = graphs.get(mode)
        port = BotPort(
            self.game,
            None,
            self._timing,
            first_batch_at=first_batch_at,
            sends_waypoints=mode not in graphs,
        )
        self._players.append((port, pilot))
        self.deliver()
        if pilot.senses:
            graphs[mode] = pilot.senses.graph

    def open_control_port(self, receive: Callable[[list[Message]], None]) -> None:
        """Gives `receive` all that a control connection is told from now on."""
        port = ControlPort(self.game)
        port.receive(Ready())
        self._controls.append((port, receive))

    def deliver(self) -> None:
        """Gives the bots their messages, and the answers to their replies, without a tick."""
        while any(port.outbox or pilot.session.outbox for port, pilot in self._players):
            self._exchange()

    def play(self, seconds: float) -> None:
        """Plays for `seconds` of game time, or until the match is over."""
        for _ in range(round(seconds / TICK_SECONDS)):
            self.tick()
            if self.game.is_over:
                return

    def tick(self) -> None:
        self.game.tick()
        if self.spectator:
            self.spectator()
        for port, _ in self._players:
            port.after_tick()
        self._exchange()
        for control, receive in self._controls:
            control.after_tick()
            receive(control.outbox)
            control.outbox.clear()

    def _exchange(self) -> None:
        for port, pilot in self._players:
            pilot.receive(port.outbox)
            port.outbox.clear()
            if commands := pilot.session.outbox:
                for command in commands:
                    port.receive(command)
                commands.clear()
