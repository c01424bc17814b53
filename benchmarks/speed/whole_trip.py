"""The planner's time over a whole trip, at four requests a second, beside one plain search."""

import math
import time

import numpy as np
from msgspec.structs import replace

import defilade
from benchmarks.common import baselines
from benchmarks.common.mid_game import state_for
from benchmarks.common.stock_maps import Query, arguments, random_queries, stock_maps
from benchmarks.common.timing import microseconds
from defilade.ut2004.game import RUN_SPEED, between

PERIOD = 0.25


def moved(position, route: defilade.Route, distance: float):
    """Returns the bot's position after it has run `distance`, or None if it has arrived."""
    for step in route.steps:
        # A lift does not carry a bot along the straight line of its link.
        gap = 0 if step.move in ("teleport", "lift") else math.dist(position, step.position)
        if gap > distance:
            return between(position, step.position, distance / gap)
        position, distance = step.position, distance - gap
    return None


def trip(planner: defilade.Planner, query: Query) -> tuple[int, int, float]:
    """Returns a trip's requests, route changes and microseconds. Enemies are seen only at first."""
    state, goal = state_for(planner.world, query), planner.world.waypoint_ids[query.goal]
    planner.forget("bot")
    planner.plan(defilade.BotState(state.position, time=0), [state.position], bot="bot")
    requests, changes, spent = 0, -1, 0.0
    while state.position and requests < 2000:
        began = time.perf_counter()
        route = planner.plan(state, [goal], bot="bot")
        spent += time.perf_counter() - began
        requests, changes = requests + 1, changes + route.changed
        position = moved(state.position, route, RUN_SPEED * PERIOD)
        state = replace(state, position=position, time=state.time + PERIOD, enemies=())
    return requests, changes, spent * 1e6


def main() -> None:
    parser = arguments(__doc__, queries=200)
    parser.add_argument("--large", metavar="MAP", help="a map in place of the stock ones")
    options = parser.parse_args()
    trips, plain = [], []
    for world in [defilade.load_map(options.large)] if options.large else stock_maps(options.maps):
        planner, queries = (
            defilade.Planner(world),
            random_queries(world, options.queries, options.seed),
        )
        trips += [trip(planner, query) for query in queries]
        plain += [*microseconds({"": baselines.rustworkx_a_star(world.network)}, queries)[""]]
    requests, changes, spent = np.transpose(trips)
    print("| | |\n|---|---|")
    print(f"| Requests a trip, median and most | {np.median(requests):.0f}, {requests.max():.0f} |")
    print(f"| Changes of route a trip, mean | {changes.mean():.2f} |")
    print(f"| Planner's time a trip, median | {np.median(spent):.0f} µs |")
    print(f"| Over one plain rustworkx search | {np.median(spent) / np.median(plain):.0f} |")


if __name__ == "__main__":
    main()
