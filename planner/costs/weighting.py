"""A profile in the form that the compiled planner evaluates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from planner.arrays import Doubles, Floats, Indices
from planner.compiled import inlined, subroutine
from planner.costs.profile import INPUTS, Curve, Profile
from planner.errors import unknown


class Weighting(NamedTuple):
    """Each weight is its `base` times every curve that names it."""

    base: Floats
    curves: Indices
    """Rows of the weight's index, the input's index, the first point and the point after last."""
    points: Doubles


def compile_weights(profile: Profile, names: Sequence[str]) -> Weighting:
    base = np.zeros(len(names), np.float32)
    curves: list[tuple[int, int, int, int]] = []
    points: list[tuple[float, float]] = []
    for name, weight in profile.weights.items():
        if name not in names:
            raise unknown("term", name, names)
        index = names.index(name)
        base[index] = 1 if isinstance(weight, Curve) else weight
        if isinstance(weight, Curve):
            first = len(points)
            points += weight.points
            curves.append((index, INPUTS.index(weight.by), first, len(points)))
    return Weighting(
        base, np.array(curves, np.int32).reshape(-1, 4), np.array(points, np.float64).reshape(-1, 2)
    )


@subroutine
def evaluate_weights(weighting: Weighting, inputs: Doubles, weights: Floats) -> None:
    for index in range(len(weights)):
        weights[index] = weighting.base[index]
    for curve in weighting.curves:
        weights[curve[0]] *= _interpolate(weighting.points[curve[2] : curve[3]], inputs[curve[1]])


@inlined
def _interpolate(points: Doubles, value: float) -> float:
    if value <= points[0, 0]:
        return float(points[0, 1])
    for right in range(1, len(points)):
        if value < points[right, 0]:
            left = right - 1
            share = (value - points[left, 0]) / (points[right, 0] - points[left, 0])
            return float(points[left, 1] + share * (points[right, 1] - points[left, 1]))
    return float(points[-1, 1])
