"""A bot that only walks, to one random waypoint after another."""

import logging

import numpy as np

from bridge.bot import Bot
from planner.maps.graph import WaypointKind

_GOAL_KINDS = (WaypointKind.PATH, WaypointKind.ITEM, WaypointKind.START, WaypointKind.FLAG_BASE)


class RoamingBot(Bot):
    goals_reached = 0

    def think(self) -> None:
        navigator, graph = self._navigator, self._senses.graph
        if navigator.is_wedged:
            self.respawn()
        if self.is_travelling:
            return
        if navigator.has_arrived:
            self.goals_reached += 1
            told = (self._senses.me.name, self.goals_reached, navigator.goal)
            logging.getLogger("defilade").info("%s reached goal %d: %s", *told)
        elif navigator.is_unreachable:
            self.respawn()  # Every goal is in the connected part, so the bot is in a dead end.
        connected = np.flatnonzero(navigator.plain.is_connected)
        goals = [graph.ids[i] for i in connected if graph.waypoints[i].kind in _GOAL_KINDS]
        self.go_to(
            self.random.choice([goal for goal in goals if goal != navigator.goal] or graph.ids)
        )
