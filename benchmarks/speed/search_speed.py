"""A whole `Planner.plan`, with its waypoints read, beside plain A* on the same queries."""

import itertools
from collections.abc import Iterable
from functools import partial

import numpy as np
from msgspec.structs import replace

import defilade
from benchmarks.common import baselines
from benchmarks.common.mid_game import START_TIME, state_for
from benchmarks.common.stock_maps import Query, arguments, machine, random_queries, stock_maps
from benchmarks.common.timing import Method, microseconds

_LOST_SIGHT = (0, 2, 5)
"""Seconds since each enemy was last seen."""
_BASELINE = "rustworkx, plain A*"


def _waypoints(planner, state, goals, bot=None):
    return planner.plan(state, goals, bot=bot).waypoints


def lone_plan(world: defilade.TacticalMap, queries: list[Query], profile: str) -> Method:
    """Returns a method that plans around three enemies, with no memory of the bot."""
    planner, ids = defilade.Planner(world, profile), world.waypoint_ids
    states = {query: state_for(world, query) for query in queries}
    return lambda query: partial(_waypoints, planner, states[query], [ids[query.goal]])


def remembered_plan(world: defilade.TacticalMap, queries: list[Query]) -> Method:
    """Returns a method that plans to a new goal, with one enemy in view and two remembered."""
    planner, ticks, ids = defilade.Planner(world), itertools.count(), world.waypoint_ids
    states = {query: state_for(world, query, _LOST_SIGHT) for query in queries}
    earlier = dict(zip(queries, queries[1:] + queries[:1], strict=True))

    def set_up(query):
        # An untimed request a quarter of a second before has all three enemies, and another goal.
        now, state = START_TIME + 100 * next(ticks), states[query]
        known = [replace(e, time=e.time - START_TIME + now - 0.25) for e in state.enemies]
        before = replace(state, time=now - 0.25, enemies=known)
        planner.plan(before, [ids[earlier[query].goal]], bot="bot")
        state = replace(state, time=now, enemies=[replace(known[0], time=None)])
        return partial(_waypoints, planner, state, [ids[query.goal]], "bot")

    return set_up


def slower_than_the_quickest(world: defilade.TacticalMap, queries: list[Query]) -> int:
    """Counts the routes that are not the quickest, with default settings and every weight at 0."""
    settings, ids = defilade.load_profile("balanced").settings, world.waypoint_ids
    planner = defilade.Planner(world, defilade.Profile(settings=settings))
    return sum(
        planner.plan(defilade.BotState(ids[start]), [ids[goal]]).seconds
        > world.travel_table[start, goal] + 1e-3
        for start, goal, _ in queries
    )


def report(worlds: Iterable[defilade.TacticalMap], count: int, seed: int) -> None:
    per_map, slower = [], 0
    for world in worlds:
        defilade.Planner(world).warm_up()
        queries = random_queries(world, count, seed)
        methods = {
            _BASELINE: baselines.rustworkx_a_star(world.network),
            "`balanced`, three enemies given": lone_plan(world, queries, "balanced"),
            "`balanced`, one enemy given and two remembered": remembered_plan(world, queries),
            "`cautious`, three enemies given": lone_plan(world, queries, "cautious"),
            "networkx, plain A*": baselines.networkx_a_star(world.network),
        }
        per_map.append(microseconds(methods, queries))
        slower += slower_than_the_quickest(world, queries)
    medians = {name: np.median([times[name] for times in per_map]) for name in per_map[0]}
    print("| | Median, µs | Over rustworkx |\n|---|---|---|")
    for name, median in medians.items():
        print(f"| {name} | {median:.1f} | {median / medians[_BASELINE]:.2f} |")
    print(f"\nWith all weights at 0, {slower} of {count * len(per_map)} are not the quickest.")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--large", metavar="MAP", help="a map in place of the stock ones")
    options = parser.parse_args()
    weight = defilade.load_profile("balanced").settings.heuristic_weight
    print(f"{machine()}. Heuristic weight {weight}.\n")
    worlds = [defilade.load_map(options.large)] if options.large else stock_maps(options.maps)
    report(worlds, options.queries, options.seed)


if __name__ == "__main__":
    main()
