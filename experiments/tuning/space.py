"""A profile's numbers as one vector: 0 is the starting profile, and a step of 1 is large."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from planner import limits
from planner.costs.profile import Curve, Factor, Profile, Weight, factors_of
from planner.errors import DefiladeError, unknown

_SMALL_WEIGHT = 0.1
"""Above this a step multiplies a weight. Below it a step adds, so 0 can be reached and left."""
_POINT_SHIFT = 0.15  # Of a curve's span.
_LONGEST_STEP = 20.0
_WHOLE_INPUTS = ("intent", "flag_game", "has_flag")


class Space:
    def __init__(self, start: Profile, only: Sequence[str] = ()) -> None:
        """`only` names terms, kinds of pickup as in `pickups.armor`, or all `pickups`."""
        self._start = start
        kinds = [f"pickups.{kind}" for kind in start.pickups]
        known = [*start.weights, *kinds, *(["pickups"] if kinds else [])]
        for name in only:
            if name not in known:
                raise unknown("weight", name, known)
        self._chosen = {*(only or known), *(kinds if "pickups" in only else ())}
        self.size = sum(
            _size(factor)
            for name, weight in self._weights().items()
            if name in self._chosen
            for factor in factors_of(weight)
        )
        if not self.size:
            message = f"{start.name} has no weights. List those to tune in it, even at 0."
            raise DefiladeError("bad_value", message)

    def profile(self, vector: Sequence[float], name: str) -> Profile:
        steps, weights = iter(map(float, vector)), self._weights()
        for key, weight in weights.items():
            if key in self._chosen:
                weights[key] = [_moved(factor, steps) for factor in factors_of(weight)]
        return replace(
            self._start,
            weights={term: weights[term] for term in self._start.weights},
            pickups={kind: weights[f"pickups.{kind}"] for kind in self._start.pickups},
            name=name,
        )

    def _weights(self) -> dict[str, Weight]:
        pickups = {f"pickups.{kind}": weight for kind, weight in self._start.pickups.items()}
        return {**self._start.weights, **pickups}


def _slides(curve: Curve) -> bool:
    return curve.by not in _WHOLE_INPUTS and len(curve.points) > 1


def _size(factor: Factor) -> int:
    if isinstance(factor, Curve):
        return len(factor.points) * (1 + _slides(factor))
    if callable(factor):
        raise DefiladeError("bad_profile", "A weight that is a Python function cannot be tuned.")
    return 1


def _moved(factor: Factor, steps: Iterator[float]) -> Factor:
    if not isinstance(factor, Curve):
        assert not callable(factor)
        return _scaled(factor, next(steps))
    inputs: Sequence[float | str] = [x for x, _ in factor.points]
    weights = [_scaled(y, next(steps)) for _, y in factor.points]
    if _slides(factor):
        inputs = _slid([x for x, _ in factor.numbers], steps)
    return Curve(factor.by, tuple(zip(inputs, weights, strict=True)))


def _scaled(weight: float, step: float) -> float:
    scaled = _SMALL_WEIGHT * math.sinh(
        math.asinh(weight / _SMALL_WEIGHT) + min(max(step, -_LONGEST_STEP), _LONGEST_STEP)
    )
    return float(f"{min(scaled, limits.WEIGHT):.3g}") if scaled > 1e-3 else 0.0


def _slid(inputs: list[float], steps: Iterator[float]) -> list[float]:
    """A curve's inputs, each moved by one step. They stay in order, and never meet."""
    span = inputs[-1] - inputs[0]
    digits = 2 - math.floor(math.log10(span))
    slid: list[float] = []
    for value in sorted(max(x + _POINT_SHIFT * span * next(steps), 0.0) for x in inputs):
        slid.append(round(max(value, slid[-1] + 10.0**-digits) if slid else value, digits))
    return slid
