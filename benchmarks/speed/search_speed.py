"""The calls that a bot makes, each timed whole, beside plain A* on the same queries."""

import itertools
import math
import random
from collections.abc import Iterable
from functools import partial

import numpy as np
from msgspec.structs import replace

import defilade
from benchmarks.common import baselines
from benchmarks.common.mid_game import START_TIME, state_for
from benchmarks.common.real_levels import REAL_LEVELS, analyze_level
from benchmarks.common.stock_maps import Query, arguments, machine, random_queries, stock_maps
from benchmarks.common.timing import Method, microseconds
from benchmarks.speed.whole_trip import PERIOD, moved
from defilade.ut2004.game import RUN_SPEED, between

_LOST_SIGHT = (0, 2, 5)
"""Seconds since each enemy was last seen."""
_HEALTHY, _HURT = 100.0, 25.0
_BASELINE, _USUAL = "rustworkx, plain A*", "A healthy bot, past three enemies"


def _waypoints(planner, state, goals, bot=None):
    return planner.plan(state, goals, bot=bot).waypoints


def _steps(planner, state, goals):
    route = planner.plan(state, goals)
    return route.waypoints, route.steps


def _states(world: defilade.TacticalMap, queries: list[Query], health: float, ages=(0, 0, 0)):
    return {query: replace(state_for(world, query, ages), health=health) for query in queries}


def lone_plan(
    world: defilade.TacticalMap, queries: list[Query], health: float, read=_waypoints
) -> Method:
    """Returns a method that plans around three enemies, with no memory of the bot."""
    planner, ids = defilade.Planner(world), world.waypoint_ids
    states = _states(world, queries, health)
    return lambda query: partial(read, planner, states[query], [ids[query.goal]])


def plan_to_a_position(world: defilade.TacticalMap, queries: list[Query]) -> Method:
    """Returns a method whose goal is new each time: up to 100 uu beside a link, as a player is."""
    planner, rng, network = defilade.Planner(world), random.Random(0), world.network
    states = _states(world, queries, _HEALTHY)

    def set_up(query):
        links = range(network.first_link[query.goal], network.first_link[query.goal + 1])
        ends = [network.end[link] for link in links if network.on_foot[link]] or [query.goal]
        x, y, z = between(*world.positions[[query.goal, rng.choice(ends)]].tolist(), rng.random())
        angle, gap = rng.uniform(0, math.tau), rng.uniform(0, 100)
        goal = (x + gap * math.cos(angle), y + gap * math.sin(angle), z)
        return partial(_waypoints, planner, states[query], [goal])

    return set_up


def unchanged_answer(world: defilade.TacticalMap, queries: list[Query]) -> Method:
    """Returns a method for a travelling bot's next request, a quarter of a second on."""
    planner, ticks, ids = defilade.Planner(world), itertools.count(), world.waypoint_ids
    states = _states(world, queries, _HEALTHY)

    def set_up(query):
        now, goals = START_TIME + 100 * next(ticks), [ids[query.goal]]
        seen = [replace(enemy, time=None) for enemy in states[query].enemies]
        state = replace(states[query], time=now, enemies=seen)
        planner.forget("bot")
        for _ in range(2):  # The three enemies are seen at first, and then remembered.
            route = planner.plan(state, goals, bot="bot")
            position = moved(state.position, route, RUN_SPEED * PERIOD) or state.position
            state = replace(state, position=position, time=state.time + PERIOD, enemies=())
        return partial(_waypoints, planner, state, goals, "bot")

    return set_up


def query_for_cover(world: defilade.TacticalMap, queries: list[Query]) -> Method:
    planner, states = defilade.Planner(world), _states(world, queries, _HURT)
    return lambda query: partial(planner.find_places, states[query], "cover")


def remembered_plan(world: defilade.TacticalMap, queries: list[Query]) -> Method:
    """Returns a method that plans to a new goal, with one enemy in view and two remembered."""
    planner, ticks, ids = defilade.Planner(world), itertools.count(), world.waypoint_ids
    states = _states(world, queries, _HEALTHY, _LOST_SIGHT)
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
    per_map, slower = {}, 0
    for world in worlds:
        defilade.Planner(world).warm_up()
        queries = random_queries(world, count, seed)
        methods = {
            _BASELINE: baselines.rustworkx_a_star(world.network),
            _USUAL: lone_plan(world, queries, _HEALTHY),
            "The same, with `steps` read too": lone_plan(world, queries, _HEALTHY, _steps),
            "A bot with 25 health, which keeps out of sight": lone_plan(world, queries, _HURT),
            "To a new position": plan_to_a_position(world, queries),
            "A remembered bot with a new goal": remembered_plan(world, queries),
            "A travelling bot's next request": unchanged_answer(world, queries),
            "`find_places`, for cover": query_for_cover(world, queries),
            "networkx, plain A*": baselines.networkx_a_star(world.network),
        }
        per_map[world.name] = microseconds(methods, queries)
        slower += slower_than_the_quickest(world, queries)
    medians = {name: np.median([times[name] for times in per_map.values()]) for name in methods}
    print("| | Median, µs | Over rustworkx |\n|---|---|---|")
    for name, median in medians.items():
        print(f"| {name} | {median:.1f} | {median / medians[_BASELINE]:.2f} |")
    ratios = (
        f"{name} {np.median(times[_USUAL]) / np.median(times[_BASELINE]):.2f}"
        for name, times in per_map.items()
    )
    print(f"\n{_USUAL}, on each map: {', '.join(ratios)}.")
    print(f"\nWith all weights at 0, {slower} of {count * len(per_map)} are not the quickest.\n")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--large", metavar="MAP", help="a map in place of the others")
    options = parser.parse_args()
    weight = defilade.load_profile("balanced").settings.heuristic_weight
    print(f"{machine()}. Heuristic weight {weight}.\n")
    sets = {
        "The stock maps": stock_maps(options.maps),
        "The real levels": (analyze_level(name, options.maps) for name in REAL_LEVELS),
    }
    if options.large:
        sets = {options.large: [defilade.load_map(options.large)]}
    for title, worlds in sets.items():
        print(f"{title}:\n")
        report(worlds, options.queries, options.seed)


if __name__ == "__main__":
    main()
