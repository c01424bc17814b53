"""Draws a report's pictures, each as a `data:` URL."""

import base64
import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from defilade.experiments.schedule.results import Side
from defilade.experiments.statistics.intervals import Estimate
from defilade.offline_analysis.inspection.plots import palette
from defilade.offline_analysis.inspection.plots.canvas import draw_ground, frame_map, tallness_of
from defilade.offline_analysis.inspection.plots.lettering import with_users_scripts, wrapped
from defilade.planner.maps.tactical_map import TacticalMap

_LARGEST_DOT = 260.0


def draw_intervals(axes: Axes, rows: Mapping[str, Estimate], label: str, neutral: float) -> None:
    for index, (value, low, high) in enumerate(rows.values()):
        axes.plot(np.clip([low, high], -1, 1), [index, index], color=palette.SIDES[0], linewidth=2)
        axes.plot(value, index, "o", color=palette.SIDES[0], clip_on=False)
    axes.axvline(neutral, color=palette.WALL, linewidth=1, linestyle="--")
    axes.set_yticks(range(len(rows)), [wrapped(name) for name in rows], parse_math=False)
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlim=(0, 1) if neutral else None)
    axes.set_xlabel(label, parse_math=False)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)


def heat_maps(world: TacticalMap, sides: Sequence[Sequence[Side]]) -> str:
    """Returns a picture of where each side went and died. The two sides share each scale."""
    count = len(world.positions)
    visits = np.array([np.sum([match.visits for match in side], axis=0) for side in sides])
    death_spots = [np.array([w for match in side for w in match.died_at], int) for side in sides]
    deaths = np.array([np.bincount(died_at, minlength=count) for died_at in death_spots])
    shares = 100 * visits / np.maximum(visits.sum(axis=1, keepdims=True), 1)
    figure = Figure(figsize=(10, 8.6 * tallness_of(world) + 0.6), layout="constrained")
    rows = (
        ("Where {} went", shares, f"{shares.max():.2g}% of its time"),
        ("Where {} died", deaths, f"{deaths.max()} death{'s' * int(deaths.max() != 1)}"),
    )
    for views, (title, heat, key) in zip(figure.subplots(2, 2), rows, strict=True):
        size = _LARGEST_DOT / (heat.max() or 1)
        for axes, name, color, values in zip(views, "AB", palette.SIDES, heat, strict=True):
            draw_ground(axes, world)
            frame_map(axes, world)
            x, y, _ = world.positions.T
            axes.scatter(x, y, size * values, color, alpha=0.65, linewidth=0, zorder=3)
            axes.set_title(title.format(name), parse_math=False)
            axes.set_axis_off()
        most = Line2D([], [], color=palette.NO_SIDE, marker="o", linewidth=0)
        most.set(markersize=_LARGEST_DOT**0.5, label=key)
        views[1].legend(handles=[most], loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return data_url(figure)


def data_url(figure: Figure) -> str:
    with_users_scripts(figure).savefig(picture := io.BytesIO(), format="png", dpi=100)
    return f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
