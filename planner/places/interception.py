"""Where a bot can first meet an enemy that is on its way."""

from itertools import accumulate, pairwise

from msgspec import Struct

from defilade.planner.places.survey import Survey
from defilade.planner.route import Route
from defilade.ut2004.game import Vector


class Interception(Struct, frozen=True):
    waypoint: str
    position: Vector
    seconds: float
    """Until the bot can be there."""
    enemy_seconds: float


def earliest_meeting(survey: Survey, route: Route, margin: float) -> Interception | None:
    """The survey's costs must be travel times alone."""
    graph = survey.world.graph
    path = [graph.index_of(waypoint) for waypoint in route.waypoints]
    legs = [graph.links_from[start][end].seconds for start, end in pairwise(path)]
    arrivals = accumulate(legs, initial=max(route.seconds - sum(legs), 0.0))
    for waypoint, arrival in zip(path, arrivals, strict=False):
        seconds = float(survey.cost[waypoint])
        if seconds + margin <= arrival + 1e-4 and survey.can_stay[waypoint]:
            return Interception(
                graph.ids[waypoint], graph.waypoints[waypoint].position, seconds, arrival
            )
    return None
