"""Draws a sweep and a round robin, in blue and orange, which the colour-blind can tell apart."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from defilade.experiments.report.pictures import draw_intervals
from defilade.experiments.schedule.contender import value_text
from defilade.experiments.statistics.intervals import Estimate
from defilade.offline_analysis.inspection.plots.lettering import wrapped
from defilade.offline_analysis.inspection.plots.palette import SIDES, WALL

_LOSS_TO_WIN = LinearSegmentedColormap.from_list("scores", ["#f0a35e", "white", "#79aede"])
_MOST_TICKS = 12


def sweep_plot(
    name: str,
    values: Sequence[Any],
    panels: Mapping[str, Sequence[Estimate | None]],
    levels: Sequence[float | None],
    title: str,
    sample: str,
) -> Figure:
    """Returns a panel for each measure, with the swept values below and a dashed line's level."""
    figure = _titled_figure((10, 4.2), title, sample)
    both_axes = figure.subplots(1, 2, sharex=True)
    for axes, (measure, estimates), level in zip(both_axes, panels.items(), levels, strict=True):
        places = _lay_out(axes, values)
        points = sorted((x, *e) for x, e in zip(places, estimates, strict=True) if e)
        x, middle, low, high = np.reshape(points, (-1, 4)).T
        axes.vlines(x, low.clip(0, 1), high.clip(0, 1), color=SIDES[0], linewidth=2)
        axes.plot(x, middle, "o", color=SIDES[0], clip_on=False)
        if _are_numbers(values):
            axes.plot(x, middle, color=SIDES[0], linewidth=1, alpha=0.4)
        if level is not None:
            axes.axhline(level, color=WALL, linewidth=1, linestyle="--")
        axes.set_xlabel(name, parse_math=False)
        axes.set(ylabel=measure, ylim=(0, 1) if measure == "Score" else None)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def round_robin_plot(
    overall: Mapping[str, Estimate],
    scores: Mapping[tuple[str, str], Estimate],
    title: str,
    sample: str,
) -> Figure:
    """Returns each entrant's score in all, and beside that its score against each other one."""
    names, count = list(overall), len(overall)
    margin = 0.08 * min(2 * max(map(len, names)), 32)
    figure = _titled_figure((5 + margin + 0.9 * count, 1.8 + 0.6 * count), title, sample)
    left, right = figure.subplots(1, 2, width_ratios=[4, 0.9 * count])
    numbered = {f"{n}. {name}": overall[name] for n, name in enumerate(names, start=1)}
    draw_intervals(left, numbered, "Score against all the others", 0.5)
    grid = np.full((count, count), np.nan)
    for (row, a), (column, b) in product(enumerate(names), repeat=2):
        if score := scores.get((a, b)):
            grid[row, column] = score.value
            interval = f"{100 * score.low:.0f} to {100 * score.high:.0f}"
            right.text(column, row, f"{score.value:.0%}", ha="center", va="bottom")
            right.text(column, row + 0.08, interval, ha="center", va="top", fontsize=8)
    right.imshow(grid, _LOSS_TO_WIN.with_extremes(bad="#e6e6e6"), vmin=0, vmax=1, aspect="auto")
    right.set_xticks(range(count), [str(number + 1) for number in range(count)])
    right.set(xlabel="Score against entrant number", yticks=[])
    right.spines[:].set_visible(False)
    return figure


def _titled_figure(size: tuple[float, float], title: str, sample: str) -> Figure:
    figure = Figure(figsize=size, layout="constrained")
    width = round(10 * size[0])
    lines = wrapped(title, width, 3), wrapped(f"{sample}, with 95% intervals", width)
    figure.suptitle("\n".join(lines), fontsize=11, parse_math=False)
    return figure


def _are_numbers(values: Sequence[Any]) -> bool:
    return not any(isinstance(value, bool | str) for value in values)


def _lay_out(axes: Axes, values: Sequence[Any]) -> Sequence[float]:
    """Returns where each value goes along the bottom. Values that multiply get a log scale."""
    places = values if _are_numbers(values) else range(len(values))
    positive = [place for place in places if place > 0]
    if len(positive) > 2 and max(positive) >= 4 * np.median(positive) and min(places) >= 0:
        axes.set_xscale("symlog", linthresh=min(positive), linscale=0.4)
        axes.minorticks_off()
    if len(values) <= _MOST_TICKS:
        axes.set_xticks(places, list(map(value_text, values)), parse_math=False)
    return places
