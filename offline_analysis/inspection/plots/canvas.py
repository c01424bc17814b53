"""Draws the map from above, as the background of every picture."""

import math
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure

from defilade.base.errors import DefiladeError
from defilade.base.files import replacing
from defilade.offline_analysis.inspection.plots import palette
from defilade.offline_analysis.inspection.plots.floor_outlines import FloorOutline, floor_outlines
from defilade.offline_analysis.inspection.plots.lettering import with_users_scripts
from defilade.planner.maps.graph import LinkKind
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import BODY_HALF_HEIGHT

_FORMATS = (".png", ".svg", ".pdf", ".jpg")
_MARGIN = 260.0
_PANEL_INCHES = 6.4
_BY_HEIGHT = LinearSegmentedColormap.from_list("ground", palette.GROUND)


def save(figure: Figure, path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        message = f"A picture's name must end in one of {', '.join(_FORMATS)}, unlike {path}."
        raise DefiladeError("bad_value", message)
    with replacing(path) as file:
        with_users_scripts(figure).savefig(file, format=path.suffix[1:].lower(), dpi=120)


def panels(world: TacticalMap, count: int) -> tuple[Figure, list[Axes]]:
    """Returns a figure with `count` empty views of the whole map, side by side."""
    tallness = tallness_of(world)
    columns = min(count, 2 if count == 4 else 3)
    rows = math.ceil(count / columns)
    size = (max(columns * _PANEL_INCHES, 8), rows * (_PANEL_INCHES * tallness + 0.2) + 1.3)
    figure = Figure(figsize=size, layout="constrained")
    views = [figure.add_subplot(rows, columns, index + 1) for index in range(count)]
    for axes in views:
        frame_map(axes, world)
        axes.set_xlabel("x (uu)")
        axes.tick_params(labelsize=8, colors=palette.WALL)
    views[0].set_ylabel("y (uu)")
    return figure, views


def tallness_of(world: TacticalMap) -> float:
    """Returns a picture's height over its width."""
    width, height = np.ptp(world.positions[:, :2], axis=0) + 2 * _MARGIN
    return float(np.clip(height / width, 0.4, 1.5))


def frame_map(axes: Axes, world: TacticalMap) -> None:
    flat = world.positions[:, :2]
    low, high = flat.min(axis=0) - _MARGIN, flat.max(axis=0) + _MARGIN
    # Unreal's Y axis points right of X, so from above it runs down the page.
    axes.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]), aspect="equal")


def draw_ground(axes: Axes, world: TacticalMap, floor: FloorOutline | None = None) -> None:
    """Draws one floor or all, lighter where higher, with walls and the level's own links."""
    shown = [floor] if floor else floor_outlines(world)
    heights, links = world.positions[:, 2], world.links
    shade = Normalize(heights.min(), heights.max() + 1)
    is_shown = (heights >= shown[0].bottom) & (heights < shown[-1].top)
    is_drawn = world.is_own_link & (links.kind != LinkKind.TELEPORT)
    is_drawn &= is_shown[links.start] | is_shown[links.end]
    lines = world.positions[np.stack([links.start, links.end], axis=1)[is_drawn]]
    lines = lines[np.argsort(lines[:, :, 2].mean(axis=1))]
    if world.geometry is None:
        colors = _BY_HEIGHT(shade(lines[:, :, 2].mean(axis=1)))
        lanes = LineCollection(list(lines[:, :, :2]), colors=colors, linewidths=9, capstyle="round")
        axes.add_collection(lanes).set_zorder(0)
    for outline in shown:
        colors = _BY_HEIGHT(shade(outline.ground[:, :, 2].mean(axis=1) + BODY_HALF_HEIGHT))
        ground = PolyCollection(list(outline.ground[:, :, :2]), color=colors, linewidths=0.3)
        axes.add_collection(ground).set_zorder(0)
        walls = LineCollection(list(outline.walls), colors=palette.WALL, linewidths=0.8)
        axes.add_collection(walls).set_zorder(2.5)
    paths = LineCollection(list(lines[:, :, :2]), colors=palette.LINK, linewidths=0.4)
    axes.add_collection(paths).set_zorder(2)
