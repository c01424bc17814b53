"""Where a bot can first meet an enemy that is on its way."""

from itertools import accumulate, pairwise

from msgspec import Struct

from defilade.planner.places.facts import PlaceFacts
from defilade.planner.route import Route
from defilade.ut2004.game import Vector


class Interception(Struct, frozen=True):
    waypoint: str
    position: Vector
    seconds: float
    """The time until the bot can be there."""
    enemy_seconds: float


def earliest_meeting(facts: PlaceFacts, route: Route, margin: float) -> Interception | None:
    """Returns the route's first waypoint that the bot reaches in time. Costs must be seconds."""
    graph = facts.world.graph
    path = [graph.index_of(waypoint) for waypoint in route.waypoints]
    link_seconds = [graph.links_from[start][end].seconds for start, end in pairwise(path)]
    arrivals = accumulate(link_seconds, initial=max(route.seconds - sum(link_seconds), 0.0))
    for waypoint, arrival in zip(path, arrivals, strict=False):
        seconds = float(facts.cost[waypoint])
        if seconds + margin <= arrival + 1e-4 and facts.can_stay[waypoint]:
            return Interception(
                graph.ids[waypoint], graph.waypoints[waypoint].position, seconds, arrival
            )
    return None
