"""A tactical route beside the shortest one, with the enemies' sight shaded."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from defilade.base.arrays import Flags
from defilade.offline_analysis.inspection.in_view import (
    length_in_view,
    stretches_in_view,
    watched_points,
)
from defilade.offline_analysis.inspection.plots import palette
from defilade.offline_analysis.inspection.plots.canvas import draw_ground, panels, save
from defilade.offline_analysis.inspection.plots.lettering import wrapped
from defilade.offline_analysis.inspection.plots.words import in_words
from defilade.planner.maps.graph import LinkKind
from defilade.planner.maps.places import Place
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.planner.route import Route
from defilade.ut2004.game import Vector

_SEEN_GROUND = "#ecc6db"  # `ENEMY_SIGHT`, but paler. It is opaque because the discs overlap.
_SIGHT_DISC = 170.0
_MOVES = {LinkKind.PAD: "jump pad", LinkKind.TELEPORT: "teleporter"}


def plot_routes(
    world: TacticalMap,
    shortest: Route,
    tactical: Route,
    profile: str,
    enemies: Sequence[Place],
    path: Path,
) -> None:
    """Saves a picture of both routes. `profile` names the profile of the tactical route."""
    watched = watched_points(world, enemies)
    figure, views = panels(world, 2)
    routes = (
        ("The shortest route", shortest, palette.SHORTEST),
        (wrapped(f"The route with the profile {profile}", 60), tactical, palette.TACTICAL),
    )
    for axes, (title, route, color) in zip(views, routes, strict=True):
        draw_ground(axes, world)
        _shade(axes, world, watched)
        _draw_route(axes, world, route, color, watched)
        for enemy in enemies:
            _mark(axes, world.position_of(enemy), "enemy", "X", palette.ENEMY)
        axes.set_title(f"{title}\n{_caption(world, route, watched)}", parse_math=False)
    heading = f"{world.name} from above. Higher ground is lighter"
    figure.suptitle(heading, fontweight="bold", parse_math=False)
    legend = [
        Line2D([], [], color=palette.SHORTEST, linewidth=3, label="shortest route"),
        Line2D([], [], color=palette.TACTICAL, linewidth=3, label="tactical route"),
        Line2D([], [], color=palette.ENEMY_SIGHT, linewidth=9, label="in an enemy's view"),
        Patch(color=_SEEN_GROUND, label="ground that an enemy sees"),
        Line2D([], [], color=palette.LINK, label="the level's own paths"),
    ]
    figure.legend(handles=legend, loc="outside lower center", ncols=5, frameon=False)
    save(figure, path)


def _caption(world: TacticalMap, route: Route, watched: Flags) -> str:
    if not route.steps:
        return "no route leads to the goal"
    seen = length_in_view(world, route, watched)
    return f"{route.seconds:.1f} s, {route.length:,.0f} uu, of which {seen:,.0f} in view"


def _shade(axes: Axes, world: TacticalMap, watched: Flags) -> None:
    discs = EllipseCollection(
        _SIGHT_DISC,
        _SIGHT_DISC,
        0,
        units="xy",
        offsets=world.sight.points[watched, :2],
        offset_transform=axes.transData,
        color=_SEEN_GROUND,
        zorder=1.5,
    )
    axes.add_collection(discs, autolim=False)


def _draw_route(axes: Axes, world: TacticalMap, route: Route, color: str, watched: Flags) -> None:
    for before, step in pairwise(route.steps):
        x, y, _ = np.transpose([before.position, step.position])
        if step.move is LinkKind.TELEPORT:
            axes.plot(x, y, ":", color=color, linewidth=1.5, zorder=3)
        else:
            axes.plot(x, y, color=color, linewidth=3, solid_capstyle="round", zorder=3)
        if step.move is not LinkKind.WALK:
            axes.annotate(
                _MOVES.get(step.move, step.move),
                (x[0], y[0]),
                (8, -12),
                textcoords="offset points",
                zorder=6,
            )
    seen = [stretch[:, :2] for stretch in stretches_in_view(world, route, watched)]
    axes.add_collection(LineCollection(seen, colors=palette.ENEMY_SIGHT, linewidths=9, zorder=2.8))
    for stop in route.stops:
        _mark(axes, world.position_of(stop.waypoint), f"stop: {in_words(stop.type)}", "D", color)
    if route.steps:
        _mark(axes, route.steps[0].position, "start", "o", color)
        _mark(axes, route.steps[-1].position, "goal", "*", color)


def _mark(axes: Axes, position: Vector, label: str, marker: str, color: str) -> None:
    size = 18 if marker == "*" else 12
    axes.plot(*position[:2], marker, color=color, markersize=size, mec="white", zorder=5)
    axes.annotate(
        label,
        position[:2],
        (0, 11),
        textcoords="offset points",
        ha="center",
        color=color,
        fontweight="bold",
        bbox={"boxstyle": "round,pad=0.12", "color": "white", "alpha": 0.85},
        zorder=6,
    )
