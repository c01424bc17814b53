"""What shortcuts save the follower on the real levels, and what they cost the analysis."""

import time
from pathlib import Path

import numpy as np

import defilade
from benchmarks.common.real_levels import REAL_LEVELS, analyze_level
from benchmarks.common.stock_maps import arguments, machine
from benchmarks.routes.follower_trips import trips


def timed_analysis(name: str, maps: Path, *, shortcuts: bool) -> tuple[defilade.TacticalMap, float]:
    """Returns the map, and the processor seconds of all the threads that made it."""
    began = time.process_time()
    world = analyze_level(name, maps, shortcuts=shortcuts)
    return world, time.process_time() - began


def compare(world: defilade.TacticalMap, count: int, seed: int) -> np.ndarray:
    """Returns the seconds without and with shortcuts, and then the failures without and with.

    The same trips are made both ways. Only trips that succeed both ways are timed.
    """
    runs = [trips(each, count, seed) for each in (world.without_shortcuts, world)]
    is_completed = np.array([[trip.is_completed for trip in run] for run in runs])
    seconds = np.array([[trip.seconds for trip in run] for run in runs])
    totals = seconds[:, is_completed.all(axis=0)].sum(axis=1)
    return np.append(totals, (~is_completed).sum(axis=1))


def cells(figures: np.ndarray) -> str:
    without, with_them, failed_without, failed_with = figures
    return f"{with_them / without:.3f} | {failed_without:.0f} | {failed_with:.0f}"


def main() -> None:
    parser = arguments(__doc__)
    parser.set_defaults(queries=500)
    options = parser.parse_args()
    defilade.analyze("DM-Generated-2-1")  # Loads the kernels.
    print(f"{machine()}.\n\n| Level | Usable links | Shortcuts | Analysis, ratio", end="")
    print(" | Trip time, ratio | Failures without | Failures with |\n" + "|---" * 7 + "|")
    total = np.zeros(4)
    for name in REAL_LEVELS:
        level, plain_seconds = timed_analysis(name, options.maps, shortcuts=False)
        world, seconds = timed_analysis(name, options.maps, shortcuts=True)
        total += (figures := compare(world, options.queries, options.seed))
        counts = f"{len(level.graph.links):,} | {len(world.graph.shortcuts):,}"
        print(
            f"| {name} | {counts} | {seconds / plain_seconds:.2f} | {cells(figures)} |", flush=True
        )
    print(f"| All | | | | {cells(total)} |")


if __name__ == "__main__":
    main()
