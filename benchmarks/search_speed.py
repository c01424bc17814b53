"""The tactical search, and a whole `Planner.plan`, beside plain A* on the same queries."""

import itertools
from collections.abc import Iterable
from functools import partial

import numpy as np
from msgspec.structs import replace

import defilade
from benchmarks import baselines
from benchmarks.mid_game import START_TIME, state_for
from benchmarks.stock_maps import Query, arguments, machine, random_queries, stock_maps
from benchmarks.timing import Contender, microseconds
from planner.compiled import kernel
from planner.pinning import borrow, undispatched
from planner.search.legs import search_directly
from planner.search.pricing import price

_LOST_SIGHT = (0, 2, 5)
"""Seconds since each enemy was last seen."""


@kernel
def _search(pinned_work, pinned_strategy, pinned_bot):
    work, strategy, bot = borrow(pinned_work), borrow(pinned_strategy), borrow(pinned_bot)
    price(work, strategy, bot, 0.0)
    return search_directly(work, strategy, bot, work.best)


def tactical_search(world: defilade.TacticalMap, queries: list[Query], ages) -> Contender:
    """Every term's link costs, the heuristic, the search and the path."""
    planner = defilade.Planner(world)
    work, ids = planner._work, world.waypoint_ids
    inputs = (work.footing, work.weights, work.question.body, work.goals[:1], work.scene.tally)
    inputs += (work.scene.threats[:20],)
    saved = {}
    for query in queries:
        planner.plan(
            replace(state_for(world, query, ages), position=ids[query.start]), [ids[query.goal]]
        )
        saved[query] = [array.copy() for array in inputs]
    pins = (planner._pinned, planner._default.pinned, planner._roster.stranger[0].pinned)
    search = undispatched(_search, *pins)

    def set_up(query):
        for array, values in zip(inputs, saved[query], strict=True):
            array[:] = values
        return partial(search, *pins)

    return set_up


def after_set_up_of(other: Contender, contender: Contender) -> Contender:
    """So that the kernels are all timed from one state of the caches."""
    return lambda query: (other(query), contender(query))[1]


def whole_plan(world: defilade.TacticalMap, queries: list[Query]) -> Contender:
    """A remembered bot with a new goal, so a full search with stops: one enemy is in sight, and
    the beliefs about two others are spread and cleared."""
    planner, ticks = defilade.Planner(world), itertools.count()
    states = {query: state_for(world, query, _LOST_SIGHT) for query in queries}
    earlier = dict(zip(queries, queries[1:] + queries[:1], strict=True))

    def set_up(query):
        # An untimed request a quarter of a second before tells it of all three, for another goal.
        now, state = START_TIME + 100 * next(ticks), states[query]
        known = [replace(e, time=e.time - START_TIME + now - 0.25) for e in state.enemies]
        before = replace(state, time=now - 0.25, enemies=known)
        planner.plan(before, [world.waypoint_ids[earlier[query].goal]], bot="bot")
        state = replace(state, time=now, enemies=[replace(known[0], time=None)])
        return partial(planner.plan, state, [world.waypoint_ids[query.goal]], bot="bot")

    return set_up


def excess_cost(world: defilade.TacticalMap, queries: list[Query]) -> np.ndarray:
    """Each route's cost over the cost at heuristic weight 1, both without stops."""
    shipped = defilade.load_profile("balanced").with_settings(max_stops=0)
    planner, exact = defilade.Planner(world, shipped), shipped.with_settings(heuristic_weight=1)
    costs = [
        [
            planner.plan(state_for(world, q), [world.waypoint_ids[q.goal]], profile=p).cost
            for p in (None, exact)
        ]
        for q in queries
    ]
    return np.array([found / best - 1 for found, best in costs if best])


def report(worlds: Iterable[defilade.TacticalMap], count: int, seed: int) -> None:
    per_map, excess = [], []
    for world in worlds:
        queries = random_queries(world, count, seed)
        tactical = tactical_search(world, queries, (0, 0, 0))
        contenders = {
            "empty": after_set_up_of(tactical, baselines.empty_kernel(world.network)),
            "Same kernel, plain A*": after_set_up_of(
                tactical, baselines.plain_kernel(world.network)
            ),
            "Tactical search": tactical,
            "Tactical search, two enemies out of sight": tactical_search(
                world, queries, _LOST_SIGHT
            ),
            "rustworkx, plain A*": baselines.rustworkx_a_star(world.network),
            "Whole `Planner.plan`": whole_plan(world, queries),
            "networkx, plain A*": baselines.networkx_a_star(world.network),
        }
        per_map.append(microseconds(contenders, queries))
        excess.append(excess_cost(world, queries))
    medians = {name: np.median([times[name] for times in per_map]) for name in per_map[0]}
    call = medians.pop("empty")
    for name in list(medians)[:3]:
        medians[name] -= call
    print("| | Median, µs | Over the plain kernel | Over rustworkx |\n|---|---|---|---|")
    for name, median in medians.items():
        ratios = (
            median / medians[base] for base in ("Same kernel, plain A*", "rustworkx, plain A*")
        )
        print(f"| {name} | {median:.2f} |", *(f"{ratio:.2f} |" for ratio in ratios))
    print(f"\nCost over the optimum: mean {np.mean(np.concatenate(excess)):.2%},", end=" ")
    print(f"worst {np.max(np.concatenate(excess)):.1%}. An empty call took {call:.2f} µs.")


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
