"""How near routes come to a withheld player's track, with and without the `traffic` term."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

import defilade
from benchmarks.common.stock_maps import STOCK_MAPS, arguments, matrix_file
from defilade.offline_analysis.scores.traffic import lives
from defilade.offline_analysis.sources.readers.trace import read_trace

_STRETCH_SECONDS = 8.0
_LEAST_DISTANCE = 1000.0  # A player who ends nearer than this was not going anywhere.
_WEIGHTS = (0, 1, 4)


def stretches(world: defilade.TacticalMap, game: Path) -> Iterator[np.ndarray]:
    """Yields stretches of the player's path, each as ten positions a second."""
    for life in lives(world.graph, read_trace(game)):
        for began, ended in pairwise(np.arange(life[0, 0], life[-1, 0], _STRETCH_SECONDS)):
            track = life[np.searchsorted(life[:, 0], np.arange(began, ended, 0.1)), 1:]
            if np.linalg.norm(track[-1] - track[0]) >= _LEAST_DISTANCE:
                yield track


def mean_gap(route: defilade.Route, track: np.ndarray) -> float:
    corners = [track[0], *(step.position for step in route.steps), track[-1]]
    line = np.concatenate([np.linspace(a, b, 50) for a, b in pairwise(corners)])
    return KDTree(line).query(track)[0].mean()


def gaps_on(folder: Path) -> np.ndarray:
    """Returns the distances from path to route, with a row a stretch and a column a weight."""
    games, gaps = sorted((folder / "traces").iterdir()), []
    profiles = [defilade.Profile({"traffic": weight}) for weight in _WEIGHTS]
    for withheld in games:
        others = [game for game in games if game != withheld]
        world = defilade.analyze(folder / "handshake.txt", matrix_file(folder), *others)
        planner = defilade.Planner(world, profiles[0])
        for track in stretches(world, withheld):
            state = defilade.BotState(track[0])
            routes = [planner.plan(state, [track[-1]], profile=profile) for profile in profiles]
            if routes[0].found:
                gaps.append([mean_gap(route, track) for route in routes])
    return np.array(gaps)


def main() -> None:
    options = arguments(__doc__).parse_args()
    folders = [options.maps / name for name in STOCK_MAPS]
    gaps = {folder.name: gaps_on(folder) for folder in folders if (folder / "traces").is_dir()}
    gaps["All"] = np.concatenate(list(gaps.values()))
    print("| Map | Stretches | Without, uu |", *(f"Weight {w} |" for w in _WEIGHTS[1:]))
    print("|---" * (2 + len(_WEIGHTS)) + "|")
    for name, rows in gaps.items():
        changes = (rows[:, 1:] - rows[:, :1]) / rows[:, 0].mean()
        margins = 1.96 * changes.std(axis=0, ddof=1) / np.sqrt(len(rows))
        cells = (f"{c:+.1%} ± {m:.1%} |" for c, m in zip(changes.mean(0), margins, strict=True))
        print(f"| {name} | {len(rows)} | {rows[:, 0].mean():.0f} |", *cells)


if __name__ == "__main__":
    main()
