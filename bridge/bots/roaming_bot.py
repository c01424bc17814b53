"""A bot that only walks, to one random waypoint after another."""

import logging

import numpy as np

from defilade.bridge.bots.bot import Bot
from defilade.planner.maps.network import regions

_GOAL_KINDS = ("path", "item", "start", "flag_base")


class RoamingBot(Bot):
    goals_reached = 0

    def think(self) -> None:
        if self.is_trapped:
            self.respawn()
        if self.is_travelling:
            return
        if self.has_arrived:
            self.goals_reached += 1
            told = (self.name, self.goals_reached, *self.goals)
            logging.getLogger("defilade").info("%s reached goal %d: %s", *told)
        world = self.world
        is_goal = (regions(world.network) == 0) & np.isin(world.waypoint_kinds, _GOAL_KINDS)
        goals = [world.waypoint_ids[index] for index in np.flatnonzero(is_goal)]
        others = [goal for goal in goals if goal not in self.goals]
        self.go_to(self.random.choice(others or world.waypoint_ids))
