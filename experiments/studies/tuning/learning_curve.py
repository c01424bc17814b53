"""A picture of how a tuning went."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from defilade.experiments.studies.tuning.tuner import Generation
from defilade.offline_analysis.inspection.plots.palette import SIDES


def learning_curve(history: Sequence[Generation], measure: str) -> Figure:
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.add_subplot()
    matches, merits = [g.matches for g in history], np.array([g.merits for g in history])
    axes.scatter(
        np.repeat(matches, merits.shape[1]), merits, 14, SIDES[0], alpha=0.35, label="Candidates"
    )
    axes.plot(matches, merits.mean(axis=1), "o-", color=SIDES[0], label="Their mean")
    axes.set(xlabel="Matches played", ylabel=measure, xlim=(0, None))
    axes.set_title("On the tuning maps, in the arena. Only the final test is a claim.")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(frameon=False)
    return figure
