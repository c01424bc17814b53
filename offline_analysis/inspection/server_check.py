"""Checks that bots can play on a server, and that its level can be analysed."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from defilade.base.errors import DefiladeError
from defilade.bridge.bots.bot import Bot
from defilade.bridge.network.connection import Address, Transcript
from defilade.bridge.network.control import ControlClient
from defilade.bridge.network.runner import BotConnection, run_bots
from defilade.bridge.pilot import JoinOptions, Pilot
from defilade.bridge.routing.bare_map import bare_map
from defilade.bridge.routing.navigator import Navigator
from defilade.bridge.routing.route_source import RouteSource, Trip
from defilade.offline_analysis.provider import cached_analysis
from defilade.offline_analysis.sight.server_sight import ray_rate
from defilade.planner.maps.comparison import difference
from defilade.planner.maps.graph import Graph, WaypointKind
from defilade.planner.maps.places import checked_position
from defilade.planner.route import Route
from defilade.planner.state import BotState

_JOIN_SECONDS, _WALK_SECONDS = 30.0, 20.0
_SHORT_WALK_SECONDS = 3.0

Finding = tuple[str, bool, str]


class _ShortWalkBot(Bot):
    def think(self) -> None:
        if not self.goals:
            seconds = self.world.seconds_from(self.waypoint)
            spots = self.world.graph.of_kind(WaypointKind.PATH) or range(len(seconds))
            nearest = min(spots, key=lambda i: np.abs(seconds[i] - _SHORT_WALK_SECONDS))
            self.go_to(self.world.waypoint_ids[nearest])


class _PlainRouteSource(RouteSource):
    """Gives routes without a planner, so that the walk tests the server alone."""

    def __init__(self, levels: list[Graph]) -> None:
        self._levels = levels
        self._route: Route | None = None

    def ask(self, level: str, bot: str, state: BotState, trip: Trip) -> None:
        assert not isinstance(state.position, str)
        position = checked_position(state.position)
        self._route = bare_map(self._levels[-1]).route(position, trip.goals, state.failed_links)

    def take(self) -> Route | None:
        route, self._route = self._route, None
        return route


@dataclass
class ServerCheck:
    bot_port: Address
    control_port: Address
    password: str | None
    transcript: Transcript

    def run(self) -> Iterator[Finding]:
        levels: list[Graph] = []
        yield from self._play(levels)
        try:
            yield from self._cast_rays(levels)
        except DefiladeError as error:
            advice = " Read ControlServerPort in the server's log, or analyse the map's .ut2 file."
            yield "control port", False, f"{error}{advice * ('password' not in error.code)}"

    def _play(self, levels: list[Graph]) -> Iterator[Finding]:
        entry = JoinOptions("Doctor", password=self.password)
        pilot, began = (
            Pilot(_ShortWalkBot(), entry, _PlainRouteSource(levels), levels.append),
            time.monotonic(),
        )

        def is_done() -> bool:
            if pilot.navigator is None:
                return time.monotonic() > began + _JOIN_SECONDS
            return pilot.navigator.has_arrived or time.monotonic() > began + _WALK_SECONDS

        try:
            run_bots(self.bot_port, [BotConnection(pilot, self.transcript)], is_done)
        except DefiladeError as error:
            advice = " A busy port moves on: read BotServerPort in the server's log."
            yield "bot port", False, f"{error}{advice * (error.code == 'no_server')}"
            return
        yield "bot port", True, str(self.bot_port)
        if levels and pilot.navigator:
            yield from _judge_walk(levels[0], pilot.navigator)
        else:
            advice = "It did not end with INITED. Is the game type one of GameBots2004's?"
            yield "handshake", False, advice

    def _cast_rays(self, levels: list[Graph]) -> Iterator[Finding]:
        with ControlClient(self.control_port, self.password, self.transcript) as control:
            graph = control.graph()
            fault = levels and difference(levels[0], graph)
            remark = f"It is another server's: {fault}." if fault else str(self.control_port)
            yield "control port", not fault, remark
            rate = ray_rate(control, graph)
            minutes = len(graph.waypoints) ** 2 / rate / 60
            remark = f"{rate:,.0f} a second. A waypoints-only analysis takes {minutes:.1f} min."
            yield "rays", True, remark


def _judge_walk(graph: Graph, navigator: Navigator) -> Iterator[Finding]:
    yield "handshake", True, f"{len(graph.waypoints)} waypoints, {len(graph.links)} usable links."
    connected = navigator.known_map.bare.is_connected.mean()
    if connected <= 0.5:
        advice = "Rebuild its paths in UnrealEd."
    elif cached_analysis(graph):
        advice = "An analysis is cached."
    else:
        advice = "`defilade bot` will analyse it."
    yield "level", connected > 0.5, f"{graph.name}, {connected:.0%} connected. {advice}"
    advice = "The bot did not arrive. Is the game paused? If not, please report this."
    arrived = navigator.has_arrived
    yield "walk", arrived, f"Reached {navigator.trip.goals[0]}." if arrived else advice
