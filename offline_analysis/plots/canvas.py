"""The map from above, as the ground for every other picture."""

import math
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from planner.arrays import Floats
from planner.errors import DefiladeError
from planner.files import replacing
from planner.game import BODY_HALF_HEIGHT, STEEPEST_FLOOR_NORMAL
from planner.maps.geometry import Blocks
from planner.maps.graph import LinkKind
from planner.maps.tactical_map import TacticalMap

FLOOR, WALL, PATH = "#ece9e2", "#55524d", "#c4c0b6"
_FORMATS = (".png", ".svg", ".pdf", ".jpg")
_MARGIN = 260.0
_PANEL_INCHES = 6.4


def check_picture_path(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        message = f"A picture's name must end in one of {', '.join(_FORMATS)}, unlike {path}."
        raise DefiladeError("bad_value", message)


def save(figure: Figure, path: Path) -> None:
    check_picture_path(path)
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=120)


def panels(world: TacticalMap, count: int) -> tuple[Figure, list[Axes]]:
    """Empty views of the whole map, side by side."""
    flat = world.network.position[:, :2]
    low, high = flat.min(axis=0) - _MARGIN, flat.max(axis=0) + _MARGIN
    tallness = float(np.clip((high[1] - low[1]) / (high[0] - low[0]), 0.4, 1.5))
    columns = min(count, 2 if count == 4 else 3)
    rows = math.ceil(count / columns)
    size = (max(columns * _PANEL_INCHES, 8), rows * (_PANEL_INCHES * tallness + 0.2) + 0.8)
    figure = Figure(figsize=size, layout="constrained")
    views = [figure.add_subplot(rows, columns, index + 1) for index in range(count)]
    for axes in views:
        # Unreal's Y axis points right of X, so from above it runs down the page.
        axes.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]), aspect="equal", xlabel="x (uu)")
        axes.tick_params(labelsize=8, colors=WALL)
    views[0].set_ylabel("y (uu)")
    return figure, views


def draw_ground(
    axes: Axes, world: TacticalMap, heights: tuple[float, float] = (-math.inf, math.inf)
) -> None:
    """Floors and walls where there is geometry, and the links that touch these `heights`."""
    network = world.network
    shown = (network.position[:, 2] >= heights[0]) & (network.position[:, 2] <= heights[1])
    drawn = np.array([link.kind is not LinkKind.TELEPORT for link in world.graph.links], np.bool_)
    drawn &= shown[network.start] | shown[network.end]
    lines = list(network.position[np.stack([network.start, network.end], axis=1)[drawn], :2])
    if world.geometry is None:
        axes.add_collection(
            LineCollection(lines, colors=FLOOR, linewidths=9, capstyle="round", zorder=0)
        )
    else:
        _draw_geometry(axes, world.geometry.blocking(Blocks.SIGHT), network.position[shown, 2])
    axes.add_collection(LineCollection(lines, colors=PATH, linewidths=0.6, zorder=2))


def _draw_geometry(axes: Axes, triangles: Floats, waypoint_heights: Floats) -> None:
    """Walls are cut at the heights where most waypoints stand, as on a floor plan."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    is_level = np.abs(normals[:, 2]) > STEEPEST_FLOOR_NORMAL * np.linalg.norm(normals, axis=1)
    feet = np.unique(np.round((waypoint_heights - BODY_HALF_HEIGHT) / 32)) * 32
    underfoot = np.abs(triangles[:, :, 2].mean(axis=1)[:, None] - feet).min(axis=1) < 32
    floors = list(triangles[is_level & underfoot, :, :2])
    axes.add_collection(PolyCollection(floors, color=FLOOR, linewidths=0.3, zorder=0))
    levels, counts = np.unique(np.round(waypoint_heights / 64), return_counts=True)
    for level in levels[np.argsort(-counts)[:2]]:
        height = float(np.median(waypoint_heights[np.round(waypoint_heights / 64) == level]))
        cuts = list(_slice(triangles, height + 0.37))
        axes.add_collection(LineCollection(cuts, colors=WALL, linewidths=0.9, zorder=2.5))


def _slice(triangles: Floats, height: float) -> Floats:
    following = np.roll(triangles, 1, axis=1)
    crosses = (triangles[:, :, 2] > height) != (following[:, :, 2] > height)
    start, end = triangles[crosses], following[crosses]
    share = (height - start[:, 2:]) / (end[:, 2:] - start[:, 2:])
    cuts: Floats = (start + share * (end - start))[:, :2].reshape(-1, 2, 2)
    return cuts
