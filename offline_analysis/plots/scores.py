"""One score on the map, floor by floor."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib.colors import Normalize

from offline_analysis.plots.canvas import WALL, draw_ground, panels, save
from offline_analysis.scores.catalog import meaning_of
from planner.arrays import Floats
from planner.maps.tactical_map import TacticalMap

_TALLEST_FLOOR = 280.0
_MOST_FLOORS = 6


def plot_score(world: TacticalMap, score: str, path: Path) -> None:
    meaning, values = meaning_of(world, score), world.scores[score]
    x, y, z = world.network.position.T
    floors = split_into_floors(z)
    figure, views = panels(world, len(floors))
    scale = Normalize(0, float(values.max()) or 1)
    for axes, (low, high) in zip(views, floors, strict=True):
        draw_ground(axes, world, (low, high))
        shown = (z >= low) & (z <= high)
        dots = axes.scatter(x[shown], y[shown], 70, values[shown], cmap="YlOrRd", norm=scale)
        dots.set(edgecolor=WALL, linewidth=0.6, zorder=3)
        axes.set_title(f"z from {low:.0f} to {high:.0f}: {shown.sum()} waypoints")
    figure.colorbar(
        dots, ax=views, label=meaning, location="bottom", aspect=50, shrink=0.6, pad=0.02
    )
    figure.suptitle(f"{world.name}: {score}", fontweight="bold", parse_math=False)
    save(figure, path)


def split_into_floors(heights: Floats) -> list[tuple[float, float]]:
    """The lowest and highest waypoint of each floor, from the ground up."""
    floors = [np.sort(heights.astype(np.float64))]
    while len(floors) < _MOST_FLOORS:
        tall = [i for i, floor in enumerate(floors) if np.ptp(floor) > _TALLEST_FLOOR]
        if not tall:
            break
        index = max(tall, key=lambda i: floors[i].var() * len(floors[i]))
        floor = floors[index]
        cuts = [cut for cut, (a, b) in enumerate(pairwise(floor), start=1) if a < b]
        best = min(cuts, key=lambda c: floor[:c].var() * c + floor[c:].var() * (len(floor) - c))
        floors[index : index + 1] = floor[:best], floor[best:]
    return [(float(floor[0]), float(floor[-1])) for floor in floors]
