"""A profile in the form that the compiled planner evaluates."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from planner import limits
from planner.arrays import Doubles, Floats, Indices
from planner.compiled import inlined, subroutine
from planner.costs.profile import INPUTS, Curve, Profile, factors_of
from planner.costs.terms import TermSet
from planner.errors import unknown
from planner.pinning import pin
from planner.state import BotState


class Strategy(NamedTuple):
    """Each weight is its `base` times every curve that names it. The rest is from `Settings`."""

    base: Doubles
    curves: Indices
    """Rows of the weight's index, the input's index, the first point and the point after last."""
    points: Doubles
    heuristic_weight: float
    heuristic_growth_seconds: float
    budget: int
    variety: float
    fade_rate: float
    max_stretch: float
    max_stops: int
    replan_seconds: float
    switch_margin: float
    spreads_beliefs: bool
    forget_seconds: float
    effective_range: float


class CompiledProfile:
    def __init__(self, profile: Profile, terms: TermSet) -> None:
        self.shares_with_team = profile.settings.share_with_team
        self.functions: list[tuple[int, str, Callable[[BotState], float]]] = []
        """The factors that only Python can evaluate, with their weights' indices and names."""
        self.base = np.zeros(len(terms.weight_names))
        curves: list[tuple[int, int, int, int]] = []
        points: list[tuple[float, float]] = []
        for name in profile.weights:
            if name not in terms.names:
                raise unknown("term", name, terms.names)
        pickups = {f"pickups.{kind}": weight for kind, weight in profile.pickups.items()}
        for name, weight in {**profile.weights, **pickups}.items():
            index = terms.weight_names.index(name)
            self.base[index] = 1
            for factor in factors_of(weight):
                if isinstance(factor, Curve):
                    span = len(points), len(points) + len(factor.points)
                    curves.append((index, INPUTS.index(factor.by), *span))
                    points += factor.numbers
                elif callable(factor):
                    self.functions.append((index, name, factor))
                else:
                    self.base[index] = min(self.base[index] * factor, limits.WEIGHT)
        settings = profile.settings
        strategy = Strategy(
            base=self.base,
            curves=np.array(curves, np.int32).reshape(-1, 4),
            points=np.array(points, np.float64).reshape(-1, 2),
            heuristic_weight=float(settings.heuristic_weight),
            heuristic_growth_seconds=float(settings.heuristic_growth_seconds),
            budget=int(settings.budget) or limits.WAYPOINTS,
            variety=float(settings.variety),
            fade_rate=1 / max(settings.fade_seconds, 1e-3) if settings.fade_seconds else 0.0,
            max_stretch=float(settings.max_stretch) or np.inf,
            max_stops=int(settings.max_stops) if pickups else 0,
            replan_seconds=float(settings.replan_seconds),
            switch_margin=float(settings.switch_margin),
            spreads_beliefs=settings.belief == "spread",
            forget_seconds=float(settings.forget_seconds),
            effective_range=max(float(settings.effective_range) or np.inf, 1.0),
        )
        self.pinned = pin(strategy)


@subroutine
def evaluate_weights(
    strategy: Strategy, inputs: Doubles, factors: Doubles, weights: Floats
) -> None:
    base, points = strategy.base, strategy.points
    for index in range(len(weights)):
        weights[index] = min(base[index] * factors[index], limits.WEIGHT)
    for curve in strategy.curves:
        factor = _interpolate(points, curve[2], curve[3], inputs[curve[1]])
        weights[curve[0]] = min(weights[curve[0]] * factor, limits.WEIGHT)


@inlined
def _interpolate(points: Doubles, first: int, stop: int, value: float) -> float:
    if value <= points[first, 0]:
        return float(points[first, 1])
    for right in range(first + 1, stop):
        if value < points[right, 0]:
            left = right - 1
            share = (value - points[left, 0]) / (points[right, 0] - points[left, 0])
            return float(points[left, 1] + share * (points[right, 1] - points[left, 1]))
    return float(points[stop - 1, 1])
