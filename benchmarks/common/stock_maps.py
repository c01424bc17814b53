"""What the benchmarks share: the real maps, random queries on them, and the machine's name."""

import argparse
import os
import platform
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import defilade

STOCK_MAPS = (
    *("DM-Antalus", "DM-Asbestos", "DM-Compressed", "DM-Curse4", "DM-DE-Ironic"),
    *("DM-Deck17", "DM-Flux2", "DM-Gestalt", "DM-Rankin", "DM-Rrajigar"),
)


class Query(NamedTuple):
    start: int
    goal: int
    enemies: tuple[int, ...]


def arguments(description: str | None, queries: int = 500) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    default = Path(__file__).resolve().parents[3] / "shared" / "maps"
    parser.add_argument("--maps", type=Path, default=default, help="one folder a map")
    parser.add_argument("--queries", type=int, default=queries, help="for each map")
    parser.add_argument("--seed", type=int, default=0)
    return parser


def matrix_file(folder: Path) -> Path:
    return folder / f"VisibilityMatrix-{folder.name}-All.bin"


def stock_maps(folder: Path) -> Iterator[defilade.TacticalMap]:
    for name in STOCK_MAPS:
        yield defilade.analyze(folder / name / "handshake.txt", matrix_file(folder / name))


def random_queries(world: defilade.TacticalMap, count: int, seed: int) -> list[Query]:
    """Returns queries, each with two ends that a route joins and three enemies at waypoints."""
    rng, waypoints = random.Random(seed), range(len(world.waypoint_ids))
    queries: list[Query] = []
    while len(queries) < count:
        start, goal = rng.sample(waypoints, 2)
        if np.isfinite(world.travel_table[start, goal]):
            queries.append(Query(start, goal, tuple(rng.sample(waypoints, 3))))
    return queries


def machine() -> str:
    system = f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores"
    return f"{system}, Python {platform.python_version()}"
