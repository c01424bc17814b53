"""Draws the report's plots, each as a `data:` URL."""

import base64
import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from experiments.results import Result
from experiments.statistics import Estimate
from offline_analysis.plots.canvas import WALL, draw_ground
from planner.maps.tactical_map import TacticalMap

COLORS = ("#1f5fa8", "#d9690f")
_MARGIN = 260.0


def interval_plot(rows: Mapping[str, Estimate], label: str, neutral: float) -> str:
    figure = Figure(figsize=(8, 0.9 + 0.33 * len(rows)), layout="constrained")
    draw_intervals(figure.add_subplot(), rows, label, neutral)
    return data_url(figure)


def draw_intervals(axes: Axes, rows: Mapping[str, Estimate], label: str, neutral: float) -> None:
    for index, (value, low, high) in enumerate(rows.values()):
        axes.plot(np.clip([low, high], -1, 1), [index, index], color=COLORS[0], linewidth=2)
        axes.plot(value, index, "o", color=COLORS[0], clip_on=False)
    axes.axvline(neutral, color=WALL, linewidth=1, linestyle="--")
    axes.set_yticks(range(len(rows)), list(rows), parse_math=False)
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlim=(0, 1) if neutral else None)
    axes.set_xlabel(label, parse_math=False)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)


def heat_maps(world: TacticalMap, results: Sequence[Result], names: Sequence[str]) -> str:
    """A picture of where each side went and where it died. The two sides share each scale."""
    count, sides = len(world.positions), [r.sides for r in results if r.sides]
    visits = np.array([np.sum([s[side].visits for s in sides], axis=0) for side in (0, 1)])
    death_spots = [np.array([w for s in sides for w in s[side].died_at], int) for side in (0, 1)]
    deaths = np.array([np.bincount(died_at, minlength=count) for died_at in death_spots])
    left, top, width, height = bounds(world)
    tallness = float(np.clip(height / width, 0.4, 1.3))
    figure = Figure(figsize=(10, 10 * tallness + 0.6), layout="constrained")
    rows = (("routes", visits, "Blues", "batches"), ("deaths", deaths, "Reds", "deaths"))
    for views, (title, heat, colors, unit) in zip(figure.subplots(2, 2), rows, strict=True):
        most = max(heat.max(), 1)
        for axes, name, values in zip(views, names, heat, strict=True):
            draw_ground(axes, world)
            order = np.argsort(values)[np.count_nonzero(values == 0) :]
            x, y, _ = world.positions[order].T
            sizes = 12 + 150 * values[order] / most
            dots = axes.scatter(x, y, sizes, values[order], cmap=colors, vmin=0, vmax=most)
            dots.set(edgecolor=WALL, linewidth=0.3, zorder=3)
            axes.set(xlim=(left, left + width), ylim=(top + height, top), aspect="equal")
            axes.set_title(f"{name}: {title}", parse_math=False)
            axes.set_axis_off()
        figure.colorbar(dots, ax=views, label=f"{unit} nearest to a waypoint", shrink=0.7)
    return data_url(figure)


def ground(world: TacticalMap) -> str:
    """A picture of the map that fills `bounds` exactly, so that a replay can be drawn over it."""
    left, top, width, height = bounds(world)
    figure = Figure(figsize=np.array([width, height]) * 10 / max(width, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(left, left + width), ylim=(top + height, top))
    axes.set_axis_off()
    draw_ground(axes, world)
    return data_url(figure)


def bounds(world: TacticalMap) -> list[float]:
    """The left, top, width and height of the map's picture, in uu."""
    flat = world.positions[:, :2]
    low, high = flat.min(axis=0) - _MARGIN, flat.max(axis=0) + _MARGIN
    return [*low.tolist(), *(high - low).tolist()]


def data_url(figure: Figure) -> str:
    figure.savefig(picture := io.BytesIO(), format="png", dpi=100)
    return f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
