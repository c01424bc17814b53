"""The tactical search beside plain A*, on the same queries in one run."""

from functools import partial

import numpy as np

import defilade
from benchmarks import baselines
from benchmarks.stock_maps import arguments, machine, random_queries, stock_maps
from benchmarks.timing import Contender, microseconds
from planner.search.routing import find_route


def tactical_search(world: defilade.TacticalMap) -> Contender:
    """The planner's whole kernel: weights, every term's link costs, heuristic, search and path."""
    planner = defilade.Planner(world)
    weighting = planner._weighting(planner.profile)
    planner._work.inputs[:] = (100, 0)

    def set_up(query):
        places = [query.start, query.goal, *query.enemies]
        planner._work.places[: len(places)] = [planner._row(world.waypoint_ids[p]) for p in places]
        return partial(find_route, planner._pinned, weighting, 1, 3)

    return set_up


def main() -> None:
    options = arguments(__doc__).parse_args()
    per_map = []
    for world in stock_maps(options.maps):
        contenders = {
            "empty": baselines.empty_kernel(world.network),
            "Tactical search": tactical_search(world),
            "Same kernel, plain": baselines.plain_kernel(world.network),
            "rustworkx": baselines.rustworkx_a_star(world.network),
            "networkx": baselines.networkx_a_star(world.network),
        }
        per_map.append(
            microseconds(contenders, random_queries(world, options.queries, options.seed))
        )
    medians = {name: np.median([times[name] for times in per_map]) for name in per_map[0]}
    call = medians.pop("empty")
    medians["Tactical search"] -= call
    medians["Same kernel, plain"] -= call
    print(f"{machine()}. A call's own {call:.2f} µs is taken off the two kernels.\n")
    print("| Search | Median, µs | Ratio |\n|---|---|---|")
    for name, median in medians.items():
        print(f"| {name} | {median:.2f} | {median / medians['Same kernel, plain']:.2f} |")


if __name__ == "__main__":
    main()
