"""A bot that walks to one random goal after another. It does no I/O."""

import logging
import math
import random

import numpy as np

from bridge.follower import Follower
from bridge.gamebots.commands import Init, Respawn
from bridge.gamebots.messages import NO_TEAM, Bare, Message, Myself, Player, Update
from bridge.gamebots.session import Batch, BotSession, Entered
from bridge.route_source import RouteSource
from planner.game import Vector
from planner.maps.graph import WaypointKind
from planner.maps.network import build_network, regions
from planner.state import BotState, Enemy

_log = logging.getLogger("defilade")
_REPLAN_SECONDS = 1.0
_GOAL_KINDS = (WaypointKind.PATH, WaypointKind.ITEM, WaypointKind.START, WaypointKind.FLAG_BASE)


class RoamingBot:
    def __init__(self, name: str, routes: RouteSource, seed: int) -> None:
        self.name = name
        self.session = BotSession(Init(name))
        self.goals_reached = 0
        self._routes = routes
        self._random = random.Random(seed)
        self._level = ""
        self._goals: list[str] = []
        self._goal = ""
        self._follower: Follower | None = None
        self._asked_at = -math.inf

    def receive(self, message: Message) -> None:
        match self.session.receive(message):
            case Entered(graph=graph):
                self._level = graph.name
                # Any other region may be a dead end.
                main = np.flatnonzero(regions(build_network(graph)) == 0)
                self._goals = [graph.ids[i] for i in main if graph.waypoints[i].kind in _GOAL_KINDS]
            case Bare("SPW"):
                self._choose_goal()
            case Batch() as batch:
                self._replan(batch)
            case Update(loc=tuple() as position):
                self._move(position)

    @property
    def _can_change_route(self) -> bool:
        return self._follower is None or self._follower.can_change_route

    def _choose_goal(self) -> None:
        self._goal = self._random.choice([g for g in self._goals if g != self._goal] or self._goals)
        self._follower = None
        self._asked_at = -math.inf

    def _replan(self, batch: Batch) -> None:
        me = next((message for message in batch.messages if isinstance(message, Myself)), None)
        if me is None or me.location is None or batch.time < self._asked_at + _REPLAN_SECONDS:
            return
        if self._can_change_route:
            players = [message for message in batch.messages if isinstance(message, Player)]
            enemies = [
                Enemy(player.location, player.id)
                for player in players
                if player.location and (player.team == NO_TEAM or player.team != me.team)
            ]
            state = BotState(me.location, max(me.health, 0), me.armor, enemies, batch.time)
            self._routes.ask(self._level, me.bot_id, state, [self._goal])
            self._asked_at = batch.time

    def _move(self, position: Vector) -> None:
        if self._follower:
            self._follower.advance(position)
        route = self._routes.take()
        if route and not route.found:
            _log.warning("%s is in a dead end, and respawns.", self.name)
            self.session.outbox.append(Respawn())
        elif route and route.waypoints[-1] == self._goal and self._can_change_route:
            self._follower = Follower(route)
            self._follower.advance(position)
        if self._follower and self._follower.has_arrived:
            self.goals_reached += 1
            _log.info("%s reached goal %d: %s", self.name, self.goals_reached, self._goal)
            self._choose_goal()
        elif self._follower:
            self.session.outbox += self._follower.steer(position)
