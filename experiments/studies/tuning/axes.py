"""How one weight or number moves with its steps: 0 is where it starts, and a step of 1 is large."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from defilade.base.errors import DefiladeError
from defilade.bridge.bots.tunable import Tunable
from defilade.planner import limits
from defilade.planner.profiles.profile import Curve, Factor

_FINE_UNIT = 0.1
_NEARLY_OFF = 0.5
"""A weight below this share of its usual size gets wide steps, since small ones change no route."""
_BOLD_PACE = 2.5
_MOST_GROWTH = 30.0
"""Far above its start a weight changes no more routes, and noise would let it grow for ever."""
_POINT_SHIFT = 0.15  # A step moves a curve's point by this share of the curve's span.
_RANGE_SHIFT = 0.5  # A step moves a number by this share of its range.
_LEAST_WHOLE_SHIFT = 1.5
_LONGEST_STEP = 20.0
_WHOLE_INPUTS = ("intent", "flag_game", "has_flag", "can_heal")

Limits = tuple[float, float]
"""The steps beyond which a number no longer changes."""


class RangeAxis(NamedTuple):
    """A number that moves evenly between two ends."""

    number: Tunable[Any]

    @property
    def shift(self) -> float:
        """What a step of 1 adds."""
        shift = _RANGE_SHIFT * float(self.number.high - self.number.low)
        return max(shift, _LEAST_WHOLE_SHIFT) if self.number.is_whole else shift

    @property
    def limits(self) -> list[Limits]:
        number = self.number
        return [
            (
                (number.low - number.default) / self.shift,
                (number.high - number.default) / self.shift,
            )
        ]

    def moved(self, steps: Iterator[float]) -> float:
        number = self.number
        digits = None if number.is_whole else 3 - math.floor(math.log10(number.high - number.low))
        shifted = round(number.default + self.shift * next(steps), digits)
        value: float = min(max(shifted, number.low), number.high)
        return value


class WeightAxis(NamedTuple):
    """One factor of a weight. Above a unit a step multiplies it, and below that it adds."""

    factor: Factor
    usual_size: float

    @property
    def limits(self) -> list[Limits]:
        unit, pace = self._scale
        most = math.asinh(_MOST_GROWTH * max(self.usual_size, *self._heights) / unit)
        starts = [math.asinh(height / unit) for height in self._heights]
        heights = [(-start / pace, (most - start) / pace) for start in starts]
        return heights + [(-_LONGEST_STEP, _LONGEST_STEP)] * len(heights) * self._slides

    def moved(self, steps: Iterator[float]) -> Factor:
        heights = [self._scaled(height, next(steps)) for height in self._heights]
        if not isinstance(curve := self.factor, Curve):
            return heights[0]
        inputs: Any = [x for x, _ in curve.points]
        if self._slides:
            inputs = _slid([x for x, _ in curve.numbers], steps)
        return replace(curve, points=tuple(zip(inputs, heights, strict=True)))

    @property
    def _heights(self) -> list[float]:
        if isinstance(self.factor, Curve):
            return [y for _, y in self.factor.points]
        if callable(self.factor):
            raise DefiladeError(
                "bad_profile", "A weight that is a Python function cannot be tuned."
            )
        return [self.factor]

    @property
    def _slides(self) -> bool:
        curve = self.factor
        return isinstance(curve, Curve) and curve.by not in _WHOLE_INPUTS and len(curve.points) > 1

    @property
    def _scale(self) -> tuple[float, float]:
        """The unit, and the pace of a step. From 0, the first candidates reach ten usual sizes."""
        is_off = max(self._heights) < _NEARLY_OFF * self.usual_size
        return (self.usual_size, _BOLD_PACE) if is_off else (_FINE_UNIT, 1.0)

    def _scaled(self, height: float, step: float) -> float:
        unit, pace = self._scale
        step = min(max(pace * step, -_LONGEST_STEP), _LONGEST_STEP)
        scaled = unit * math.sinh(math.asinh(height / unit) + step)
        return float(f"{min(scaled, limits.WEIGHT):.3g}") if scaled > 1e-3 else 0.0


class FixedAxis(NamedTuple):
    """A factor that stays as it is, while another of its weight moves in a range."""

    factor: Factor

    @property
    def limits(self) -> list[Limits]:
        return []

    def moved(self, steps: Iterator[float]) -> Factor:
        return self.factor


Axis = RangeAxis | WeightAxis | FixedAxis


def _slid(inputs: list[float], steps: Iterator[float]) -> list[float]:
    """Returns a curve's inputs, each moved by one step. They stay in order, and never meet."""
    span = inputs[-1] - inputs[0]
    digits = 2 - math.floor(math.log10(span))
    slid: list[float] = []
    for value in sorted(max(x + _POINT_SHIFT * span * next(steps), 0.0) for x in inputs):
        slid.append(round(max(value, slid[-1] + 10.0**-digits) if slid else value, digits))
    return slid
