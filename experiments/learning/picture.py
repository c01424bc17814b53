"""Draws a game from above, as an array of pixels."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.transforms import Transform

from defilade.base.arrays import Bytes
from defilade.experiments.simulation.simulation import Simulation
from defilade.offline_analysis.inspection.plots import palette
from defilade.offline_analysis.inspection.plots.canvas import draw_ground, frame_map
from defilade.planner.maps.tactical_map import TacticalMap
from defilade.ut2004.game import Vector

PIXELS = 512
_TEAM_COLORS = {"blue": palette.SIDES[0], "red": palette.SIDES[1]}
_NOSE_PIXELS = 7


class _Background(NamedTuple):
    pixels: Bytes
    to_screen: Transform


@lru_cache(maxsize=4)
def _background(world: TacticalMap) -> _Background:
    figure = Figure(figsize=(PIXELS / 100, PIXELS / 100), dpi=100)
    axes = figure.add_axes((0, 0, 1, 1))
    frame_map(axes, world)
    draw_ground(axes, world)
    axes.set_axis_off()
    canvas = FigureCanvasAgg(figure)
    pixels, _ = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
    colors = np.frombuffer(pixels, np.uint8).reshape(PIXELS, PIXELS, 4)[:, :, :3]
    return _Background(colors, axes.transData)


def picture_of(game: Simulation) -> Bytes:
    """Returns `[row, column, colour]`, with the pickups, the flags and each player's facing."""
    background = _background(game.world)
    pixels, (rows, columns) = background.pixels.copy(), np.ogrid[:PIXELS, :PIXELS]

    def disc(position: Vector, radius: float, color: str, yaw: float | None = None) -> None:
        x, y = background.to_screen.transform(position[:2])
        y = PIXELS - y
        if yaw is not None:
            x, y = x + _NOSE_PIXELS * math.cos(yaw), y + _NOSE_PIXELS * math.sin(yaw)
        pixels[(columns - x) ** 2 + (rows - y) ** 2 <= radius**2] = np.multiply(to_rgb(color), 255)

    for pickup in game.pickups:
        disc(pickup.position, 2, palette.TACTICAL)
    for team, flag in game.flags.items():
        disc(flag.position or flag.home, 9, _TEAM_COLORS["blue" if team else "red"])
        disc(flag.position or flag.home, 7, "white")
    for player in game.players:
        if player.position and player.facing:
            disc(player.position, 5, _TEAM_COLORS[player.team])
            disc(player.position, 2, palette.SHORTEST, math.atan2(*player.facing[1::-1]))
    return pixels
