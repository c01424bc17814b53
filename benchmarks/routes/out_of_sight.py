"""How much less of a route three enemies see, and how much longer it is.

The judge does not use the planner's tables. It steps along each route, and looks up the nearest
point of the engine's own matrix.
"""

import math
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import defilade
from benchmarks.common.stock_maps import arguments, matrix_file, random_queries, stock_maps
from defilade.offline_analysis.sources.readers.visibility_matrix import read_matrix

MOST_IN_VIEW, MOST_LENGTH = 0.62, 1.25
_STEP = 20.0


class Judge:
    def __init__(self, folder: Path) -> None:
        matrix = read_matrix(matrix_file(folder))
        self._nearest = KDTree(matrix.points)
        self._sees = np.unpackbits(matrix.bits, axis=1, bitorder="little").astype(bool)

    def in_view_and_length(self, route: defilade.Route, enemies: list) -> np.ndarray:
        watched = self._sees[self._nearest.query(enemies)[1]].any(axis=0)
        totals = np.zeros(2)
        for before, step in pairwise(route.steps):
            length = math.dist(before.position, step.position)
            if step.move != "teleport" and length:
                count = math.ceil(length / _STEP)
                marks = np.linspace(before.position, step.position, 2 * count + 1)[1::2]
                totals += length * watched[self._nearest.query(marks)[1]].mean(), length
        return totals


def measure(maps: Path, profile: str, queries: int, seed: int) -> dict[str, np.ndarray]:
    """Returns length in view and total length, as ratios to the shortest routes, for each map."""
    sums = {}
    for world in stock_maps(maps):
        judge, planner, ids = Judge(maps / world.name), defilade.Planner(world), world.waypoint_ids
        sums[world.name] = np.zeros((2, 2))
        for start, goal, watchers in random_queries(world, queries, seed):
            enemies = [world.position_of(ids[enemy]) for enemy in watchers]
            state = defilade.BotState(ids[start], enemies=enemies)
            for row, name in enumerate((profile, "shortest")):
                route = planner.plan(state, [ids[goal]], profile=name)
                sums[world.name][row] += judge.in_view_and_length(route, enemies)
    sums["All"] = sum(sums.values())
    return {name: tactical / shortest for name, (tactical, shortest) in sums.items()}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--profile", default="cautious")
    options = parser.parse_args()
    print("| Map | In view | Length |\n|---|---|---|")
    ratios = measure(options.maps, options.profile, options.queries, options.seed)
    for name, (in_view, length) in ratios.items():
        print(f"| {name} | {in_view:.3f} | {length:.3f} |")
    print(f"| Target | at most {MOST_IN_VIEW} | at most {MOST_LENGTH} |")


if __name__ == "__main__":
    main()
